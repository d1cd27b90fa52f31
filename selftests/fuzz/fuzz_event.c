// SPDX-License-Identifier: MIT
/* Any text as a list of events. What it encodes to must decode and come back. */
#include "../../lib/linux/linux.h"

#include <pmutab_linux.h>

#define ROOM 8

/* seeds/event.sh makes the image and the stand-in sysfs. */
static struct pmutab_machine machines[2];

static void open_machines(void)
{
	static char buf[PMUTAB_MACHINE_SIZE];
	static struct pmutab_image image;
	struct pmutab_table solo, duo;

	if (pmutab_image_open_file(&image, "toy.img", NULL) ||
	    pmutab_table_find(&image.pt, "x86/solo", &solo) ||
	    pmutab_table_find(&image.pt, "x86/duo", &duo) ||
	    pmutab_machine_open(&machines[0], &image.pt, "sys", &solo, NULL) ||
	    pmutab_machine_init(&machines[1], &duo, buf, sizeof(buf), NULL))
		abort();
}

static void check_way_back(const struct pmutab_machine *machine,
			   const struct pmutab_encoding *enc)
{
	struct pmutab_code code = { .pmu = enc->pmu->name };
	struct pmutab_decoding found[ROOM];
	struct pmutab_encoding again;
	char text[1024];
	int count;

	memcpy(code.config, enc->config, sizeof(code.config));
	count = pmutab_decode(machine, &code, found, ROOM, NULL);
	for (int i = 0; i < count && i < ROOM; i++) {
		snprintf(text, sizeof(text), "%s/%s%s%s/", code.pmu,
			 found[i].name,
			 *found[i].name && *found[i].terms ? "," : "",
			 found[i].terms);
		if (pmutab_encode(machine, text, &again, 1, NULL) != 1)
			abort();
		for (int word = 0; word < PMUTAB_CONFIG_WORDS; word++)
			if ((again.config[word] | found[i].stray[word]) !=
			    code.config[word])
				abort();
	}
}

static bool is_within(struct pmutab_span span, const char *text)
{
	return span.at + span.length <= strlen(text);
}

static void check_events(const struct pmutab_machine *machine, const char *text)
{
	struct pmutab_encoding out[ROOM];
	struct pmutab_diag diag;
	int count = pmutab_encode(machine, text, out, ROOM, &diag);

	if (!count || count != pmutab_encode(machine, text, NULL, 0, NULL) ||
	    (count < 0 && (!*diag.message || !is_within(diag.where, text))))
		abort();
	for (int i = 0; i < count && i < ROOM; i++) {
		const struct pmutab_encoding *enc = &out[i];

		if (!is_within(enc->text, text) ||
		    !is_within(enc->name, text) || enc->leader > (uint32_t)i ||
		    enc->precise > 3 ||
		    out[enc->leader].leader != enc->leader ||
		    out[enc->leader].group != enc->group)
			abort();
	}
	if (count > 0)
		check_way_back(machine, out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = calloc(size + 1, 1);

	if (!machines[0].pt)
		open_machines();
	memcpy(text, data, size);
	check_events(&machines[0], text);
	check_events(&machines[1], text);
	free(text);
	return 0;
}
