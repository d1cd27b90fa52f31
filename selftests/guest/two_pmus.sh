#!/bin/sh
# SPDX-License-Identifier: MIT
# big.LITTLE: CPU 0 has the PMU of a Cortex-A53, and CPU 1 that of a Cortex-A72.
# The emulator takes turns at them, and a counter also sees a little of what the
# other CPU runs, so no count here is exact.
# shellcheck source=selftests/guest/boot.sh
. "$PMUTAB_SRC/selftests/guest/boot.sh"
enter_guest 2
# shellcheck source=selftests/guest/lib.sh
. "$PMUTAB_SRC/selftests/guest/lib.sh"

LITTLE=armv8_cortex_a53
BIG=armv8_cortex_a72

# What the counter of the event $1 gave, before it was scaled.
raw_of() {
	awk -F';' -v name="$1" '$3 == name { print $1 * $5 / 100 }' "$OUT"
}

each_kind_of_core_counts_its_share() {
	measure stat -e inst_retired 10000000 0 1 1 1
	expect_within "$(raw_of "$LITTLE/inst_retired/")" 20000000 21000000
	expect_within "$(raw_of "$BIG/inst_retired/")" 60000000 61000000
}

ktap_main each_kind_of_core_counts_its_share
