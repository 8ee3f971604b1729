// SPDX-License-Identifier: GPL-2.0
/* kjvm stop: running a VM's shutdown hooks, and killing it if they take too long. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/base/command.h"
#include "cli/base/signals.h"

static int stop(struct libkjvm *kjvm, const char *word, uint32_t grace_ms)
{
	int id = libkjvm_find(kjvm, word), overdue;

	if (id < 0)
		return id;
	overdue = libkjvm_stop(kjvm, id, grace_ms, 0, 0);
	if (overdue > 0 && grace_ms)
		warning("VM %d did not shut down in time, and was killed", id);
	return overdue < 0 ? overdue : 0;
}

static const struct option options[] = {
	{ "wait", required_argument, NULL, FIRST_LONG_ONLY_OPTION },
	{}
};

static int set_wait(int option, const char *argument, void *grace_ms)
{
	return parse_seconds(&stop_command, "--wait", argument, grace_ms);
}

static int stop_main(char **words)
{
	struct libkjvm *kjvm = NULL;
	uint32_t grace_ms = GRACE_MS;
	int result = parse_options(&stop_command, words, set_wait, &grace_ms);

	if (!result && !*words)
		return fail_usage(&stop_command, "expected a VM's ID or name");
	result = result ?: libkjvm_open(&kjvm);
	for (; *words && result >= 0; words++) {
		if (stop(kjvm, *words, grace_ms)) {
			fprintf(stderr, "kjvm: %s\n", libkjvm_error());
			result = EXIT_FAILURE;
		}
	}
	libkjvm_close(kjvm);
	return result;
}

const struct command stop_command = {
	.name = "stop",
	.summary = "end a VM, after its shutdown hooks",
	.options = options,
	.run = stop_main,
	.help =
	"Usage: kjvm stop [--wait SECONDS] ID...\n"
	"\n"
	"Runs a VM's shutdown hooks and waits until it has ended. After 10 s it is killed,\n"
	"whatever it is doing. A resident VM's log and name go with it; the 'kjvm run' of\n"
	"another exits with status 137. 'kjvm status' lists the IDs and names.\n"
	"\n"
	"  --wait SECONDS        how long the hooks may take; 0 kills it without them\n",
};
