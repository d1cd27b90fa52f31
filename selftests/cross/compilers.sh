#!/bin/sh
# SPDX-License-Identifier: MIT
# Each host compiler builds everything with no warning, and passes the tests.
# shellcheck source=selftests/cross/common.sh
. "$PMUTAB_SRC/selftests/cross/common.sh"

compiler() {
	begin_target "$1"
	need "$1"
	target_test CC="$1" HOSTCC="$1" CFLAGS=-O2 HOSTCFLAGS=-O2
	# tcc goes on after a warning, -Werror or not.
	! grep '^[^ ].*: warning: ' make.log || fail "$1 warns"
	expect_host_dump "$out/pmutab"
	expect_host_images "$out/pmutab-gen"
}

ktap_main "compiler gcc" "compiler clang" "compiler tcc" "compiler musl-gcc"
