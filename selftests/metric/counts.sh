#!/bin/sh
# SPDX-License-Identifier: MIT
# Each form of counts file gives what the clean one gives.
# shellcheck source=selftests/metric/common.sh
. "$PMUTAB_SRC/selftests/metric/common.sh"

BOM=$(printf '\357\273\277')
CR=$(printf '\r')

# The same five counts in each form.
form_semicolon() {
	counts '# started on Fri Dec 25 09:00:00 2026' '' \
		'300;;INST.ANY;1000;100.00;1.50;insn per cycle' \
		';;;;;0.25;stalled cycles per insn' \
		'200;;CLK.THREAD;1000;100.00;;' \
		'50;;cpu/UOPS.ISSUED,cmask=1,umask=3/;1000;100.00;5.0;M/sec' \
		'<not supported>;;STALL.L1;0;100.00;;' \
		'1.25;msec;task-clock;1000;100.00;0.5;CPUs utilized' \
		'2500000;ns;duration_time;1000;100.00;2.0;G/sec'
}

form_changed() {
	form_semicolon
	sed "$1" c >changed
	mv changed c
}

form_comma() { form_changed 's/;/,/g'; }
form_comma_with_text() { form_changed 's/;/,/g; s/insn per/a;b|/'; }
form_bar() { form_changed 's/;/|/g'; }
form_tab() { form_changed "s/;/$(printf '\t')/g"; }
form_german() { form_changed 's/\([0-9]\)\.\([0-9]\)/\1,\2/g'; }
form_german_comma() { form_changed 's/\([0-9]\)\.\([0-9]\)/\1,\2/g; s/;/,/g'; }
form_repeated() { form_changed 's/;1000;/;3.50%;1000;/'; }
form_spaced() { form_changed 's/;/ ; /g; s/^/  /'; }
form_quoted() { form_changed '/;/s/[^;]\{1,\}/"&"/g; s/;/,/g'; }

form_json() {
	form_semicolon
	awk -F';' '/;/ && $1 == "" {
		print "{\"metric-value\" : 0.25, \"metric-unit\" : \"x\"}"
	} /;/ && $1 != "" {
		printf "{\"counter-value\" : \"%s\", \"unit\" : \"%s\", ", $1, $2
		printf "\"event\" : \"%s\", \"pcnt-running\" : 100.00}\n", $3
	}' c >changed
	mv changed c
}

form_json_odd() {
	form_json
	sed 's/\([0-9]\)\.\([0-9]\)/\1,\2/g; s,/,\\/,g; s/INST/\\u0049NST/
		/CLK/s/}$/, /; s/ : /:/g' c >changed
	mv changed c
}

form_typed() {
	counts '# after the loop' 'INST.ANY   300' "CLK.THREAD		0xc8" \
		'cpu/UOPS.ISSUED,cmask=1,umask=3/ 50' 'STALL.L1 <not supported>' \
		'task-clock: 1.25e6' 'duration_time 2500000'
}

form_assigned() {
	counts 'INST.ANY=300 # or so; see above' 'CLK.THREAD = "200"' \
		'cpu/UOPS.ISSUED,cmask=1,umask=3/=50' 'task-clock=1250000' \
		'duration_time =2500000'
}

expect_clean_result() {
	run acme eval --counts "$1" --tsv
	expect_rows 'default_core CPI 0.666666666667 -' 'default_core IPC 1.5 0' \
		'default_core busy 0.25 -' 'default_core load 0.5 -'
}

gives_the_clean_result() {
	"form_$1"
	expect_clean_result c
	{ printf %s "$BOM" && sed "s/\$/$CR/" c; } >windows
	expect_clean_result windows
	tr '\n' '\r' <c >returns
	expect_clean_result returns
	sed 'G; s/$/ /' c >blank
	expect_clean_result blank
	printf %s "$(cat c)" >unended
	expect_clean_result unended
	sed 's/NST.ANY/nst.Any/; s/task-clock/TASK-CLOCK/; s/duration/Duration/
		s/cpu\(.\{1,2\}\)UOPS/CPU\1uops/; s/cmask/CMASK/' c >cased
	expect_clean_result cased
}

standard_input_is_read() {
	form_semicolon
	acme eval --counts - --tsv IPC <c >got
	expect_eq 1.5 "$(cut -f3 got)"
}

each_interval_and_cpu_has_its_result() {
	counts '     1.000000000,CPU0,1000,msec,task-clock,9,100.00,,' \
		'     1.000000000,CPU1,500,msec,task-clock,9,100.00,,' \
		'     1.000000000,CPU1,,,,,,0.3,GHz' \
		'     1.000000000,CPU0,2000000000,ns,duration_time,9,100.00,,' \
		'     1.500000000,CPU0,125,msec,task-clock,9,100.00,,' \
		'     1.500000000,CPU1,<not counted>,msec,task-clock,0,100.00,,'
	tsv load
	expect_rows '1.000000000 CPU0 default_core load 0.5 -' \
		'1.000000000 CPU1 default_core load 0.25 -' \
		'1.500000000 CPU0 default_core load 0.25 -'
	expect_err_has 'no value in 1 of 4 samples, such as 1.500000000 s, CPU1'
	expect_err_has '(not counted)'

	counts '{"interval" : 2.000000000, "cpu" : "7", "counter-value" : "500", "unit" : "msec", "event" : "task-clock"}'
	tsv load
	expect_rows '2.000000000 CPU7 default_core load 0.25 -'
	run acme eval --counts c load
	expect_out_has '# 2.000000000 s, CPU7'
}

other_places_have_theirs() {
	counts 'S0-D0-C1,2,8,,UNC_CHA_TICKS,9,100.00,,' 'N1,4,8,,UNC_CHA_TICKS' \
		'kworker/0:1-7,8,,UNC_CHA_TICKS,9,100.00,1.0,K/sec' \
		'6,,UNC_CHA_TICKS,web,9,100.00,,'
	tsv box_ticks
	expect_rows 'S0-D0-C1 default_core box_ticks 8 -' \
		'N1 default_core box_ticks 8 -' \
		'kworker/0:1-7 default_core box_ticks 8 -' \
		'web default_core box_ticks 6 -'
}

expect_bad_line() {
	counts 'INST.ANY 3' '' "$1" 'CLK.THREAD 2'
	tsv IPC
	expect_refusal "c:3: $2"
}

a_bad_line_is_an_error_with_its_number() {
	expect_bad_line 'STALL.L1' "'STALL.L1' has no value"
	expect_bad_line 'STALL.L1 many' "'many' is not a count"
	expect_bad_line 'STALL.L1 12 34' "'12 34' is not a count"
	expect_bad_line 'STALL.L1 -5' "'-5' is not a count"
	expect_bad_line 'STALL.L1 nan' "'nan' is not a count"
	expect_bad_line 'STALL.L1 1e999' "'1e999' is not a count"
	expect_bad_line 'STALL.L1 1,234' "'1,234' is not a count: leave out"
	expect_bad_line '1.234.567;;STALL.L1' "'1.234.567' is not a count"
	expect_bad_line '12x;;STALL.L1;1;100.00' "'12x' is not a count"
	expect_bad_line 'abc;;STALL.L1;1;100.00' "'abc' is not a count"
	expect_bad_line '#VALUE!;;STALL.L1' "'#VALUE!' is not a count"
	expect_bad_line '#N/A,,STALL.L1' "'#N/A' is not a count"
	expect_bad_line ';;STALL.L1;1;100.00' "'' is not a count"
	expect_bad_line '12;;' 'expected a value, a unit or none, and an event'
	expect_bad_line '12;STALL.L1;1;100.00' 'expected a value, a unit'
	expect_bad_line '1234' 'expected NAME VALUE'
	expect_bad_line '{"event" : "a", "counter-value" : "1' 'malformed JSON'
	expect_bad_line '{"event" : "a"}' 'the object has no "counter-value"'
	expect_bad_line '{"counter-value" : 1}' 'the object has no "event"'
	expect_bad_line " Performance counter stats for 'true':" "this is perf's table"
}

several_faults_are_reported_at_once() {
	counts one 'INST.ANY 3' three
	tsv
	expect_refusal c:1:
	expect_err_has c:3:
}

what_is_no_counts_file_is_named() {
	printf '\377\376I\0N\0' >c
	tsv
	expect_refusal UTF-16
	counts '# nothing'
	tsv
	expect_refusal 'c holds no counts'
	run acme eval --counts absent
	expect_refusal 'cannot open absent'
	run acme eval --counts .
	expect_refusal 'cannot read .'
}

set --
for form in semicolon comma bar tab german german_comma repeated spaced quoted \
	comma_with_text json json_odd typed assigned; do
	set -- "$@" "gives_the_clean_result $form"
done
ktap_main "$@" standard_input_is_read each_interval_and_cpu_has_its_result \
	other_places_have_theirs a_bad_line_is_an_error_with_its_number \
	several_faults_are_reported_at_once what_is_no_counts_file_is_named
