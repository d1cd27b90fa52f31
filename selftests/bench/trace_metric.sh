#!/bin/sh
# SPDX-License-Identifier: MIT
# trace_metric.sh IMAGE TABLE METRIC TRACE: show a metric, encode all of its
# events, and keep the trace of those two runs of the command.
set -euf

image=$1 table=$2 metric=$3 trace=$4

pmutab() {
	"$PMUTAB" --image "$image" --table "$table" "$@"
}

rm -f "$trace"
export PMUTAB_TRACE="$trace"

# The paragraph that starts with "Events:".
events=$(pmutab show "$metric" | awk '
	/^  [^ ]/ { on = sub(/^  Events:/, "") }
	on { gsub(/,( |$)/, " "); print }')

# Those that only a kernel names, such as msr/tsc/, are in no table.
set --
for event in $events; do
	if (unset PMUTAB_TRACE && pmutab encode "$event") >/dev/null 2>&1; then
		set -- "$@" "$event"
	fi
done

pmutab encode "$@" >/dev/null
