# SPDX-License-Identifier: MIT
# shellcheck shell=sh
# How a script of this folder gets from the host into a guest of its own.

# Each instruction takes one cycle and one nanosecond, and idling takes none of
# the host's time.
qemu() {
	qemu-system-aarch64 -M virt -cpu cortex-a53 -m 256 -icount shift=0,sleep=off \
		-nic none -display none -monitor none -serial stdio -no-reboot "$@"
}

# In guest.dtb, give CPU $1 a PMU of its own, of the kind $2. Its interrupt is
# not wired, so no count may reach 2^31.
add_pmu() {
	fdtput -c guest.dtb "/pmu$1"
	fdtput -t s guest.dtb "/pmu$1" compatible "arm,$2-pmu"
	fdtput guest.dtb "/pmu$1" interrupts 0 $((200 + $1)) 4
	fdtput guest.dtb "/pmu$1" interrupt-affinity \
		"$(fdtget guest.dtb "/cpus/cpu@$1" phandle)"
}

# On the host, boot a guest with $1 CPUs, each with a PMU of another kind, have
# it run the calling script, and exit. In the guest, return.
enter_guest() {
	[ -n "${PMUTAB_GUEST_KERNEL-}" ] || return 0
	set -e
	if [ "$1" -eq 2 ]; then
		qemu -smp 2 -M dumpdtb=guest.dtb 2>/dev/null
		fdtput -r guest.dtb /pmu
		add_pmu 0 cortex-a53
		add_pmu 1 cortex-a72
		set -- 2 -dtb guest.dtb
	fi
	qemu -smp "$@" -kernel "$PMUTAB_GUEST_KERNEL" \
		-initrd "$PMUTAB_SUITE_BUILD/initramfs" \
		-append "console=ttyAMA0 quiet panic=-1 oops=panic -- ${0##*/}"
	exit
}
