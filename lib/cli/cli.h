/* SPDX-License-Identifier: MIT */
/*
 * The frame that every command of pmutab is written on.
 *
 * A command is one file, cmd_NAME.c, that defines NAME_command and is listed
 * in main.c. The frame parses the command line against its option table,
 * answers --help, calls run(), and fails the command if standard output could
 * not be written.
 *
 * A function here that returns an enum cli_status has already told the user
 * why when that is not CLI_OK, so its caller only passes the status on.
 */
#ifndef PMUTAB_CLI_H
#define PMUTAB_CLI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include <pmutab.h>

#ifdef __GNUC__
#define CLI_PRINTF(fmt, first) __attribute__((format(printf, fmt, first)))
#else
#define CLI_PRINTF(fmt, first)
#endif

#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#endif

/* The PMU of the records that name none. */
#define CLI_ANY_CORE "default_core"

/* The exit statuses. */
enum cli_status {
	CLI_OK = 0,
	CLI_FAILED = 1, /* the work failed */
	CLI_USAGE = 2, /* a wrong call */
};

/*
 * One option; a table of them ends with { 0 }. Options may precede the
 * command, so a name takes a value either in every command or in none.
 */
struct cli_option {
	const char *name; /* "counts" for --counts */
	char letter; /* 'e' for -e, or 0 */
	const char *value; /* "FILE", or NULL for an option without a value */
	const char *help; /* lower case, no full stop; wrapped for you */
};

/* What may stand after a command, besides options. */
enum cli_operands {
	CLI_OPERANDS_NONE,
	CLI_OPERANDS_ONE,
	CLI_OPERANDS_ONE_OR_TWO,
	CLI_OPERANDS_SOME, /* one or more */
	CLI_OPERANDS_ANY,
	CLI_OPERANDS_PROGRAM, /* one or more, and the first ends the options */
};

struct cli;
struct pmutab_machine;

struct command {
	const char *name;
	const char *synopsis; /* what follows the name: "[--tsv] EVENT..." */
	const char *summary; /* one line for pmutab --help */
	const char *help; /* for pmutab NAME --help; printed as it is */
	const struct cli_option *options; /* or NULL */
	enum cli_operands operands;
	int (*run)(struct cli *cli); /* returns the exit status */
};

extern const struct command tables_command;
extern const struct command list_command;
extern const struct command show_command;
extern const struct command encode_command;
extern const struct command decode_command;
extern const struct command eval_command;
extern const struct command stat_command;
extern const struct command dump_command;
extern const struct command size_command;
extern const struct command verify_command;

/* One call of the command. */
struct cli {
	const struct command *command;
	int argc; /* the operands */
	char **argv; /* ends with NULL */

	/* The global options, each NULL when it was not given. */
	const char *image_path;
	const char *table_name;
	const char *cpuid;
	const char *arch;
	const char *sysfs;

	/* The bytes of the image, once cli_image() has succeeded. */
	const void *image;
	size_t image_size;

	/* private: */
	struct cli_use *uses;
	size_t nr_uses;
	struct cli_state *state;
};

/* options.c: the command's own options, by their long names. */
bool cli_flag(const struct cli *cli, const char *name);
/* The value given last, or NULL. */
const char *cli_value(const struct cli *cli, const char *name);
/* The values of a repeated option from 0, and NULL after the last. */
const char *cli_value_at(const struct cli *cli, const char *name, size_t index);
/* All of them, in an array for free(). */
const char **cli_values(const struct cli *cli, const char *name, size_t *count);

/* target.c: the image, the table and the machine stay open until run() returns. */
int cli_image(struct cli *cli, struct pmutab **pt);
/* What messages call the image. */
const char *cli_image_name(const struct cli *cli);
/* The table of --table, else of --cpuid, else of the host's CPU. */
int cli_table(struct cli *cli, struct pmutab_table *table);
/*
 * The same, but a host that has no table gets the common one, with no
 * message: software events and the kernel's names need no more.
 */
int cli_table_or_common(struct cli *cli, struct pmutab_table *table);
/* If the CPU got the common table or a fallback, say so and give the cure. */
void cli_explain_missing_table(struct cli *cli);
/* Set *@tables, for free(), to the one chosen, or else to all of --arch. */
int cli_tables(struct cli *cli, struct pmutab_table **tables, size_t *count);
/* The PMUs: those of sysfs if cli_uses_sysfs(), or else the table's own. */
int cli_machine(struct cli *cli, const struct pmutab_machine **machine);
/* --cpuid, or the host's id when the table is the host's; otherwise NULL. */
const char *cli_cpuid(struct cli *cli);
/* Whether sysfs describes the table's machine: the host's, or --sysfs. */
bool cli_uses_sysfs(const struct cli *cli);

/*
 * message.c: one line on standard error, behind "pmutab: ". The format has no
 * newline, and control characters in the arguments are made harmless.
 */
int cli_error(const char *fmt, ...) CLI_PRINTF(1, 2); /* gives CLI_FAILED */
/* Adds ": " and what the enum pmutab_error means, or errno for ESYSTEM. */
int cli_fail(int err, const char *fmt, ...) CLI_PRINTF(2, 3);
/* Also points to the command's --help, and gives CLI_USAGE. */
int cli_usage(const struct cli *cli, const char *fmt, ...) CLI_PRINTF(2, 3);
void cli_warn(const char *fmt, ...) CLI_PRINTF(1, 2);
void cli_note(const char *fmt, ...) CLI_PRINTF(1, 2);
/* After an error: repeat @text, with a caret below the byte at @offset. */
void cli_point_at(const char *text, size_t offset);

/* memory.c: these end the process with CLI_FAILED when memory runs out. */
void *cli_alloc(size_t count, size_t size); /* zeroed */
void *cli_resize(void *array, size_t count, size_t size);
/* Make room for element @count of an array that only this call has sized. */
void *cli_grow(void *array, size_t count, size_t size);
char *cli_strdup(const char *text);
char *cli_format(const char *fmt, ...) CLI_PRINTF(1, 2);
char *cli_lower(const char *text); /* a copy in lower case */
/* Add @item to *@list, which starts as NULL, with @between before all but one. */
void cli_append(char **list, const char *between, const char *item);
/* A stream into memory. *@text, for free(), is set once it is closed. */
FILE *cli_memory_open(char **text, size_t *size);
void cli_memory_close(FILE *stream);
/* Set *@text to a copy of a field, for free(); to NULL on failure. */
int cli_field(const struct pmutab_record *rec, enum pmutab_field field,
	      char **text);

/* suggest.c: the known names that are nearest to one that is not. */
#define CLI_SUGGESTIONS 3

struct cli_suggest {
	const char *wanted;
	size_t count;
	unsigned int distance[CLI_SUGGESTIONS];
	char name[CLI_SUGGESTIONS][PMUTAB_NAME_MAX + 1];
};

void cli_suggest_start(struct cli_suggest *s, const char *wanted);
void cli_suggest_add(struct cli_suggest *s, const char *name);
/* Offer the names of a table and of the common one; groups in use too. */
void cli_suggest_records(struct cli_suggest *s,
			 const struct pmutab_table *table,
			 enum pmutab_kind kind);
/* After an error: "did you mean ...?", or nothing when no name is near. */
void cli_suggest_print(const struct cli_suggest *s);
/* How many tables have a record of this name, and the first of them. */
size_t cli_tables_with(struct pmutab *pt, const char *name, const char **first);

/*
 * text.c: text for people. Control characters and bytes that are not UTF-8
 * are written as \xNN, so that no table can send a terminal commands.
 */
void cli_put_text(FILE *out, const char *text);
/* The columns that cli_put_text() takes for @text. */
size_t cli_text_width(const char *text);
/* The text, and then spaces up to @width columns. */
void cli_put_padded(FILE *out, const char *text, size_t width);
/*
 * Fill lines with the words of @text, from @column of the current line and
 * from @indent of later ones. Returns the column reached; ends no last line.
 */
size_t cli_put_wrapped(FILE *out, const char *text, size_t column,
		       size_t indent);
/* The width of the terminal, or 80 when @out is not one. */
size_t cli_columns(FILE *out);

static inline const char *cli_plural(size_t count)
{
	return count == 1 ? "" : "s";
}

enum cli_style {
	CLI_PLAIN,
	CLI_BOLD,
	CLI_DIM,
	CLI_ALERT,
};

/* Does nothing unless @out is a terminal and NO_COLOR is unset. */
void cli_set_style(FILE *out, enum cli_style style);

/* data.c: text for programs. */

/* One cell, with \\, \t, \n and \r, and \xNN for other control characters. */
void cli_put_tsv(FILE *out, const char *text);

/*
 * A writer of indented JSON: start with { .out = stdout }. @key is NULL in an
 * array and at the top. Closing the outermost value ends the line.
 */
struct cli_json {
	FILE *out;
	unsigned int depth;
	bool has_members;
};

void cli_json_open(struct cli_json *json, const char *key, char bracket);
void cli_json_close(struct cli_json *json, char bracket);
/* A NULL @text is null. */
void cli_json_string(struct cli_json *json, const char *key, const char *text);
/* NaN and the infinities are null. */
void cli_json_number(struct cli_json *json, const char *key, double value);
void cli_json_integer(struct cli_json *json, const char *key, uint64_t value);
void cli_json_bool(struct cli_json *json, const char *key, bool value);

/* One "  Label:  text" entry of "pmutab show"; nothing for an empty text. */
void cli_show_line(const char *label, const char *text);

/*
 * The part of "pmutab show METRIC" that follows the record's own fields: the
 * metrics beneath it and the perf command that collects its events.
 */
int cli_show_metric(struct cli *cli, const struct pmutab_table *table,
		    const struct pmutab_record *metric);

#endif /* PMUTAB_CLI_H */
