#!/bin/sh
# SPDX-License-Identifier: MIT
# Convert the tree, and build all of perf from nothing with no Python in reach.

# shellcheck source=selftests/perf/common.sh
. "$PMUTAB_SUITE/common.sh"

# A PATH of links to every command but those of Python.
hide_python() {
	mkdir bin
	echo "$PATH" | tr : '\n' | while read -r folder; do
		[ -d "$folder" ] || continue
		# A name that an earlier folder has is an error, and stays.
		find "$folder/" -mindepth 1 -maxdepth 1 ! -name '*python*' \
			! -name 'pypy*' -exec ln -s -t bin {} + 2>/dev/null || :
	done
	PATH=$PWD/bin
	hash -r
	if command -v python3 || command -v python; then
		fail 'Python is still on the PATH'
	fi
}

the_tree_is_converted() {
	snapshot "$linux" >"$PERF_WORK/stock.snapshot"
	run "$convert" "$linux"
	expect_status 0
}

perf_builds_without_python() {
	[ -d "$linux/tools/perf/pmu-events/pmutab" ] || skip 'not converted'
	need flex bison
	hide_python
	perf_make "$objects" perf
	expect_status 0
	cp "$ERR" "$PERF_WORK/build.err"
	keep_build ours
}

pmutab_compiles_cleanly_with_the_flags_of_perf() {
	need_perf ours
	expect_eq "$(grep 'pmutab/.*warning:' "$PERF_WORK/build.err" | sort -u)" ''
}

ktap_main the_tree_is_converted perf_builds_without_python \
	pmutab_compiles_cleanly_with_the_flags_of_perf
