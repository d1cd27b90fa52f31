#!/bin/sh
# SPDX-License-Identifier: MIT
# A vendor may replace the porting header, so the sources may ask no more of it
# than they did at a release. Never change port-1.0.h.

# shellcheck source=selftests/ktap.sh
. "$PMUTAB_SRC/selftests/ktap.sh"

the_released_porting_header_still_serves() {
	need_build
	need cc
	mkdir lib
	for layer in core encode metric; do
		cp -R "$PMUTAB_SRC/lib/$layer" lib
	done
	chmod -R u+w lib
	cp "$PMUTAB_SUITE/port-1.0.h" lib/core/port.h
	run cc -std=c11 -Wall -Wundef -Werror -fsyntax-only \
		-I"$PMUTAB_SRC/include" lib/*/*.c
	expect_status 0
}

ktap_main the_released_porting_header_still_serves
