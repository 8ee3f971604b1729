/* SPDX-License-Identifier: GPL-2.0 */
/* The tables behind options/options.h, for the files that parse options and that describe them. */
#ifndef KJVM_OPTIONS_FLAGS_H
#define KJVM_OPTIONS_FLAGS_H

#include "options/options.h"
#include "uapi/kjvm.h"

#define KJVM_COLLECTOR_CHOICES								\
	"choose -XX:+UseSerialGC, -XX:+UseParNewGC, "					\
	"-XX:+UseParallelGC [-XX:-UseParallelOldGC], "					\
	"-XX:+UseConcMarkSweepGC [-XX:-UseParNewGC] or -XX:+UseG1GC"

enum kjvm_flag_kind {
	KJVM_FLAG_KIND_BOOL,
	KJVM_FLAG_KIND_COUNT,
	KJVM_FLAG_KIND_SIZE,
	KJVM_FLAG_KIND_KILOBYTES,
	KJVM_FLAG_KIND_TEXT,
};

/* A row of KJVM_FLAGS(). @offset is that of its field. */
struct kjvm_flag_row {
	const char *name, *help;
	enum kjvm_flag_kind kind;
	u32 offset;
	u64 initial, least, most;
};

extern const struct kjvm_flag_row kjvm_flags[KJVM_NR_FLAGS];

/*
 * Another spelling of a flag. For a BOOL, @spelling is the whole option, which turns the flag on.
 * For other kinds, it is the text before the value. One spelling may have several rows.
 */
struct kjvm_flag_alias {
	const char *spelling;
	enum kjvm_flag flag;
	bool off;		/* it turns a BOOL off */
};

extern const struct kjvm_flag_alias kjvm_flag_aliases[];	/* ends with a zeroed row */

enum kjvm_foreign_verdict {
	KJVM_FOREIGN_HOLDS,	/* it asks for what kjvm does anyway */
	KJVM_FOREIGN_IGNORED,	/* harmless, but without effect: a warning */
	KJVM_FOREIGN_REFUSED,
};

/*
 * A HotSpot option that kjvm recognises but has no flag for. A final '*' in @pattern matches any
 * text.
 */
struct kjvm_foreign_option {
	const char *pattern;
	enum kjvm_foreign_verdict verdict;
	const char *reason;
};

extern const struct kjvm_foreign_option kjvm_foreign_options[];	/* ends with a zeroed row */

bool kjvm_foreign_option_matches(const struct kjvm_foreign_option *row, const char *option);

u64 kjvm_flag_get(const struct kjvm_options *options, enum kjvm_flag flag);
void kjvm_flag_set(struct kjvm_options *options, enum kjvm_flag flag, u64 value);

static inline enum kjvm_mode kjvm_options_mode(const struct kjvm_options *options)
{
	if (!options->use_compiler)
		return KJVM_MODE_INTERPRETED;
	return options->compile_all ? KJVM_MODE_COMPILED : KJVM_MODE_MIXED;
}

/* A number as one would type it, such as "64m". Passed by value, for use in a printf(). */
struct kjvm_amount {
	char text[24];
};

struct kjvm_amount kjvm_amount_of(enum kjvm_flag_kind kind, u64 value);

/*
 * Parses one of the options in script_options.c. Returns 0, -EINVAL, or 1 if @option is not one of
 * them.
 */
int kjvm_script_option_parse(struct kjvm_options *options, const char *option,
			     struct kjvm_error *error);

/*
 * One -XX:CompileCommand. @class and @method may begin or end with a '*', and @descriptor is the
 * start of the method's. If @mistake is not NULL, it says why the rule is ignored.
 */
struct kjvm_compile_rule {
	enum kjvm_compile_command command;
	const char *name, *mistake;
	struct kjvm_name class, method, descriptor;
	bool value;
};

/* Whether @option, one of the options' @list, is such a rule; if so, which. */
bool kjvm_compile_rule_parse(const char *option, struct kjvm_compile_rule *rule);

/*
 * These return HotSpot's name for a flag's type, and the flag's value as HotSpot prints it. The
 * value's text may be stored in @digits.
 */
const char *kjvm_flag_type(enum kjvm_flag flag);
const char *kjvm_flag_text(const struct kjvm_options *options, enum kjvm_flag flag,
			   struct kjvm_amount *digits);

/* Refuses @option as unknown, with the nearest spelling that is known. Returns -EINVAL. */
int kjvm_option_unknown(const char *option, struct kjvm_error *error);

/*
 * The first half of kjvm_options_parse(). It checks each option by itself, but not whether they
 * agree.
 */
int kjvm_options_read(struct kjvm_options *options, const struct kjvm_strings *list,
		      struct kjvm_error *error);

#endif
