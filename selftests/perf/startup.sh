#!/bin/sh
# SPDX-License-Identifier: MIT
# What "perf stat" reads as it starts. Times are printed, and never judged.

# shellcheck source=selftests/perf/common.sh
. "$PMUTAB_SUITE/common.sh"

event=l2_rqsts.all_code_rd

# Without a hardware PMU perf stops at the open, after all its table work.
traced_stat() {
	need_perf ours
	use_machine sapphirerapids
	run env PMUTAB_TRACE="$PWD/trace" "$results/perf-ours" stat "$@" true
}

stat_reads_its_own_text_once_and_no_other() {
	traced_stat
	cp trace "$results/startup.trace"
	awk -F '\t' '$1 == "metric" && $5 == "desc"' trace >texts
	expect_eq "$(cut -f 2 texts | sort -u)" x86/sapphirerapids
	expect_eq "$(sort texts | uniq -d)" ''
	expect_eq "$(awk -F '\t' '$5 && $2 != "x86/sapphirerapids"' trace)" ''
}

one_event_reads_no_other_record() {
	traced_stat -e "$event"
	expect_eq "$(grep -v '^#' trace | cut -f 4 | sort -u)" "$event"
}

# Both builds must get as far as each other for the times to mean anything.
both_builds_open_the_same_events() {
	need_perf ours stock
	use_machine sapphirerapids
	for build in stock ours; do
		run "$results/perf-$build" stat -vv "$@" true
		grep -E '^  (type|config|\{ .*config[12] \}) ' "$ERR" >"$build"
	done
	expect_same stock ours

	traced_stat "$@"
	{
		echo "perf stat ${*:+$* }true"
		sed -n 's/^# //p' trace
		"$PMUTAB_SUITE_BUILD/paired" "$results/perf-stock" \
			"$results/perf-ours" stat "$@" true
	} >figures
	tee -a "$results/figures" <figures
}

a_trace_that_cannot_be_written_is_a_warning() {
	need_perf ours
	run env PMUTAB_TRACE="$PWD/absent/trace" PERF_CPUID=testcpu \
		"$results/perf-ours" list --raw-dump metric
	expect_status 0
	expect_out_has Frontend_Bound_SMT
	expect_err_has 'PMUTAB_TRACE: No such file'
}

ktap_main stat_reads_its_own_text_once_and_no_other \
	one_event_reads_no_other_record \
	a_trace_that_cannot_be_written_is_a_warning \
	both_builds_open_the_same_events \
	"both_builds_open_the_same_events -e $event"
