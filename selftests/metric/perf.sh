#!/bin/sh
# SPDX-License-Identifier: MIT
# The output of the real perf stat goes through eval.
# shellcheck source=selftests/metric/common.sh
. "$PMUTAB_SRC/selftests/metric/common.sh"

LOOP="i=0; while [ \$i -lt 20000 ]; do i=\$((i + 1)); done"

need_perf() {
	need perf
	perf stat -e task-clock,duration_time "$@" true >/dev/null 2>&1 ||
		skip "perf cannot count this way here"
}

# The CPUs utilized of perf and of eval are the same, but for perf's rounding.
expect_perfs_figure() {
	theirs=$(tr ' ' _ <c | tr -s '\t;|,:"' '     ' |
		sed -n 's/.*[ _]\([0-9]*\.[0-9]*\)[^0-9]*CPUs_utilized.*/\1/p;
			s/.*[ _]\([0-9]*\.[0-9]*\) CPUs$/\1/p')
	[ -n "$theirs" ] || skip "this perf prints no CPUs utilized for -e"
	run "$PMUTAB" "$@" --table common/common eval --counts c --tsv \
		--literal target_cpu=0 CPUs_utilized
	expect_status 0
	awk -v theirs="$theirs" '{ gap = $3 - theirs }
		END { exit !(NR == 1 && gap < 0.002 && gap > -0.002) }' "$OUT" ||
		fail "perf has $theirs, and we have $(cat "$OUT")"
}

cpus_utilized_agrees_with_perf() {
	need_perf "$1"
	perf stat "$1" -o c -e task-clock,duration_time,cycles sh -c "$LOOP"
	expect_perfs_figure
	[ -z "${PMUTAB_REF_IMAGE-}" ] ||
		expect_perfs_figure --image "$PMUTAB_REF_IMAGE"
}

each_interval_has_a_row() {
	need_perf "$@"
	perf stat "$@" -I 100 -o c -e task-clock sleep 0.25
	tsv load
	expect_status 0
	expect_eq "$(grep task-clock c | grep -vc 'not counted')" \
		"$(grep -c . "$OUT")"
}

perf_takes_the_shown_line() {
	need_perf
	acme show load >shown
	sed -n 's/ *\(perf stat .*\) COMMAND/\1 true/p' shown | sh
	run acme eval --counts counts.csv load
	expect_status 0
	expect_out_has CPUs
}

ktap_main "cpus_utilized_agrees_with_perf -x," \
	"cpus_utilized_agrees_with_perf -x;" "cpus_utilized_agrees_with_perf -j" \
	"each_interval_has_a_row -x," "each_interval_has_a_row -j" \
	"each_interval_has_a_row -x, -a -A" "each_interval_has_a_row -j -a -A" \
	perf_takes_the_shown_line
