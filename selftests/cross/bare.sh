#!/bin/sh
# SPDX-License-Identifier: MIT
# Bare metal under qemu, with no libc and no heap.
# shellcheck source=selftests/cross/common.sh
. "$PMUTAB_SRC/selftests/cross/common.sh"

# Set how to build for board $1 and how to run on it.
choose_board() {
	prefix=arm-none-eabi- cflags="-mthumb -mcpu=$1" qemu=qemu-system-arm
	case $1 in
	cortex-m0)
		machine=microbit memory="0 256K 0x20000000 16K"
		;;
	cortex-m0-cas-hook)
		machine="microbit -global nrf51-soc.sram-size=65536"
		memory="0 256K 0x20000000 64K"
		# The fast variants too must make no unaligned load.
		cflags="-mthumb -mcpu=cortex-m0 -DPMUTAB_CAS_HOOK=board_cas"
		cflags="$cflags -DPMUTAB_SMALL=0"
		;;
	cortex-m3)
		machine=mps2-an385 memory="0 4M 0x20000000 64K"
		;;
	cortex-m55)
		machine=mps3-an547 memory="0 512K 0x20000000 64K"
		;;
	rv32)
		prefix=riscv64-unknown-elf- qemu=qemu-system-riscv32
		cflags="-march=rv32imac -mabi=ilp32 -misa-spec=2.2"
		machine="virt -bios none" memory="0x80000000 4M 0x80400000 64K"
		;;
	cortex-a53)
		prefix=aarch64-linux-gnu- qemu=qemu-system-aarch64
		cflags="-mgeneral-regs-only -mstrict-align -fno-pie -no-pie"
		machine="virt -cpu cortex-a53 -icount shift=0"
		memory="0x40200000 2M 0x40400000 64K"
		;;
	esac
	need "${prefix}gcc" "$qemu"

	cflags="$cflags -Os -ffunction-sections -fdata-sections"
	# shellcheck disable=SC2086 # the origin and size of flash, then of RAM
	set -- $memory
	ldflags="-nostdlib -Wl,--gc-sections,--build-id=none"
	ldflags="$ldflags -Wl,--defsym=board_rom=$1,--defsym=board_rom_size=$2"
	ldflags="$ldflags -Wl,--defsym=board_ram=$3,--defsym=board_ram_size=$4"
	ldflags="$ldflags -T $PMUTAB_SUITE/board.ld"
	qemu="$qemu -M $machine -display none -monitor none -serial none"
	qemu="$qemu -nic none -semihosting-config enable=on,target=native -kernel"
}

board() {
	begin_target "$1"
	choose_board "$1"
	# Only this board is given the reference image. The checksum makes a
	# changed image a changed flag, which rebuilds.
	image=
	if [ "$1" = cortex-m3 ] && [ -n "${PMUTAB_REF_IMAGE-}" ]; then
		image="-DBOARD_IMAGE='\"$PMUTAB_REF_IMAGE\"'"
		image="$image -DBOARD_SUM=$(cksum <"$PMUTAB_REF_IMAGE" | tr -d ' ')"
	else
		unset PMUTAB_REF_IMAGE
	fi
	target_test FREESTANDING=1 BOARD=selftests/cross/board.c \
		CROSS_COMPILE="$prefix" CFLAGS="$cflags" CPPFLAGS="$image" \
		LDFLAGS="$ldflags" LDLIBS=-lgcc HOSTGEN="$PMUTAB_GEN" \
		EMULATOR="$qemu"

	"$PMUTAB_BUILD/selftests/embedded/digest" >host.log
	grep -o '# digest .*' host.log >host.digests
	grep -o '# digest .*' make.log >board.digests
	expect_same host.digests board.digests
}

# The example of docs/porting.md, built as that page says.
firmware_counts_a_loop() {
	begin_target cortex-a53
	choose_board cortex-a53
	sed -n '/^\/\* count\.c/,/^```/p' "$PMUTAB_SRC/docs/porting.md" |
		sed '$d' >count.c
	"$PMUTAB_GEN" --arch arm64 --no-text --block-size 512 -o tables.c \
		--header tables.h "$PMUTAB_SRC/arch-json"
	# shellcheck disable=SC2086 # lists of words
	"${prefix}gcc" -std=c11 -Wall -Wextra -Werror -ffreestanding $cflags \
		$ldflags -I"$PMUTAB_SRC/include" -o firmware count.c tables.c \
		"$PMUTAB_SRC"/lib/core/*.c "$PMUTAB_SRC"/lib/encode/*.c \
		"$PMUTAB_SUITE/firmware.c" "$PMUTAB_SUITE/board.c" \
		"$PMUTAB_SRC/selftests/harness.c" -lgcc
	# shellcheck disable=SC2086 # a command with its arguments
	$qemu firmware
}

ktap_main "board cortex-m0" "board cortex-m0-cas-hook" "board cortex-m3" \
	"board cortex-m55" "board rv32" firmware_counts_a_loop
