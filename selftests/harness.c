// SPDX-License-Identifier: MIT
/* Run tests, compare values and print KTAP, all without libc. */
#include <stdarg.h>

#include "harness.h"

/* A check in a loop can fail a million times, and the first few say it all. */
#define FAILURES_SHOWN 20

struct line {
	char text[400];
	size_t size;
};

static struct line context;
static unsigned int failures;
static const char *skip_reason;

static void line_put(struct line *line, char c)
{
	if (line->size + 2 < sizeof(line->text))
		line->text[line->size++] = c;
	line->text[line->size] = '\0';
}

/* A newline in a value must not begin what looks like a result. */
static void line_put_text(struct line *line, const char *text, size_t most)
{
	for (text = text ? text : "(null)"; most && *text; text++, most--) {
		if (*text == '\n') {
			line_put(line, '\\');
			line_put(line, 'n');
		} else {
			line_put(line, *text);
		}
	}
}

static void line_put_number(struct line *line, uint64_t value,
			    unsigned int base, unsigned int width, char pad)
{
	char digits[20];
	unsigned int count = 0;

	do {
		digits[count++] = "0123456789abcdef"[value % base];
		value /= base;
	} while (value);
	for (; width > count; width--)
		line_put(line, pad);
	while (count)
		line_put(line, digits[--count]);
}

/* Print the conversion after a '%', and return where it ends. */
static const char *line_convert(struct line *line, const char *spec,
				va_list *args)
{
	char pad = *spec == '0' ? '0' : ' ';
	size_t most = SIZE_MAX;
	size_t size = sizeof(int);
	unsigned int width = 0;
	int64_t value;

	for (; ascii_is_digit(*spec); spec++)
		width = width * 10 + (unsigned int)(*spec - '0');
	if (spec[0] == '.' && spec[1] == '*') {
		most = (size_t)va_arg(*args, int);
		spec += 2;
	}
	for (; *spec == 'l' || *spec == 'z'; spec++)
		size = spec[-1] == 'l' ? sizeof(long long) : sizeof(long);

	switch (*spec) {
	case 's':
		line_put_text(line, va_arg(*args, const char *), most);
		break;
	case 'c':
		line_put(line, (char)va_arg(*args, int));
		break;
	case 'd':
		value = size > sizeof(int) ? va_arg(*args, long long)
					   : va_arg(*args, int);
		if (value < 0)
			line_put(line, '-');
		line_put_number(line,
				value < 0 ? -(uint64_t)value : (uint64_t)value,
				10, width, pad);
		break;
	case 'u':
	case 'x':
		line_put_number(line,
				size > sizeof(int)
					? va_arg(*args, unsigned long long)
					: va_arg(*args, unsigned int),
				*spec == 'x' ? 16 : 10, width, pad);
		break;
	case '%':
		line_put(line, '%');
		break;
	default:
		/* The arguments that follow can no longer be found. */
		line_put_text(line, "(cannot format the rest)", SIZE_MAX);
		return "";
	}
	return spec + 1;
}

static void line_format(struct line *line, const char *format, va_list *args)
{
	while (*format) {
		if (*format == '%')
			format = line_convert(line, format + 1, args);
		else
			line_put_text(line, format++, 1);
	}
}

static port_printf(2, 3) void line_add(struct line *line, const char *format,
				       ...)
{
	va_list args;

	va_start(args, format);
	line_format(line, format, &args);
	va_end(args);
}

static void line_print(struct line *line)
{
	line->text[line->size] = '\n';
	line->text[line->size + 1] = '\0';
	test_write(line->text);
	line->size = 0;
}

void test_log(const char *format, ...)
{
	struct line line = { "# ", 2 };
	va_list args;

	va_start(args, format);
	line_format(&line, format, &args);
	va_end(args);
	line_print(&line);
}

void test_context(const char *format, ...)
{
	va_list args;

	context.size = 0;
	va_start(args, format);
	line_format(&context, format, &args);
	va_end(args);
}

void test_fail(const char *file, int line_number, const char *format, ...)
{
	struct line line = { "# ", 2 };
	va_list args;

	if (++failures > FAILURES_SHOWN)
		return;
	line_add(&line, "%s:%d: ", file, line_number);
	if (context.size)
		line_add(&line, "%s: ", context.text);
	va_start(args, format);
	line_format(&line, format, &args);
	va_end(args);
	line_print(&line);
}

bool test_failed(void)
{
	return failures != 0;
}

void test_skip(const char *reason)
{
	skip_reason = reason;
}

/* The high half of a linear congruential generator, with Knuth's constants. */
uint32_t test_random(uint64_t *state)
{
	*state = *state * 6364136223846793005ULL + 1442695040888963407ULL;
	return (uint32_t)(*state >> 32);
}

bool test_compare(const char *file, int line, const char *a_text,
		  const char *b_text, enum test_relation relation, int64_t a,
		  int64_t b)
{
	static const char sign[][3] = { "==", "!=", "<", "<=", ">", ">=" };
	const bool holds[] = { a == b, a != b, a < b, a <= b, b < a, b <= a };

	if (!holds[relation])
		test_fail(file, line, "expected %s (%lld) %s %s (%lld)", a_text,
			  (long long)a, sign[relation], b_text, (long long)b);
	return holds[relation];
}

bool test_strings(const char *file, int line, const char *a, const char *b)
{
	if (a && b ? ascii_equal(a, b) : a == b)
		return true;
	test_fail(file, line, "expected \"%.*s\" == \"%.*s\"", 150, a, 150, b);
	return false;
}

bool test_contains(const char *file, int line, const char *text,
		   const char *part)
{
	size_t size = ascii_length(part);

	for (size_t end = text ? ascii_length(text) + 1 : 0; end > size; end--)
		if (!memcmp(text + end - 1 - size, part, size))
			return true;
	test_fail(file, line, "expected \"%s\" in \"%s\"", part, text);
	return false;
}

bool test_bytes(const char *file, int line, const void *a, const void *b,
		size_t size)
{
	const uint8_t *left = a, *right = b;

	for (size_t at = 0; at < size; at++) {
		if (left[at] == right[at])
			continue;
		test_fail(file, line, "byte %zu of %zu: 0x%02x != 0x%02x", at,
			  size, left[at], right[at]);
		return false;
	}
	return true;
}

int test_main(const struct test_case *const *tests, size_t count)
{
	struct line line = { "", 0 };
	size_t failed = 0, skipped = 0;

	test_write("KTAP version 1\n");
	line_add(&line, "1..%zu", count);
	line_print(&line);

	for (size_t i = 0; i < count; i++) {
		context.size = 0;
		failures = 0;
		skip_reason = NULL;
		tests[i]->run();

		if (failures > FAILURES_SHOWN)
			test_log("and %u more", failures - FAILURES_SHOWN);
		line_add(&line, "%s %zu %s", failures ? "not ok" : "ok", i + 1,
			 tests[i]->name);
		if (failures) {
			failed++;
		} else if (skip_reason) {
			line_add(&line, " # SKIP %s", skip_reason);
			skipped++;
		}
		line_print(&line);
	}
	if (failed)
		return 1;
	return skipped == count ? 4 : 0;
}
