# SPDX-License-Identifier: MIT
# shellcheck shell=sh
# A dictionary of 64 bytes, and a block that gives 108: 40 literals, a match in
# the dictionary, one that overlaps itself, and 40 literals.
printf '\154\0\100\0\0\0%064d\364\031%040d\144\0\017\3\0\1\360\031%040d' \
	1 2 3 >sound
