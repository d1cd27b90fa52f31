# SPDX-License-Identifier: MIT
# shellcheck shell=sh
# A dictionary of 64 bytes, four codes of four two-bit words each, and some
# bits to decode with them.
code() {
	printf '\0\0%b' "$1"
	printf '%026d' 0 | tr 0 '\0'
	printf '%b' "$2"
}
{
	printf '\310\0\100\0\210\0%064d' 1
	code '\02\02' 'ab\01\014'
	code '\04\0' '\0\01\010\024'
	code '\04\0' '\0\02\011\023'
	code '\04\0' '\0\03\020\022'
	printf '\021\226%040d' 2
} >small
