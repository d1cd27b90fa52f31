#!/bin/busybox sh
# SPDX-License-Identifier: MIT
# shellcheck shell=sh
# The guest's first process: run the script that the kernel's command line names
# after "--", and power off.

/bin/busybox --install -s /bin
mkdir -p /dev /etc /proc /sys /tmp
mount -t devtmpfs none /dev
mount -t proc none /proc
mount -t sysfs none /sys
printf "%s::/:/bin/sh\n" root:x:0:0 nobody:x:65534:65534 >/etc/passwd
stty -onlcr

PATH=/bin PMUTAB=/bin/pmutab PMUTAB_SRC=/pmutab PMUTAB_SUITE_BUILD=/pmutab \
	sh "/pmutab/selftests/guest/$1"
poweroff -f
