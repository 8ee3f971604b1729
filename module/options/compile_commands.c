// SPDX-License-Identifier: GPL-2.0
/* -XX:CompileCommand: which methods are compiled, inlined and printed. */

#include <linux/kernel.h>

#include "options/flags.h"

#define OPTION		"-XX:CompileCommand="
#define SEPARATORS	", \t"

static const char * const command_names[] = {
	[KJVM_COMPILE_EXCLUDE] = "exclude",
	[KJVM_COMPILE_DONTINLINE] = "dontinline",
	[KJVM_COMPILE_INLINE] = "inline",
	[KJVM_COMPILE_PRINT] = "print",
	[KJVM_COMPILE_ONLY] = "compileonly",
	[KJVM_COMPILE_QUIET] = "quiet",
};

/* Takes the text up to the first of @ends, and skips the separators after it. */
static struct kjvm_name take(const char **text, const char *ends)
{
	struct kjvm_name word = { *text, strcspn(*text, ends) };

	*text += word.length;
	*text += strspn(*text, SEPARATORS);
	return word;
}

/* Divides @rule->class at its "::", or else at its last dot. Returns false if it has neither. */
static bool split_off_method(struct kjvm_compile_rule *rule)
{
	struct kjvm_name both = rule->class;

	for (u32 i = both.length; i--;) {
		bool colons = i && both.bytes[i] == ':' && both.bytes[i - 1] == ':';

		if (colons || both.bytes[i] == '.') {
			rule->class = kjvm_name_slice(both, 0, i - colons);
			rule->method = kjvm_name_slice(both, i + 1, both.length);
			return true;
		}
	}
	return false;
}

static bool has_inner_star(struct kjvm_name pattern)
{
	return pattern.length > 2 && memchr(pattern.bytes + 1, '*', pattern.length - 2);
}

static const char *parse_pattern(const char *text, struct kjvm_compile_rule *rule)
{
	rule->class = take(&text, SEPARATORS "(");
	if (!split_off_method(rule))
		rule->method = take(&text, SEPARATORS "(");
	rule->descriptor = *text == '(' ? take(&text, SEPARATORS) : KJVM_NAME("");
	if (!rule->class.length || !rule->method.length)
		return "name a method, as in java.lang.String::indexOf";
	if (has_inner_star(rule->class) || has_inner_star(rule->method) ||
	    memchr(rule->descriptor.bytes, '*', rule->descriptor.length))
		return "a * may only begin or end the name of a class or a method";
	rule->value = strcasecmp(text, "false");
	if (*text && rule->value && strcasecmp(text, "true"))
		return "only true or false may follow the method";
	return NULL;
}

bool kjvm_compile_rule_parse(const char *option, struct kjvm_compile_rule *rule)
{
	const char *text = option + str_has_prefix(option, OPTION);
	struct kjvm_name word;

	if (text == option)
		return false;
	word = take(&text, SEPARATORS);
	*rule = (struct kjvm_compile_rule){
		.mistake = "the commands are exclude, compileonly, dontinline, inline, print and quiet",
	};
	for (size_t i = 0; i < ARRAY_SIZE(command_names); i++) {
		if (word.length == strlen(command_names[i]) &&
		    !strncasecmp(word.bytes, command_names[i], word.length)) {
			rule->command = i;
			rule->name = command_names[i];
			rule->mistake = i == KJVM_COMPILE_QUIET ? NULL : parse_pattern(text, rule);
		}
	}
	return true;
}

/* Dots and slashes count as the same, since a pattern may have either between packages. */
static bool same_text(const char *a, const char *b, u32 length)
{
	for (u32 i = 0; i < length; i++)
		if ((a[i] == '.' ? '/' : a[i]) != (b[i] == '.' ? '/' : b[i]))
			return false;
	return true;
}

static bool name_matches(struct kjvm_name pattern, struct kjvm_name name)
{
	bool open_start = pattern.bytes[0] == '*';
	bool open_end = pattern.length > open_start && pattern.bytes[pattern.length - 1] == '*';
	u32 length = pattern.length - open_start - open_end, first, last;

	if (length > name.length)
		return false;
	first = open_end ? 0 : name.length - length;
	last = open_start ? name.length - length : 0;
	for (u32 at = first; at <= last; at++)
		if (same_text(pattern.bytes + open_start, name.bytes + at, length))
			return true;
	return false;
}

static bool rule_matches(const struct kjvm_compile_rule *rule, struct kjvm_name class,
			 struct kjvm_name method, struct kjvm_name descriptor)
{
	return name_matches(rule->method, method) && name_matches(rule->class, class) &&
	       rule->descriptor.length <= descriptor.length &&
	       same_text(rule->descriptor.bytes, descriptor.bytes, rule->descriptor.length);
}

bool kjvm_compile_command(const struct kjvm_options *options, enum kjvm_compile_command command,
			  struct kjvm_name class, struct kjvm_name method,
			  struct kjvm_name descriptor)
{
	bool holds[ARRAY_SIZE(command_names)] = {}, only_some = false;
	struct kjvm_compile_rule rule;
	const char *option;

	if (!options->compile_command)
		return false;
	kjvm_strings_for_each(option, &options->list) {
		if (!kjvm_compile_rule_parse(option, &rule) || rule.mistake ||
		    rule.command == KJVM_COMPILE_QUIET)
			continue;
		only_some |= rule.command == KJVM_COMPILE_ONLY;
		if (!rule_matches(&rule, class, method, descriptor))
			continue;
		/* Of rules that contradict each other, the last one decides. */
		if (rule.command == KJVM_COMPILE_INLINE ||
		    rule.command == KJVM_COMPILE_DONTINLINE) {
			holds[KJVM_COMPILE_INLINE] &= !rule.value;
			holds[KJVM_COMPILE_DONTINLINE] &= !rule.value;
		}
		holds[rule.command] = rule.value;
	}
	holds[KJVM_COMPILE_EXCLUDE] |= only_some && !holds[KJVM_COMPILE_ONLY];
	return holds[command];
}
