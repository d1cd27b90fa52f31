# SPDX-License-Identifier: MIT
# shellcheck shell=sh
# Small images of each codec, with and without a profile.
tests=$PMUTAB_SRC/selftests
for codec in none lz4 dense; do
	"$PMUTAB_GEN" --compress $codec -o $codec.img "$tests/core/tree"
	"$PMUTAB_GEN" --compress $codec --block-size 128 -o $codec-hot.img \
		--profile "$tests/damage/hot.trace" "$tests/core/tree"
done
cp "$tests"/compat/format1/*.img "$tests/compat/format2/phrases.img" .
