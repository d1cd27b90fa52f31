#!/bin/sh
# SPDX-License-Identifier: MIT
# arch-json/ beneath the vendors' tables: theirs win, and what they lack stays.

# shellcheck source=selftests/ktap.sh
. "$PMUTAB_SRC/selftests/ktap.sh"

# Both tests read one image, which takes seconds to make.
image=$PMUTAB_TMP/based.img

need_image() {
	need_data
	need_build
	[ -f "$image" ] || "$PMUTAB_GEN" --compress none -o "$image" \
		--base "$PMUTAB_SRC/arch-json" "$PMUTAB_REF_TABLES"
}

# Print the table that the id $2 of the architecture $1 selects, or "-".
table_of() {
	run "$PMUTAB" --image "$image" --arch "$1" --cpuid "$2" tables
	awk 'NR == 2 { name = $1 } END { print name ? name : "-" }' "$OUT"
}

only_what_perf_lacks_is_added() {
	need_image
	"$PMUTAB" --image "$PMUTAB_REF_IMAGE" dump >vendors.tsv
	"$PMUTAB" --image "$image" dump >all.tsv
	awk -F '\t' '$2 !~ /^arm\/|pmuv3|apple|cortex-(a[57]20|r82)|architectural/' \
		all.tsv >rest.tsv
	expect_same vendors.tsv rest.tsv
	expect_eq "$(table_of arm 0x410fd220)" arm/cortex-m55
	expect_eq "$(table_of arm 0x413fc090)" arm/cortex-a9
}

an_id_selects_the_vendors_table_or_else_a_fallback() {
	need_image
	count=0
	while read -r arch id table; do
		case $table:$arch:$id in
		-:x86:GenuineIntel*) table=x86/intel-architectural ;;
		-:arm64:*610f0220) table=arm64/apple/m1-m2 ;;
		-:arm64:*) table=arm64/pmuv3 ;;
		esac
		expect_eq "$id $(table_of "$arch" "$id")" "$id $table"
		count=$((count + 1))
	done <"$PMUTAB_DATA/cpuids.tsv"
	[ "$count" -gt 0 ] || fail "no ids"
}

ktap_main only_what_perf_lacks_is_added \
	an_id_selects_the_vendors_table_or_else_a_fallback
