#!/bin/sh
# SPDX-License-Identifier: MIT
# The counts of several kinds of core, in one formula.
# shellcheck source=selftests/metric/common.sh
. "$PMUTAB_SRC/selftests/metric/common.sh"

# cores 'VALUE;RUNTIME;PERCENT' 'VALUE;RUNTIME;PERCENT' CLOCK_RUNTIME
cores() {
	counts "${1%%;*};;cpu_core/cycles/;${1#*;};;" \
		"${2%%;*};;cpu_atom/cycles/;${2#*;};;" "100;;task-clock;$3;100.00;;"
}

a_tasks_lines_are_weighted_by_their_run_times() {
	cores '200;750;75.00' '100;250;25.00' 1000
	expect_value ghz 1.75
	cores '200;300;30.00' '100;100;10.00' 1000
	expect_value ghz 1.75
	cores '200;1000;100.00' '<not counted>;0;0.00' 1000
	expect_value ghz 2
	sed 's/;/,/g; s/\./,/' c >german
	run acme eval --counts german --tsv ghz
	expect_rows 'default_core ghz 2 -'
}

the_lines_of_whole_cpus_are_added() {
	cores '200;1000;100.00' '100;1000;100.00' 2000
	expect_value ghz 3 --literal target_cpu=0
	cores '200;400;40.00' '100;800;40.00' ''
	expect_value ghz 3
	cores '200;500;50.00' '100;500;50.00' 2000
	expect_value ghz 3
	cores '200;1000;100.00' '<not counted>;0;0.00' 2000
	tsv ghz --literal target_cpu=1
	expect_refusal '(not counted)'
}

where_the_file_cannot_tell_each_pmu_has_a_result() {
	cores '200;500;50.00' '100;500;50.00' ''
	tsv ghz
	expect_rows 'cpu_core ghz 2 -' 'cpu_atom ghz 1 -'
	expect_err_has 'does not tell how'
	expect_value ghz 1.5 --literal target_cpu=0
	expect_value ghz 3 --literal target_cpu=1
	cores '200;;' '100;;' ''
	expect_value ghz '2 1' --literal target_cpu=0
}

the_table_tells_by_its_title() {
	for case in "a.out 1.75" "system wide 3"; do
		counts " Performance counter stats for '${case% *}':" \
			'   200      cpu_core/cycles/   # 1 GHz' \
			'                               # 2 more   (30.00%)' \
			'   100      cpu_atom/cycles/              (10.00%)' \
			'   100      task-clock'
		expect_value ghz "${case##* }"
	done
}

ktap_main a_tasks_lines_are_weighted_by_their_run_times \
	the_lines_of_whole_cpus_are_added \
	where_the_file_cannot_tell_each_pmu_has_a_result the_table_tells_by_its_title
