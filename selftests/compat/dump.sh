#!/bin/sh
# SPDX-License-Identifier: MIT
# The stored images of format 1 still give their stored dump.

# shellcheck source=selftests/ktap.sh
. "$PMUTAB_SRC/selftests/ktap.sh"

stored=$PMUTAB_SUITE/format1

gives_the_stored_dump() {
	run "$PMUTAB" --image "$stored/$1.img" dump
	! grep -q codec "$ERR" || skip "this build lacks the codec"
	expect_status 0
	expect_same "$stored/dump.tsv" "$OUT"
}

a_stored_image_can_be_built_anew() {
	need_build
	run "$PMUTAB_GEN" --compress none -o new.img "$stored/dense.img"
	expect_status 0
	run "$PMUTAB" --image new.img dump
	expect_same "$stored/dump.tsv" "$OUT"
}

a_newer_format_is_refused_with_both_versions() {
	cp "$stored/none.img" newer.img
	chmod u+w newer.img
	printf '\115' | dd of=newer.img bs=1 seek=4 conv=notrunc 2>/dev/null
	run "$PMUTAB" --image newer.img dump
	expect_status 1
	grep -q '77.*[^0-9]2\b' "$ERR" || fail "$(cat "$ERR")"
}

ktap_main 'gives_the_stored_dump none' 'gives_the_stored_dump lz4' \
	'gives_the_stored_dump dense' 'gives_the_stored_dump profiled' \
	a_stored_image_can_be_built_anew \
	a_newer_format_is_refused_with_both_versions
