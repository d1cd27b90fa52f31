#!/bin/sh
# SPDX-License-Identifier: MIT
# Hold the #include lines of the source against the map that opens
# docs/internals/design.md. A folder may include only itself and what its arrow
# names, and every arrow must be used. A freestanding folder, marked with '*',
# includes no system header outside the porting header.
#
# Usage, from the top of the tree: layers.sh

set -eu
export LC_ALL=C

find lib gen -name '*.[ch]' | sort | awk '
function fault(place, cause) {
	print place ": " cause >"/dev/stderr"
	status = 1
}

# The innermost folder or file of the map that holds this path.
function layer_of(path) {
	while (!(path in layers) && sub(/\/[^\/]*$/, "", path))
		;
	return path in layers ? path : ""
}

function exists(path,    line, found) {
	found = (getline line <path) >= 0
	close(path)
	return found
}

function read_map(    line, words, count, i, from) {
	while ((getline line <map) > 0 && (line != "```" || !from)) {
		if (line !~ /^(lib|gen)[^ ]* /)
			continue
		sub(/#.*/, "", line)
		count = split(line, words, /[ ,]+/)
		from = words[1]
		layers[from] = 1
		for (i = 2; i <= count; i++) {
			if (words[i] == "*")
				freestanding[from] = 1
			else if (words[i] ~ /\.h$/ && words[i] !~ /\//)
				owner[words[i]] = from
			else if (words[i] ~ /^(lib|gen)/)
				unused[from, words[i]] = allowed[from, words[i]] = 1
		}
	}
}

function check(file, number, line,    name, path, from, to) {
	name = line
	sub(/^[^"<]*["<]/, "", name)
	sub(/[">].*/, "", name)
	path = file
	sub(/[^\/]*$/, "", path)
	path = path name
	while (sub(/[^\/.]+\/\.\.\//, "", path))
		;
	from = layer_of(file)
	if (name in owner) {
		to = owner[name]
	} else if (line ~ /"/ && (path == file || exists(path))) {
		to = layer_of(path)
	} else {
		if (from in freestanding && file != "lib/core/port.h")
			fault(file ":" number, from " is freestanding, and may not include " name)
		return
	}
	delete unused[from, to]
	if (to != from && !((from, to) in allowed))
		fault(file ":" number, from " may not include " to " (" name "); see " map)
}

BEGIN {
	map = "docs/internals/design.md"
	read_map()
}

{
	if (!layer_of($0))
		fault($0, "its folder is not on the map of " map)
	for (number = 1; layer_of($0) && (getline line <$0) > 0; number++)
		if (line ~ /^#[ \t]*include/)
			check($0, number, line)
	close($0)
}

END {
	for (arrow in unused) {
		split(arrow, ends, SUBSEP)
		fault(map, ends[1] " includes nothing of " ends[2])
	}
	exit status
}'
