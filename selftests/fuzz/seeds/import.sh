# SPDX-License-Identifier: MIT
# shellcheck shell=sh
# Small images, not compressed so that a change reaches their records.
tree=$PMUTAB_SRC/arch-json
"$PMUTAB_GEN" --compress none -o core.img "$PMUTAB_SRC/selftests/core/tree"
"$PMUTAB_GEN" --compress none -o bare.img --arch nds32 --no-text \
	--block-size 256 "$tree"
