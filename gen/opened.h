/* SPDX-License-Identifier: MIT */
/* An image that the generator reads, through the public API alone. */
#ifndef GEN_OPENED_H
#define GEN_OPENED_H

#include "../lib/host/host.h"

/* It must not move while it is open. */
struct opened {
	struct pmutab pt;
	void *buffer;
	char *field;
	size_t field_size;
};

enum opened_mode {
	OPENED_SHARED, /* or fixed, where the compiler has no atomics */
	OPENED_FIXED,
};

/* Verify and open. Returns 0 or an error; close it in either case. */
int opened_open(struct opened *opened, const void *image, size_t size,
		enum opened_mode mode);
void opened_close(struct opened *opened);

/* Read a field into @opened->field. Returns its length, or an error. */
int opened_field(struct opened *opened, const struct pmutab_record *rec,
		 enum pmutab_field field);

#endif /* GEN_OPENED_H */
