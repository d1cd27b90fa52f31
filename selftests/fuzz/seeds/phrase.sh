# SPDX-License-Identifier: MIT
# shellcheck shell=sh
# A model of 93 bytes, and a block that gives 16 with phrases and copies.
{
	printf '\020\0\0\0\135\0'
	# The header: one code serves as all thirteen, and there are two runs.
	printf '\040\0%.0s' 1 2 3 4 5 6 7 8 9 10 11 12 13
	printf '\106\0\111\0\02\0'
	# Eight words of three bits, and one class of four phrases.
	printf '\0\0\0\0\010\0'
	printf '%024d' 0 | tr 0 '\0'
	printf '\0\01\02\03\04\05\010\034\0\0\02'
	# Three phrases of two bytes, then one of a phrase in a cell of 16 bits.
	printf '\0\0\027\120\05\0\03\0\017\260\05\0ab c.\0\01\0'
	printf '\347\174\207\312'
} >small
