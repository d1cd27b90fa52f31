#!/bin/sh
# SPDX-License-Identifier: MIT
# Every public name is pinned, and the library has every pinned symbol. Add a
# new name to pins.h or symbols.txt; never change or remove one.

# shellcheck source=selftests/ktap.sh
. "$PMUTAB_SRC/selftests/ktap.sh"

the_library_exports_the_pinned_symbols() {
	need_build
	need nm
	nm -g "$PMUTAB_BUILD/libpmutab.a" |
		awk 'NF == 3 && $3 ~ /^pmutab_[a-z]/ { print $3 }' |
		sort -u >exported
	expect_same "$PMUTAB_SUITE/symbols.txt" exported
}

# The two versions are meant to change.
every_constant_and_struct_is_pinned() {
	cat "$PMUTAB_SRC"/include/*.h | sed -E -n \
		-e 's/^[[:blank:]]+(PMUTAB_[A-Z0-9_]+)( =|,).*/\1/p' \
		-e 's/^#define (PMUTAB_[A-Z0-9_]+) .*/\1/p' \
		-e 's/^struct (pmutab[a-z_]*) \{.*/\1/p' |
		grep -vx -e PMUTAB_VERSION -e PMUTAB_FORMAT_VERSION |
		sort -u >declared
	sed -E -n 's/^(VALUE|TEXT|SIZE)\(([^,]*),.*/\2/p' "$PMUTAB_SUITE/pins.h" |
		sort >pinned
	expect_same pinned declared
}

ktap_main the_library_exports_the_pinned_symbols \
	every_constant_and_struct_is_pinned
