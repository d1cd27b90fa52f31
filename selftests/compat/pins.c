// SPDX-License-Identifier: MIT
/* The values and layouts of pins.h, which compiled programs depend on. */
#include <pmutab_bare.h>
#include <pmutab_count.h>
#include <pmutab_encode.h>
#include <pmutab_linux.h>
#include <pmutab_meter.h>
#include <pmutab_metric.h>

#include "../harness.h"

struct pin {
	const char *name;
	int64_t actual;
	int64_t with_64_bits, with_32_bits; /* in a pointer */
	bool is_layout;
};

#define VALUE(name, value) { #name, name, value, value, false },
#define TEXT(name, text)
#define SIZE(tag, wide, narrow) \
	{ "the size of " #tag, sizeof(struct tag), wide, narrow, true },
#define OFFSET(tag, member, wide, narrow) \
	{ #tag "." #member, offsetof(struct tag, member), wide, narrow, true },

static const struct pin pins[] = {
#include "pins.h"
};

static void check_pins(bool layouts)
{
	for (const struct pin *pin = pins; pin < pins + ARRAY_SIZE(pins);
	     pin++) {
		if (pin->is_layout != layouts)
			continue;
		test_context("%s", pin->name);
		EXPECT_EQ(sizeof(void *) == 8 ? pin->with_64_bits
					      : pin->with_32_bits,
			  pin->actual);
	}
}

TEST(no_constant_has_changed)
{
	check_pins(false);
#undef VALUE
#undef TEXT
#undef SIZE
#undef OFFSET
#define VALUE(name, value)
#define TEXT(name, text) EXPECT_STREQ(text, name);
#define SIZE(tag, wide, narrow)
#define OFFSET(tag, member, wide, narrow)
#include "pins.h"
}

TEST(no_struct_has_changed_its_size_or_moved_a_public_member)
{
	struct aligned {
		char first;
		uint64_t word;
	};

	if (offsetof(struct aligned, word) != 8)
		SKIP("the pins are for ABIs that align 64-bit words");
	check_pins(true);
}

TEST_MAIN(no_constant_has_changed,
	  no_struct_has_changed_its_size_or_moved_a_public_member)
