// SPDX-License-Identifier: GPL-2.0
/* The options -ea, -da, -esa and -dsa: which classes run their assertions. */

#include <linux/kernel.h>

#include "options/options.h"

static const struct {
	const char *spelling;
	enum kjvm_assertion_scope scope;
	bool enable;
} switches[] = {
	{ "-ea",			KJVM_ASSERT_USER,	true },
	{ "-enableassertions",		KJVM_ASSERT_USER,	true },
	{ "-da",			KJVM_ASSERT_USER,	false },
	{ "-disableassertions",		KJVM_ASSERT_USER,	false },
	{ "-esa",			KJVM_ASSERT_SYSTEM,	true },
	{ "-enablesystemassertions",	KJVM_ASSERT_SYSTEM,	true },
	{ "-dsa",			KJVM_ASSERT_SYSTEM,	false },
	{ "-disablesystemassertions",	KJVM_ASSERT_SYSTEM,	false },
};

/*
 * Restricts @rule to the class or package @target, the text after the colon. An empty @target
 * leaves the rule unchanged.
 */
static void narrow(struct kjvm_assertion_rule *rule, const char *target)
{
	struct kjvm_name name = kjvm_name_of(target);
	bool is_package = name.length >= 3 && !strcmp(target + name.length - 3, "...");

	if (!name.length)
		return;
	rule->scope = is_package ? KJVM_ASSERT_PACKAGE : KJVM_ASSERT_CLASS;
	rule->name = kjvm_name_slice(name, 0, name.length - (is_package ? 3 : 0));
}

bool kjvm_assertion_rule_parse(const char *option, struct kjvm_assertion_rule *rule)
{
	for (size_t i = 0; i < ARRAY_SIZE(switches); i++) {
		const char *rest = option + str_has_prefix(option, switches[i].spelling);

		if (rest == option)
			continue;
		*rule = (struct kjvm_assertion_rule){
			.scope = switches[i].scope,
			.enable = switches[i].enable,
		};
		if (!*rest)
			return true;
		if (*rest == ':' && rule->scope == KJVM_ASSERT_USER) {
			narrow(rule, rest + 1);
			return true;
		}
	}
	return false;
}

static bool begins_with(struct kjvm_name class, struct kjvm_name dotted)
{
	if (dotted.length > class.length)
		return false;
	for (u32 i = 0; i < dotted.length; i++)
		if (class.bytes[i] != (dotted.bytes[i] == '.' ? '/' : dotted.bytes[i]))
			return false;
	return true;
}

/*
 * Returns 0 if @rule does not apply to @class. Otherwise, the more specific the rule, the higher
 * the result.
 */
static u32 closeness(const struct kjvm_assertion_rule *rule, struct kjvm_name class, bool system)
{
	u32 length = rule->name.length;

	switch (rule->scope) {
	case KJVM_ASSERT_CLASS:
		return length == class.length && begins_with(class, rule->name) ? U32_MAX : 0;
	case KJVM_ASSERT_PACKAGE:
		if (!length)
			return memchr(class.bytes, '/', class.length) ? 0 : 2;
		return length < class.length && class.bytes[length] == '/' &&
		       begins_with(class, rule->name) ? 2 + length : 0;
	default:
		return system == (rule->scope == KJVM_ASSERT_SYSTEM);
	}
}

bool kjvm_options_assertions(const struct kjvm_options *options, struct kjvm_name class,
			     bool system)
{
	struct kjvm_assertion_rule rule;
	const char *option;
	bool enabled = false;
	u32 best = 1;

	/* The most specific rule decides. Of equally specific rules, the last one does. */
	kjvm_strings_for_each(option, &options->list) {
		if (kjvm_assertion_rule_parse(option, &rule) &&
		    closeness(&rule, class, system) >= best) {
			best = closeness(&rule, class, system);
			enabled = rule.enable;
		}
	}
	return enabled;
}
