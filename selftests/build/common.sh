# SPDX-License-Identifier: MIT
# shellcheck shell=sh
# What the tests of the build share. Those of one script use one copy of the
# sources, so that the first alone compiles everything.
# shellcheck source=selftests/ktap.sh
. "$PMUTAB_SRC/selftests/ktap.sh"

src=$PMUTAB_TMP/src

try_make() {
	need_build
	[ -z "$PMUTAB_SANITIZE$PMUTAB_EMULATOR" ] ||
		skip "the plain native run tests the build"
	need make cc
	if [ ! -d "$src" ]; then
		mkdir "$src"
		for part in LICENSE Makefile arch-json docs gen include lib; do
			cp -RP "$PMUTAB_SRC/$part" "$src"
		done
		chmod -R u+w "$src"
	fi
	run make --no-print-directory -C "$src" -j2 CFLAGS=-O0 HOSTCFLAGS=-O0 "$@"
}

build() {
	try_make "$@"
	expect_status 0
}

# Write a tree into $1 whose one table, riscv/$2, has the event "ticks".
write_tree() {
	mkdir -p "$1/riscv/$2"
	echo "0x1-0x2-0x3,v1,$2,core" >"$1/riscv/mapfile.csv"
	echo '[{"EventName": "TICKS", "EventCode": "0x2a"}]' \
		>"$1/riscv/$2/events.json"
}
