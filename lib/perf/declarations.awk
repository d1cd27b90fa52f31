# SPDX-License-Identifier: MIT
# Print what a C header declares, as interface.txt spells it. Comments, layout,
# order and the names of arguments play no part.

function last_word(text) {
	sub(/[^A-Za-z0-9_]*$/, "", text)
	sub(/.*[^A-Za-z0-9_]/, "", text)
	return text
}

# "int f(a, b)" and "typedef int (*f)(a, b)" are both "f/2".
function print_function(text,    arguments) {
	arguments = text
	sub(/.*\(/, "", arguments)
	sub(/\([^(]*$/, "", text)
	if (arguments ~ /^ *void *\)/)
		print last_word(text) "/0"
	else
		print last_word(text) "/" 1 + gsub(/,/, "", arguments)
}

!/^[ \t]*#/ {
	sub(/\/\/.*/, "")
	gsub(/[\t\r]/, " ")
	rest = rest " " $0
}

END {
	while ((start = index(rest, "/*")) > 0) {
		code = code substr(rest, 1, start - 1)
		rest = substr(rest, start + 2)
		rest = substr(rest, index(rest, "*/") + 2)
	}
	count = split(code rest, statements, ";")
	for (i = 1; i <= count; i++) {
		text = statements[i]
		if (match(text, /struct +[A-Za-z0-9_]+ *[{]/))
			within = last_word(substr(text, RSTART, RLENGTH))
		if (text ~ /[}]/)
			within = ""
		else if (within != "")
			print within "." last_word(text)
		else if (text ~ /\(/)
			print_function(text)
	}
}
