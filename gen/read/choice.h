/* SPDX-License-Identifier: MIT */
/* Which tables --arch and --model choose. */
#ifndef GEN_CHOICE_H
#define GEN_CHOICE_H

#include "../diag.h"

/* The names that one option gave. Zeroed chooses all. */
struct choice_list {
	bool given;
	bool all;
	struct atoms wanted;
	struct atoms known; /* every name that it could have given */
};

struct choice {
	struct choice_list archs;
	struct choice_list models;
};

/* Add names with commas between them. Returns false if one is empty. */
bool choice_add(struct choice_list *list, const char *names);

/* Whether this is chosen. Asking makes its name a known one. */
bool choice_has_arch(struct choice *choice, const char *arch);
bool choice_has_table(struct choice *choice, const char *table);

/* Report each name that was given, and that no input had. */
void choice_check(const struct choice *choice);
void choice_free(struct choice *choice);

#endif /* GEN_CHOICE_H */
