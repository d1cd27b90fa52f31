# SPDX-License-Identifier: MIT
# Patterns, and the rules that compare a mapfile row with a CPU id.
BARE_PROGS := pattern cpuid
PROGS := regex
