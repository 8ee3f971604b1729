// SPDX-License-Identifier: GPL-2.0
/* Text about options: the help, their values, and suggestions for misspelt ones. */

#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/sched.h>

#include "options/flags.h"
#include "uapi/kjvm.h"

/* No option's name is longer, so a longer word gets no suggestion. */
#define LONGEST_WORD 48

/* How many letters must be added, dropped or changed, whatever their case. */
static u32 edit_distance(struct kjvm_name typed, const char *known)
{
	u8 row[LONGEST_WORD + 1];

	if (typed.length > LONGEST_WORD)
		return U32_MAX;
	for (u32 i = 0; i <= typed.length; i++)
		row[i] = i;
	for (; *known; known++) {
		u32 diagonal = row[0]++;

		for (u32 i = 1; i <= typed.length; i++) {
			u32 changed = diagonal + (tolower(typed.bytes[i - 1]) != tolower(*known));

			diagonal = row[i];
			row[i] = min3(changed, diagonal + 1, row[i - 1] + 1U);
		}
	}
	return row[typed.length];
}

struct suggestion {
	struct kjvm_name typed;
	u32 distance;		/* a better suggestion must be closer than this */
	const char *before, *word, *after;
};

static void consider(struct suggestion *best, const char *before, const char *word,
		     const char *after)
{
	u32 distance = edit_distance(best->typed, word);

	if (distance < best->distance)
		*best = (struct suggestion){ best->typed, distance, before, word, after };
}

int kjvm_option_unknown(const char *option, struct kjvm_error *error)
{
	static const char * const others[] = {
		KJVM_ADD_MODULES, KJVM_ALLOW, KJVM_VM_NAME, KJVM_CPU_LIMIT,
		"--allow-read=", "--allow-write=", "-ea", "-da", "-esa", "-dsa",
	};
	const char *word = option + str_has_prefix(option, "-XX:");
	bool is_flag = word != option, off = is_flag && *word == '-';
	struct suggestion best = {};

	word += is_flag && (*word == '+' || off);
	best.typed = (struct kjvm_name){ word, strcspn(word, is_flag ? "=" : "=0123456789") };
	best.distance = best.typed.length / 3 + 1;
	for (const struct kjvm_flag_row *row = kjvm_flags; row < kjvm_flags + KJVM_NR_FLAGS; row++)
		if (row->kind == KJVM_FLAG_KIND_BOOL)
			consider(&best, off ? "-XX:-" : "-XX:+", row->name, "");
		else
			consider(&best, "-XX:", row->name, "=");
	for (const struct kjvm_flag_alias *alias = kjvm_flag_aliases; alias->spelling; alias++)
		consider(&best, "", alias->spelling, "");
	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		consider(&best, "", others[i], "");

	if (!best.word)
		return kjvm_fail(error, -EINVAL, "unknown option %.200s", option);
	return kjvm_fail(error, -EINVAL, "unknown option %.200s; did you mean %s%s%s?", option,
			 best.before, best.word, best.after);
}

const char *kjvm_flag_type(enum kjvm_flag flag)
{
	static const char * const types[] = {
		[KJVM_FLAG_KIND_BOOL] = "bool", [KJVM_FLAG_KIND_COUNT] = "uintx",
		[KJVM_FLAG_KIND_SIZE] = "size_t", [KJVM_FLAG_KIND_KILOBYTES] = "intx",
		[KJVM_FLAG_KIND_TEXT] = "ccstr",
	};

	return types[kjvm_flags[flag].kind];
}

const char *kjvm_flag_text(const struct kjvm_options *options, enum kjvm_flag flag,
			   struct kjvm_amount *digits)
{
	enum kjvm_flag_kind kind = kjvm_flags[flag].kind;
	u64 value = kjvm_flag_get(options, flag);

	if (kind == KJVM_FLAG_KIND_BOOL)
		return value ? "true" : "false";
	if (kind == KJVM_FLAG_KIND_TEXT)
		return kjvm_option_text(options, value);
	*digits = kjvm_amount_of(KJVM_FLAG_KIND_COUNT,
				 kind == KJVM_FLAG_KIND_KILOBYTES ? value >> 10 : value);
	return digits->text;
}

/* As with snprintf(), @length keeps counting after the @size bytes are full. */
struct text {
	char *bytes;
	size_t size, length;
};

__printf(2, 3) static void add(struct text *text, const char *format, ...)
{
	size_t used = min(text->length, text->size);
	va_list arguments;

	va_start(arguments, format);
	text->length += vsnprintf(text->bytes + used, text->size - used, format, arguments);
	va_end(arguments);
}

static void describe_flag(struct text *text, enum kjvm_flag flag)
{
	const struct kjvm_flag_row *row = &kjvm_flags[flag];
	bool is_bool = row->kind == KJVM_FLAG_KIND_BOOL;
	const char *value = is_bool ? "" : row->kind == KJVM_FLAG_KIND_COUNT ? "N" : "SIZE";

	add(text, "  ");
	for (const struct kjvm_flag_alias *alias = kjvm_flag_aliases; alias->spelling; alias++)
		if (alias->flag == flag)
			add(text, "%s%s, ", alias->spelling,
			    alias->off ? " (turns it off)" : value);
	if (is_bool) {
		add(text, "-XX:+%s\n        %s%s\n", row->name, row->help,
		    row->initial ? " (the default)" : "");
		return;
	}
	if (row->kind == KJVM_FLAG_KIND_TEXT) {
		add(text, "-XX:%s=TEXT\n        %s\n", row->name, row->help);
		return;
	}
	add(text, "-XX:%s=%s\n        %s (%s to %s", row->name, value, row->help,
	    kjvm_amount_of(row->kind, row->least).text, kjvm_amount_of(row->kind, row->most).text);
	if (row->initial)
		add(text, "; default %s", kjvm_amount_of(row->kind, row->initial).text);
	add(text, ")\n");
}

size_t kjvm_options_help(char *bytes, size_t size)
{
	struct text text = { bytes, size };

	for (enum kjvm_flag flag = 0; flag < KJVM_NR_FLAGS; flag++)
		describe_flag(&text, flag);
	add(&text, "  -ea[:PACKAGE...|:CLASS], -da[:PACKAGE...|:CLASS]\n");
	add(&text, "        enable or disable assertions\n");
	add(&text, "  -esa, -dsa\n        the same for the library's classes\n");
	add(&text, "  " KJVM_ADD_MODULES "MODULE[,MODULE...]\n");
	add(&text, "        modules that the class library must have; a VM gets all that it has\n");
	return text.length;
}
