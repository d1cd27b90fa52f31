# SPDX-License-Identifier: MIT
BARE_PROGS := formats terms syntax decode names
PROGS := reference
SCRIPTS := commands.sh formats_csv.sh machines.sh
BARE_SOURCES := fixture.c
IMAGES := toy
toy_FROM := tree
toy_OPTIONS := --block-size 256
