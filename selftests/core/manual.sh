#!/bin/sh
# SPDX-License-Identifier: MIT
# The examples of docs/api.md and docs/profiles.md work as they are printed.

# shellcheck source=selftests/ktap.sh
. "$PMUTAB_SRC/selftests/ktap.sh"

# The first block of language $2 in docs/$1.
example() {
	awk -v fence="\`\`\`$2" '
		inside && /^```$/ { exit }
		inside { print }
		$0 == fence { inside = 1 }' "$PMUTAB_SRC/docs/$1"
}

need_cortex_a53() {
	need_build
	run "$PMUTAB" tables
	grep -q cortex-a53 "$OUT" || skip "Cortex-A53 is not built in"
}

the_lookup_compiles_and_prints_an_encoding() {
	need_cortex_a53
	example api.md c >lookup.c
	# shellcheck disable=SC2086
	run $PMUTAB_CC -Wall -Werror -I"$PMUTAB_SRC/include" -o lookup lookup.c \
		"$PMUTAB_BUILD/libpmutab.a"
	expect_status 0
	# shellcheck disable=SC2086
	run $PMUTAB_EMULATOR ./lookup
	expect_status 0
	expect_out_has 'arm64/arm/cortex-a53: event=8 ('
}

a_trace_becomes_a_profile_and_changes_no_record() {
	need_cortex_a53
	mkdir build
	ln -s "$PMUTAB" build/pmutab
	ln -s "$PMUTAB_GEN" build/pmutab-gen
	ln -s "$PMUTAB_BUILD/pmutab.img" build/
	example profiles.md sh >example.sh
	run sh -e example.sh
	expect_status 0
	expect_out_has 'bytes decoded'
	grep -q inst_retired app.trace || fail "the trace lacks the event"

	"$PMUTAB" dump >before
	"$PMUTAB" --image tuned.img dump >after
	expect_same before after
}

ktap_main the_lookup_compiles_and_prints_an_encoding \
	a_trace_becomes_a_profile_and_changes_no_record
