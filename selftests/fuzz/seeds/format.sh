# SPDX-License-Identifier: MIT
# shellcheck shell=sh
# Format files of sysfs, and rows of formats.csv.
echo config:0-7,32-35 >two_ranges
echo config3:63 >one_bit
cp "$PMUTAB_SRC/selftests/encode/tree/x86/formats.csv" toy.csv
printf '%s\n' Tables,PMUs,Term,Bits '.*,cpu,.name,cpu' 'toy,.*,.type,4' \
	'!amd.*,cpu|x,event,config:0-7, 32-35' >rows.csv
