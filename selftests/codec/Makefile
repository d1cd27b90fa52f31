# SPDX-License-Identifier: MIT
BARE_PROGS := lz4
PROGS := encoders peer phrase
SCRIPTS := choice.sh
BARE_SOURCES := variant_fast.c variant_small.c
SOURCES := stream.c
USES := gen lz4
