// SPDX-License-Identifier: MIT
/* A user's firmware: print the events of the table riscv/mine. */
#include <pmutab.h>
#include <pmutab_builtin.h>

/* The board's console. */
void test_write(const char *text);

int main(void)
{
	static char buffer[PMUTAB_BUILTIN_AMPLE_BUFFER];
	char name[PMUTAB_NAME_MAX + 1];
	struct pmutab_record rec;
	struct pmutab_table table;
	struct pmutab_iter it;
	struct pmutab pt;
	size_t size;
	const void *image = pmutab_builtin(&size);

	if (pmutab_open_fixed(&pt, image, size, buffer, sizeof(buffer)) ||
	    pmutab_table_find(&pt, "arm/cortex-m55", &table) ||
	    !pmutab_table_find(&pt, "arm/cortex-m85", &table) ||
	    pmutab_table_find(&pt, "riscv/mine", &table))
		return 1;
	pmutab_for_each(&it, &rec, &table, PMUTAB_EVENT, NULL) {
		pmutab_field_read(&rec, PMUTAB_FIELD_NAME, name, sizeof(name));
		test_write(name);
		test_write(";");
	}
	return 0;
}
