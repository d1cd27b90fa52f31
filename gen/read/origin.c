// SPDX-License-Identifier: MIT
/* Where a tree came from, for the comment that opens generated C. */
#include "read.h"

#define ORIGIN_UNKNOWN \
	"a tree in perf's layout; if it is from Linux, it is under GPL-2.0"

/* Nothing that could end a comment, open one, splice a line or be a trigraph. */
static const char *origin_fault(const char *line)
{
	const char *fault = name_fault(line);

	return fault || !strpbrk(line, "*\\?") ? fault
					       : "has one of *, \\ and ?";
}

void origin_add_tree(struct model *model, const char *root)
{
	char *path = checkout_path(root, "ORIGIN");
	struct source source;

	if (checkout_lacks(path)) {
		atom_add_text(&model->origins, ORIGIN_UNKNOWN);
	} else if (source_read(&source, path)) {
		char *line = source.text + strspn(source.text, " \t\r\n");
		const char *fault;

		line[strcspn(line, "\r\n")] = 0;
		fault = origin_fault(line);
		if (fault)
			diag_error(PLACE_OF(path), "the first line %s", fault);
		atom_add_text(&model->origins, line);
		source_free(&source);
	}
	free(path);
}
