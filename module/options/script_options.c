// SPDX-License-Identifier: GPL-2.0
/* The options that HotSpot has no flag for: grants, names, CPU time, restarts and state. */

#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/ktime.h>
#include <linux/sched.h>

#include "options/flags.h"
#include "options/grants.h"
#include "uapi/kjvm_resident.h"

#define LONGEST_CPU_LIMIT_S 1000000000

static const struct {
	const char *word, *option;
} grants[] = {
#define GRANT_ROW(name, word) { word, "--allow " word },
	KJVM_GRANTS(GRANT_ROW)
#undef GRANT_ROW
};

const char *kjvm_grant_option(enum kjvm_grant grant)
{
	return grants[grant].option;
}

static int parse_grants(struct kjvm_options *options, const char *list, struct kjvm_error *error)
{
	do {
		struct kjvm_name word = { list, strcspn(list, ",") };
		enum kjvm_grant grant = 0;

		while (!kjvm_name_equal(word, kjvm_name_of(grants[grant].word)))
			if (++grant == KJVM_NR_GRANTS)
				return kjvm_fail(error, -EINVAL,
						 "--allow knows no grant '%.*s'; there are net, trace, device, socket and policy",
						 KJVM_NAME_BRIEF(word));
		options->grants |= BIT(grant);
		list += word.length;
		cond_resched();
	} while (*list++);
	return 0;
}

/* A name must not look like an ID or an option, and must be safe to print. */
static int parse_name(struct kjvm_options *options, const char *name, struct kjvm_error *error)
{
	bool valid = strlen(name) < KJVM_VM_NAME_SIZE && *name != '-', is_number = true;

	for (const char *c = name; valid && *c; c++) {
		valid = isascii(*c) && (isalnum(*c) || strchr("_.-", *c));
		is_number &= !!isdigit(*c);
	}
	if (!valid || is_number)
		return kjvm_fail(error, -EINVAL,
				 "invalid option --name=%.200s: a name has 1 to %d letters, digits, '_', '.' or '-', is not a number, and does not begin with '-'",
				 name, KJVM_VM_NAME_SIZE - 1);
	options->name = name;
	return 0;
}

static int parse_cpu_limit(struct kjvm_options *options, const char *text, struct kjvm_error *error)
{
	const char *c = text;
	u64 ms = 0;

	for (; isdigit(*c) && ms <= LONGEST_CPU_LIMIT_S * MSEC_PER_SEC; c++)
		ms = ms * 10 + (*c - '0') * MSEC_PER_SEC;
	if (*c == '.' && isdigit(c[1]))
		for (u32 unit = 100; isdigit(*++c) && unit; unit /= 10)
			ms += (*c - '0') * unit;
	if (*c || !ms || ms > LONGEST_CPU_LIMIT_S * MSEC_PER_SEC)
		return kjvm_fail(error, -EINVAL,
				 "invalid option --cpu-limit=%.200s: it needs seconds, from 0.001 to %d",
				 text, LONGEST_CPU_LIMIT_S);
	options->cpu_limit_ms = ms;
	options->cpu_limit_text = text;
	return 0;
}

static int parse_restart(struct kjvm_options *options, const char *when, struct kjvm_error *error)
{
	options->no_restart = !strcmp(when, "no");
	if (options->no_restart || !strcmp(when, "on-failure"))
		return 0;
	return kjvm_fail(error, -EINVAL, "invalid option --restart=%.200s: it is no or on-failure",
			 when);
}

int kjvm_script_option_parse(struct kjvm_options *options, const char *option,
			     struct kjvm_error *error)
{
	if (strstarts(option, KJVM_ALLOW))
		return parse_grants(options, option + strlen(KJVM_ALLOW), error);
	if (strstarts(option, KJVM_VM_NAME))
		return parse_name(options, option + strlen(KJVM_VM_NAME), error);
	if (strstarts(option, KJVM_CPU_LIMIT))
		return parse_cpu_limit(options, option + strlen(KJVM_CPU_LIMIT), error);
	if (strstarts(option, KJVM_RESTART))
		return parse_restart(options, option + strlen(KJVM_RESTART), error);
	if (strcmp(option, KJVM_NO_STATE))
		return 1;
	options->no_state = true;
	return 0;
}
