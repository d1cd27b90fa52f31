#!/bin/sh
# SPDX-License-Identifier: MIT
# multiply.sh COPIES OUT DIR...: write up to 26 copies of each architecture,
# each with names, descriptions and formulas of its own, so that none merge.
set -eu

copies=$1 out=$2
shift 2
rm -rf "$out"
mkdir -p "$out"

named='EventName|MetricName|ArchStdEvent|BriefDescription|PublicDescription'
value='"[[:space:]]*:[[:space:]]*"'

for tag in a b c d e f g h i j k l m n o p q r s t u v w x y z; do
	[ "$copies" -gt 0 ] || break
	for dir; do
		for arch in "$dir"/*/; do
			copy=$out/$(basename "$arch")-$tag
			mkdir -p "$copy"
			cp -RL "$arch." "$copy"
		done
	done
	chmod -R u+w "$out"
	find "$out"/*-$tag -name '*.json' -exec sed -E -i \
		-e "s/(\"($named)$value)([^\"])/\\1${tag}_\\3/g" \
		-e "s/\"MetricExpr$value/&${tag}_offset + /" {} +
	copies=$((copies - 1))
done
