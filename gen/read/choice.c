// SPDX-License-Identifier: MIT
/* Which tables --arch and --model choose. */
#include "choice.h"

static bool choice_is(const char *name, size_t size, const char *word)
{
	return size == strlen(word) && !memcmp(name, word, size);
}

bool choice_add(struct choice_list *list, const char *names)
{
	list->given = true;
	for (;; names++) {
		const char *name = names + strspn(names, " ");
		size_t size = strcspn(name, ",");

		names = name + size;
		/* The shell's completion leaves a slash after a folder. */
		while (size && strchr(" /", name[size - 1]))
			size--;
		if (!size)
			return false;
		if (choice_is(name, size, "all"))
			list->all = true;
		else if (!choice_is(name, size, "none"))
			atom_add(&list->wanted, name, size);
		if (!*names)
			return true;
	}
}

static bool choice_has(struct choice_list *list, const char *name, size_t size)
{
	if (!list->given)
		return true;
	atom_add(&list->known, name, size);
	return list->all || atom_find(&list->wanted, name, size) != ATOM_NONE;
}

static bool choice_always_stays(const char *arch, size_t size)
{
	return choice_is(arch, size, "common") || choice_is(arch, size, "test");
}

bool choice_has_arch(struct choice *choice, const char *arch)
{
	size_t size = strcspn(arch, "/");

	return choice_has(&choice->archs, arch, size) ||
	       choice_always_stays(arch, size);
}

bool choice_has_table(struct choice *choice, const char *table)
{
	size_t arch_size = strcspn(table, "/");
	const char *model = table + arch_size + 1, *end = model - 1;
	bool chosen = choice_always_stays(table, arch_size);

	if (!choice_has_arch(choice, table))
		return false;
	/* A model is any folder on the way, with or without "ARCH/". */
	while (*end) {
		end += 1 + strcspn(end + 1, "/");
		chosen |= choice_has(&choice->models, model,
				     (size_t)(end - model));
		chosen |= choice_has(&choice->models, table,
				     (size_t)(end - table));
	}
	return chosen;
}

/* "cortex-a53" is a long way from "arm/cortex-a53" when typos are counted. */
static void choice_offer(const struct choice_list *list, struct hint *hint)
{
	for (uint32_t id = 0; id < list->known.count; id++) {
		const char *known = atom_text(&list->known, id);
		const char *last = strrchr(known, '/');

		if (last && !ascii_fold_compare(last + 1, hint->unknown) &&
		    (!hint->nearest || hint->distance)) {
			hint->nearest = known;
			hint->distance = 0;
		}
		hint_offer(hint, known);
	}
}

static bool choice_check_list(const struct choice_list *list,
			      const char *option, const char *noun,
			      const char *scope)
{
	bool good = true;

	for (uint32_t id = 0; id < list->wanted.count; id++) {
		struct hint hint = { .unknown = atom_text(&list->wanted, id) };

		if (atom_find(&list->known, hint.unknown,
			      strlen(hint.unknown)) != ATOM_NONE)
			continue;
		choice_offer(list, &hint);
		diag_error(NULL, "%s: unknown %s \"%s\"%s%s", option, noun,
			   hint.unknown, scope, hint_text(&hint));
		good = false;
	}
	return good;
}

void choice_check(const struct choice *choice)
{
	const struct choice_list *archs = &choice->archs;
	bool some = archs->given && !archs->all;
	bool none = some && !archs->wanted.count;

	/* The models of an architecture that was not read are not known. */
	if (choice_check_list(archs, "--arch", "architecture", "") && !none)
		choice_check_list(&choice->models, "--model", "model",
				  some ? " in the architectures of --arch"
				       : "");
}

void choice_free(struct choice *choice)
{
	atoms_free(&choice->archs.wanted);
	atoms_free(&choice->archs.known);
	atoms_free(&choice->models.wanted);
	atoms_free(&choice->models.known);
}
