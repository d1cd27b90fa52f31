// SPDX-License-Identifier: MIT
/* A user's program, in C and in C++: print the encoding of TABLE's EVENT. */
#include <stdio.h>

#include <pmutab.h>

int main(int argc, char **argv)
{
	static char buffer[32768];
	struct pmutab_record rec;
	struct pmutab_table table;
	struct pmutab pt;
	char text[128];
	size_t size;
	const void *image = pmutab_builtin(&size);

	if (argc != 3 ||
	    pmutab_open_fixed(&pt, image, size, buffer, sizeof(buffer)) ||
	    pmutab_table_find(&pt, argv[1], &table) ||
	    pmutab_record_find(&table, PMUTAB_EVENT, NULL, argv[2], &rec) ||
	    pmutab_field_read(&rec, PMUTAB_FIELD_ENCODING, text, sizeof(text)) <
		    0)
		return 1;
	puts(text);
	pmutab_close(&pt);
	return 0;
}
