// SPDX-License-Identifier: GPL-2.0
/* kjvm hooks: what a VM has attached to the kernel, with its counters. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cli/monitor/reading.h"
#include "cli/output/text.h"
#include "health.h"

static void print_table(const struct libkjvm_hook *const *hooks, const char *network)
{
	printf("%4s %-10s %12s %8s %10s %8s %10s %10s %s\n", "ID", "KIND", "CALLS", "PARKS", "DROPS",
	       "FAILURES", "LOST", "TIME", "NAME");
	for (const struct libkjvm_hook *hook; (hook = *hooks); hooks++) {
		printf("%4u %-10s %12" PRIu64 " %8" PRIu64 " %10" PRIu64 " %8" PRIu64 " %10" PRIu64
		       " %10.3f %s", hook->id, hook->kind, hook->calls, hook->parks, hook->drops,
		       hook->failures, hook->lost, hook->time_ns / 1e9, hook->name);
		if (hook_is_filter(hook) && *network) {
			fputs(" in netns ", stdout);
			print_text(stdout, network);
		}
		puts(hook->is_guard ? " (down: gives its failure verdict)" : "");
	}
}

static void print_json(const struct libkjvm_hook *const *hooks, const char *network)
{
	struct json json = { .out = stdout };

	json_array(&json, NULL);
	for (const struct libkjvm_hook *hook; (hook = *hooks); hooks++) {
		json_object(&json, NULL);
		write_hook_members(&json, hook);
		if (hook_is_filter(hook)) {
			json_string(&json, "netns", network);
			json_bool(&json, "down", hook->is_guard);
		}
		json_end(&json);
	}
	json_end(&json);
}

static int print_hooks(uint32_t id, bool as_json)
{
	const struct libkjvm_hook *const *hooks;
	struct libkjvm *kjvm;
	struct health health;
	int count = libkjvm_open(&kjvm) ?: health_take(kjvm, id, 0, &health) ?:
		    libkjvm_hooks(kjvm, id, &hooks);

	if (count >= 0)
		(as_json ? print_json : print_table)(hooks, health.network);
	libkjvm_close(kjvm);
	return count < 0 ? count : 0;
}

static const struct option options[] = {
	{ "json", no_argument, NULL, FIRST_LONG_ONLY_OPTION },
	{}
};

static int set_json(int option, const char *argument, void *as_json)
{
	*(bool *)as_json = true;
	return 0;
}

static int hooks_main(char **words)
{
	bool as_json = false;
	uint32_t id;

	return parse_options(&hooks_command, words, set_json, &as_json) ?:
	       parse_required_vm(&hooks_command, words, &id) ?: print_hooks(id, as_json);
}

const struct command hooks_command = {
	.name = "hooks",
	.summary = "list a VM's packet filters, probes, devices and timers",
	.options = options,
	.run = hooks_main,
	.help =
	"Usage: kjvm hooks ID [--json]\n"
	"\n"
	"Lists the handlers that a VM has attached to the kernel, without pausing it.\n"
	"\n"
	"  CALLS      how often the handler was called\n"
	"  PARKS      packets that had to wait for their verdict\n"
	"  DROPS      packets dropped\n"
	"  FAILURES   calls that threw or took too long\n"
	"  LOST       events that never reached the handler\n"
	"  TIME       seconds in the handler\n"
	"\n"
	"  --json     an array of objects, for programs\n",
};
