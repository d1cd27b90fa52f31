# SPDX-License-Identifier: MIT
# One core's table in a microcontroller's memory. "make cross-test" runs these
# on bare metal, and compares the digests there with the host's.
BARE_PROGS := digest

IMAGES := a53 m55 m55_dense m55_plain
a53_FROM := ../../arch-json
a53_OPTIONS := --arch arm64 --model arm/cortex-a53 --block-size 512
m55_FROM := ../../arch-json
m55_OPTIONS := --arch arm --model cortex-m55 --block-size 1024
m55_dense_FROM := ../../arch-json
m55_dense_OPTIONS := $(m55_OPTIONS) --compress dense
m55_plain_FROM := ../../arch-json
m55_plain_OPTIONS := $(m55_OPTIONS) --compress none
