#!/bin/sh
# SPDX-License-Identifier: MIT
# Encoding against libpfm4: the time for a new name, and what a process takes
# that encodes one event.
set -eu

dir=$BENCH_DIR/encode
devices=$dir/sys/bus/event_source/devices

# The core PMU of an Intel server, and a hundred boxes of its uncore.
make_sysfs() {
	rm -rf "$dir"
	mkdir -p "$devices/cpu/format" "$devices/cpu/events"
	echo 4 >"$devices/cpu/type"
	echo event=0x3c >"$devices/cpu/events/cpu-cycles"
	for format in event=config:0-7 umask=config:8-15 edge=config:18 \
		pc=config:19 any=config:21 inv=config:23 cmask=config:24-31 \
		ldlat=config1:0-15 frontend=config1:0-23 offcore_rsp=config1:0-63; do
		echo "${format#*=}" >"$devices/cpu/format/${format%=*}"
	done
	box=0
	while [ "$box" -lt 100 ]; do
		mkdir "$devices/uncore_cha_$box"
		echo $((box + 10)) >"$devices/uncore_cha_$box/type"
		echo 0 >"$devices/uncore_cha_$box/cpumask"
		box=$((box + 1))
	done
}

# The table $1, which libpfm4 calls $2.
race_new() {
	if ! LIBPFM_FORCE_PMU=$2 "$BENCH_DIR/tool_encode_new" "$1" "$dir/sys" \
		>"$dir/one" 2>>"$dir/unlike"; then
		cat "$dir/unlike" >&2
		exit 1
	fi
	sed "s,^,$1 ," "$dir/one" >>"$dir/times"
}

# The least page faults and anonymous kB of 20 runs of the program $1.
least_of_runs() {
	: >"$dir/runs"
	while [ "$(wc -l <"$dir/runs")" -lt 20 ]; do
		LIBPFM_FORCE_PMU=skl PERF_CPUID=GenuineIntel-6-4E-3 \
			"$dir/$1" uops_issued.any "$BENCH_LZ4" "$dir/sys" >>"$dir/runs"
	done
	awk 'NR == 1 || $1 < faults { faults = $1 }
		NR == 1 || $2 < kb { kb = $2 }
		END { print faults " page faults and " kb " kB anonymous" }' "$dir/runs"
}

# Both libraries are linked statically, with the flag $2 for the rest.
race_once() {
	source=$PMUTAB_SRC/selftests/bench/tool_encode_once.c
	if ! $PMUTAB_CC -O2 "$2" -DWITH_PFM -o "$dir/theirs" "$source" \
		-l:libpfm.a 2>/dev/null; then
		echo "SKIP one event, $1: libpfm.a does not link so"
		return
	fi
	$PMUTAB_CC -O2 "$2" -I"$PMUTAB_SRC/include" -o "$dir/ours" "$source" \
		"$PMUTAB_BUILD/libpmutab.a"
	ours=$(least_of_runs ours)
	theirs=$(least_of_runs theirs)
	echo "one event, $1: $ours; libpfm4 $theirs"
}

make_sysfs
race_new x86/skylake skl
race_new x86/icelakex icx
race_new x86/sapphirerapids spr
if [ ! -s "$dir/times" ]; then
	echo "SKIP encode_vs_libpfm4: no libpfm4 that knows Intel's events"
	exit 0
fi
awk '{
	printf "%s, %d names: %d ns to an attr; libpfm4 %d ns\n", $1, $2, $4, $5
	unlike += $3
	if (NR == 1 || $5 / $4 < worst)
		worst = $5 / $4
} END {
	printf "left out, as the attrs differ: %d names, in %s\n", unlike, list
	printf "ratio encode_vs_libpfm4 %.2f\n", worst
}' list="$dir/unlike" "$dir/times"
race_once "position-independent" -pie
race_once "static" -static
