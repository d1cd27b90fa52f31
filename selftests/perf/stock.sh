#!/bin/sh
# SPDX-License-Identifier: MIT
# Undo the conversion and build perf as it came. The objects of our build are
# kept, so the two differ in their tables alone; make remakes what differs.

# shellcheck source=selftests/perf/common.sh
. "$PMUTAB_SUITE/common.sh"

undo_restores_every_byte() {
	run "$convert" --undo "$linux"
	expect_status 0
	snapshot "$linux" >now
	expect_same "$PERF_WORK/stock.snapshot" now
}

perf_builds_with_jevents_py_again() {
	need_perf ours
	need python3
	perf_make "$objects" JEVENTS_ARCH=all PYTHON=python3 PYTHON_CONFIG=true perf
	expect_status 0
	nm "$objects/perf" >symbols
	if grep pmutab symbols; then
		fail 'the stock perf has some of pmutab in it'
	fi
	keep_build stock
}

ktap_main undo_restores_every_byte perf_builds_with_jevents_py_again
