#!/bin/sh
# SPDX-License-Identifier: MIT
# run.sh OUT SECONDS NAME...: run fuzz targets one after the other.
#
# A target starts from its corpus of earlier runs, the files in seeds/NAME/ and
# those that seeds/NAME.sh writes to the folder that it is started in.
# seeds/NAME.dict, if there is one, is its dictionary.
set -u

out=$1 seconds=$2
shift 2
seeds=$PMUTAB_SRC/selftests/fuzz/seeds
status=0

fuzz_one() {
	mkdir -p "$out/$1/corpus"
	cd "$out/$1/corpus" || return
	[ ! -d "$seeds/$1" ] || cp -R "$seeds/$1/." . || return
	[ ! -f "$seeds/$1.sh" ] || sh -e "$seeds/$1.sh" || return
	cd .. || return
	dict=$seeds/$1.dict
	[ -f "$dict" ] || dict=
	PMUTAB_TMP=$PWD "$out/fuzz_$1" -max_total_time="$seconds" -timeout=25 \
		-close_fd_mask=3 ${dict:+"-dict=$dict"} corpus
}

for name; do
	log=$out/$name.log
	if (fuzz_one "$name") >"$log" 2>&1; then
		echo "$name: $(grep '^Done ' "$log" | tail -n 1)"
	else
		tail -n 60 "$log"
		echo "$name: FAILED; see $log, and the input in $out/$name/"
		status=1
	fi
done
exit $status
