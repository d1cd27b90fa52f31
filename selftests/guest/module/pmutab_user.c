// SPDX-License-Identifier: MIT
/*
 * A user of pmutab.ko. On loading, it looks up the event that the parameter
 * "event" names in this CPU's table, encodes it, and has the PMU driver count
 * it over a loop of 2,000,000 instructions. The other parameters show the
 * results.
 */
#include <linux/module.h>
#include <linux/perf_event.h>
#include <linux/slab.h>

#include <asm/cputype.h>

#include <pmutab_encode.h>

static char *event = "";
module_param(event, charp, 0444);

static char description[256];
module_param_string(description, description, sizeof(description), 0444);

static unsigned long long config, count;
module_param(config, ullong, 0444);
module_param(count, ullong, 0444);

static void *user_alloc(void *ctx, size_t size)
{
	return kmalloc(size, GFP_KERNEL);
}

static void user_free(void *ctx, void *ptr)
{
	kfree(ptr);
}

static int user_look_up(struct pmutab_encoding *enc, struct pmutab_diag *diag)
{
	static const struct pmutab_allocator heap = { user_alloc, user_free };
	static u8 pmus[PMUTAB_MACHINE_SIZE];
	static struct pmutab pt;
	struct pmutab_machine machine;
	struct pmutab_record record;
	struct pmutab_table table;
	char cpuid[PMUTAB_CPUID_MAX + 1];
	int err;

	snprintf(cpuid, sizeof(cpuid), "0x%016x", read_cpuid_id());
	err = pmutab_open_shared(&pt, pmutab_builtin_image, pmutab_builtin_size,
				 &heap);
	if (err)
		return err;
	err = pmutab_table_match(&pt, "arm64", cpuid, &table);
	if (!err)
		err = pmutab_machine_init(&machine, &table, pmus, sizeof(pmus),
					  diag);
	if (!err)
		err = pmutab_encode(&machine, event, enc, 1, diag);
	if (err >= 0)
		err = pmutab_record_find(&table, PMUTAB_EVENT, NULL, event,
					 &record);
	if (!err)
		err = pmutab_field_read(&record, PMUTAB_FIELD_DESC, description,
					sizeof(description));
	pmutab_close(&pt);
	return err;
}

static int user_count(const struct pmutab_encoding *enc)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		/* Only sysfs knows the PMU's own type. Any core PMU takes this. */
		.type = PERF_TYPE_RAW,
		.config = enc->config[0],
	};
	u64 turns = 1000000, before, enabled, running;
	struct perf_event *counter;

	counter = perf_event_create_kernel_counter(&attr, -1, current, NULL,
						   NULL);
	if (IS_ERR(counter))
		return PTR_ERR(counter);
	before = perf_event_read_value(counter, &enabled, &running);
	asm volatile("1: subs %0, %0, #1; b.ne 1b" : "+r"(turns) : : "cc");
	count = perf_event_read_value(counter, &enabled, &running) - before;
	return perf_event_release_kernel(counter);
}

static int __init user_init(void)
{
	static struct pmutab_diag diag;
	struct pmutab_encoding enc;
	int err = user_look_up(&enc, &diag);

	if (err < 0) {
		pr_info("pmutab_user: %s\n",
			diag.message[0] ? diag.message : pmutab_strerror(err));
		return -EINVAL;
	}
	config = enc.config[0];
	return user_count(&enc);
}
module_init(user_init);

/* Without this, the module could not be unloaded. */
static void __exit user_exit(void)
{
}
module_exit(user_exit);

MODULE_DESCRIPTION("A test of pmutab.ko");
MODULE_LICENSE("Dual MIT/GPL");
