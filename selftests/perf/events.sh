#!/bin/sh
# SPDX-License-Identifier: MIT
# Compare our attrs with those that "perf stat -vv" of the stock perf prints.

# shellcheck source=selftests/perf/common.sh
. "$PMUTAB_SRC/selftests/perf/common.sh"

machines='alderlake amdzen4 sapphirerapids'

# add_files PMU FILE=TEXT...
add_files() {
	folder=$SYSFS_PATH/bus/event_source/devices/$1
	shift
	for file; do
		mkdir -p "$(dirname "$folder/${file%%=*}")"
		echo "${file#*=}" >"$folder/${file%%=*}"
	done
}

# A copy of a stand-in machine, with more of what a real one has.
use_fuller_machine() {
	need_kernel 7.3
	need_perf stock
	use_machine "$1"
	[ -n "${PMUTAB_REF73_IMAGE-}" ] || skip "no tables of Linux 7.3"
	cp -R "$SYSFS_PATH" "$1"
	chmod -R u+w "$1"
	SYSFS_PATH=$PWD/$1
	add_files software type=1
	add_files msr type=200 format/event=config:0-63 events/tsc=event=0 \
		events/aperf=event=1 events/mperf=event=2 events/smi=event=4
	add_files power type=201 cpumask=0 format/event=config:0-7 \
		events/energy-pkg=event=2 events/energy-ram=event=3
	add_files arm_spe_0 type=202 cpumask=0 format/ts_enable=config:0 \
		format/inv_data_src_filter=config4:0-63
	add_files dsu_0 type=203 cpumask=0 format/event=config:0-7 \
		events/bus-cycles=event=0x1d
	[ "$1" = sapphirerapids ] || return 0
	add_files cpu events/instructions=event=0xc0 events/cpu-cycles=event=0x3c
	add_files uncore_cha_0 alias=uncore_type_0_0
	add_files uncore_cha_1 alias=uncore_type_0_1
}

# Turn a log into sorted lines of an event, a tab, and "refused", "taken" or an
# attr. Left out are perf's probes of the kernel, which have no read_format; its
# tool events; and the slots that it adds to a top-down event.
attrs_of() {
	awk '
	BEGIN {
		count = split("type config config1 config2 pinned exclusive " \
		    "exclude_user exclude_kernel exclude_hv exclude_idle " \
		    "exclude_host exclude_guest precise_ip", names)
	}
	function end_attr(    i, attr) {
		for (i = 1; i <= count; i++)
			if (field[depth, names[i]] !~ /^0?$/)
				attr = attr " " names[i] "=" field[depth, names[i]]
		if (field[depth, "read_format"] != "" && !field[depth, "added"] &&
		    field[depth, "type"] < 2 ^ 31)
			print event "\t" attr
		for (i = 1; i <= count; i++)
			field[depth, names[i]] = ""
		field[depth, "read_format"] = field[depth, "added"] = ""
	}
	function end_event() {
		if (event != "")
			print event "\t" verdict
	}
	/^event: / {
		end_event()
		event = substr($0, 8)
		verdict = "taken"
		depth = 0
		split("", field)
	}
	/^event syntax error|^Run .perf list/ { verdict = "refused" }
	# perf may probe the kernel while it is printing an attr, so they nest.
	/^perf_event_attr:/ { depth++ }
	depth && /^sys_perf_event_open:/ { end_attr(); depth-- }
	depth && /^  / {
		sub(/\{ [a-z_]*, /, "")
		sub(/ \}/, "")
		sub(/^0x/, "", $2)
		field[depth, $1] = $2
		if ($3 == "(slots)" && event ~ /topdown-/)
			field[depth, "added"] = 1
	}
	END { end_event() }' "$1" | sort -u
}

# Give each line of the file "events" to both sides. This leaves their attrs in
# "theirs" and "ours", the events that perf takes in "taken", and those of them
# that we do not take alike in "differing".
ask_both() {
	cc -shared -fPIC -o open.so "$PMUTAB_SUITE/events_open.c" -ldl
	while IFS= read -r event; do
		echo "event: $event"
		LD_PRELOAD=$PWD/open.so "$results/perf-stock" stat -vv -e "$event" true 2>&1 || :
	done <events >perf.log
	"$PMUTAB_SUITE_BUILD/events_attr" "$PMUTAB_REF73_IMAGE" "$SYSFS_PATH" \
		<events >our.log
	attrs_of perf.log >theirs
	attrs_of our.log >ours
	grep -q 'type=4' theirs || fail "perf printed no attr of a core PMU"
	awk -F '\t' '$2 == "taken" { print $1 }' theirs | sort >taken
	comm -3 theirs ours | awk -F '\t' '{ print $1 == "" ? $2 : $1 }' |
		sort -u | comm -12 - taken >differing
}

# On the machine $1, the events of the file "expected" differ, and no others.
expect_differences() {
	echo "$1: perf takes $(wc -l <taken) of $(wc -l <events)," \
		"and $(wc -l <differing) differ"
	comm -13 expected differing >unexpected
	diff theirs ours | grep -F -f unexpected || :
	expect_same expected differing
}

typed_events_have_the_attrs_of_perf() {
	grep '^[^#]' "$PMUTAB_SUITE/events.txt" >rows
	cut -f 1 rows | sort >events
	for machine in $machines; do
		use_fuller_machine "$machine"
		ask_both
		awk -F '\t' -v machine="$machine" \
			'$2 == "all" || index($2, machine) { print $1 }' rows |
			sort >expected
		expect_differences "$machine"
		cat taken >>taken.anywhere
	done
	sort -u -o taken.anywhere taken.anywhere
	expect_same events taken.anywhere
}

# Any word of a formula may be an event; perf refuses those that are not.
the_events_of_metrics_have_the_attrs_of_perf() {
	use_fuller_machine "$1"
	"$PMUTAB" --image "$PMUTAB_REF73_IMAGE" --table "x86/$1" dump |
		awk -F '\t' '$1 == "metric" { print $5; names[$4] }
			END { for (name in names) print name >"metrics" }' |
		grep -oE '#?[A-Za-z0-9_]([A-Za-z0-9_.:@]|\\\\.)*' |
		grep '^[A-Za-z]' | tr @ / | sed 's/\\//g' |
		sort -u >words
	sort metrics | comm -23 words - >events
	ask_both
	# perf ors this term into the event's own, where we replace that.
	grep '^OCR\.[^/]*/offcore_rsp=' taken >expected || :
	expect_differences "$1"
	[ "$(wc -l <taken)" -ge 50 ] || fail "too few events were compared"
}

ktap_main typed_events_have_the_attrs_of_perf \
	"the_events_of_metrics_have_the_attrs_of_perf alderlake" \
	"the_events_of_metrics_have_the_attrs_of_perf amdzen4" \
	"the_events_of_metrics_have_the_attrs_of_perf sapphirerapids"
