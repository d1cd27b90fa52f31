// SPDX-License-Identifier: MIT
/* The life of a model, and its rule for names. */
#include "model.h"

void model_init(struct model *model)
{
	*model = (struct model){ 0 };
	atom_add_text(&model->strings, "");
}

void model_free(struct model *model)
{
	for (size_t i = 0; i < model->table_count; i++)
		free(model->tables[i].records);
	free(model->tables);
	free(model->mappings);
	atoms_free(&model->strings);
	atoms_free(&model->origins);
}

const char *name_fault(const char *name)
{
	size_t size = strlen(name);

	_Static_assert(PMUTAB_NAME_MAX == 255, "the message has the limit");
	if (!size)
		return "is empty";
	if (size > PMUTAB_NAME_MAX)
		return "is longer than the limit of 255 bytes";
	for (size_t i = 0; i < size; i++)
		if ((uint8_t)name[i] < ' ' || name[i] == 0x7f)
			return "has a control character";
	return utf8_span(name, size) < size ? "is not UTF-8" : NULL;
}
