#!/bin/sh
# SPDX-License-Identifier: MIT
# A Cortex-A53 with six counters and one for cycles, under the kernel's driver.
# shellcheck source=selftests/guest/boot.sh
. "$PMUTAB_SRC/selftests/guest/boot.sh"
enter_guest 1
# shellcheck source=selftests/guest/lib.sh
. "$PMUTAB_SRC/selftests/guest/lib.sh"

RESULTS=/sys/module/pmutab_user/parameters

load_pmutab() {
	insmod /pmutab/pmutab.ko
	at_end "rmmod pmutab"
}

a_module_finds_encodes_and_counts_an_event() {
	load_pmutab
	insmod /pmutab/pmutab_user.ko event=INST_RETIRED
	at_end "rmmod pmutab_user"
	grep . "$RESULTS"/*
	expect_eq 8 "$(cat "$RESULTS/config")"
	expect_near "$(cat "$RESULTS/count")" 2000000
	[ -n "$(cat "$RESULTS/description")" ] || fail "no description"
	run "$PMUTAB" show inst_retired
	expect_out_has "$(cat "$RESULTS/description")"
}

a_module_is_told_the_nearest_name() {
	load_pmutab
	run insmod /pmutab/pmutab_user.ko event=inst_retierd
	expect_err_has "Invalid argument"
	dmesg | grep "pmutab_user: .*inst_retierd.*inst_retired"
}

stat_counts_a_loop_exactly() {
	become "$1"
	run_as_user pmutab stat -x';' -e inst_retired:u,instructions:u -- loop
	expect_status 0
	expect_eq 2000005 "$(count_of inst_retired)"
	expect_eq 2000005 "$(count_of instructions)"
}

nobody_falls_back_to_user_space() {
	become nobody
	measure "$1" -e inst_retired 1000000 0
	expect_out_has ";inst_retired:u;"
	expect_near "$(count_of inst_retired)" 2000000
}

nobody_is_told_of_a_paranoid_kernel() {
	become nobody 3
	run_as_user pmutab stat -e inst_retired -- loop
	expect_status 1
	expect_err_has perf_event_paranoid
}

eight_events_share_six_counters() {
	pose_as 0 little
	measure "$1" -e "$(seq 8 | sed 's/.*/retired_&:u/' | paste -sd,)" 50000000 0
	expect_eq 8 "$(multiplexed)"
	for n in $(seq 8); do
		expect_near "$(count_of "retired_$n")" 100000000
	done
}

a_metric_that_fills_the_counters_is_one_group() {
	pose_as 0 little
	measure "$1" -M six 1000000 0
	expect_eq 0 "$(multiplexed)"
	expect_near "$(metric_of six)" 6
}

a_metric_may_have_more_events_than_counters() {
	pose_as 0 little
	measure "$1" -M eight 50000000 0
	expect_within "$(multiplexed)" 8 9
	expect_near "$(metric_of eight)" 8
}

ktap_main a_module_finds_encodes_and_counts_an_event \
	a_module_is_told_the_nearest_name \
	"stat_counts_a_loop_exactly root" "stat_counts_a_loop_exactly nobody" \
	"nobody_falls_back_to_user_space stat" \
	nobody_is_told_of_a_paranoid_kernel \
	"eight_events_share_six_counters stat" \
	"a_metric_that_fills_the_counters_is_one_group stat" \
	"a_metric_may_have_more_events_than_counters stat"
