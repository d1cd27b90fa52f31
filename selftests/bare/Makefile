# SPDX-License-Identifier: MIT
# Cortex-M's PMU and DWT, which qemu does not model, against registers in memory.
# The other PMUs are tested under qemu by "make cross-test".
PROGS := counters meter
TOOLS := console
SCRIPTS := console.sh
SOURCES := layer.c model.c fixture.c

IMAGES := cortex_m
cortex_m_FROM := ../../arch-json
cortex_m_OPTIONS := --arch arm --model cortex-m55,cortex-m4 --no-text
