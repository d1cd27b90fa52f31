#!/bin/sh
# SPDX-License-Identifier: MIT
# Run the benchmarks that are named, and end with their ratios.
set -u

order='cold_vs_series first_vs_plain lz4_vs_liblz4 dense_cold_vs_series
encode_vs_libpfm4 eval_vs_reparse meter_vs_by_hand'
status=0
log=$BENCH_DIR/log
: >"$log"

for bench; do
	name=${bench##*/bench_}
	echo "== ${name%.sh}"
	case $bench in
	*.sh) sh "$bench" ;;
	*) "$bench" ;;
	esac >"$log.one" || {
		echo "bench: $bench failed" >&2
		status=1
	}
	grep -v '^ratio ' "$log.one"
	cat "$log.one" >>"$log"
	echo
done

for name in $order; do
	sed -n "s/^ratio \($name \)/\1/p" "$log"
done
exit $status
