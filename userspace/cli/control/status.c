// SPDX-License-Identifier: GPL-2.0
/* kjvm status: how VMs are doing, the resident ones that have ended among them. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/output/text.h"
#include "health.h"

#define ROW "%-6s %-16s %-11s %-8s %9s  "
#define NETWORK_WIDTH	8

/* How long a VM may take to try out the serialization of its state. */
#define STATE_CHECK_MS	3000

static void describe_state(const struct libkjvm_vm_status *status, char *text, size_t size)
{
	const char *word = "running";

	if (status->flags & LIBKJVM_VM_DOWN)
		word = status->state == LIBKJVM_RUNNING ? "restarting" : "down";
	else if (status->state == LIBKJVM_EXITED)
		word = NULL;
	else if (status->state == LIBKJVM_CREATED)
		word = "created";
	else if (status->state == LIBKJVM_KILLED)
		word = "killed";
	else if (status->flags & LIBKJVM_VM_STOPPING)
		word = "stopping";
	else if (status->flags & LIBKJVM_VM_PAUSED)
		word = "paused";
	if (word)
		snprintf(text, size, "%s", word);
	else
		snprintf(text, size, "exited(%d)", status->status);
}

static void print_troubles(const struct libkjvm_vm_status *status, const struct health *health)
{
	if (status->flags & LIBKJVM_VM_DOWN)
		printf(" (down: %s)", status->cause);
	else if (status->restarts && status->state == LIBKJVM_RUNNING)
		printf(" (restarted %u time%s; last failure: %s)", status->restarts,
		       status->restarts == 1 ? "" : "s", status->cause);
	else if (*status->cause)
		printf(" (%s)", status->cause);
	if (*health->state_problem) {
		fputs(" (its state cannot be handed over: ", stdout);
		print_text(stdout, health->state_problem);
		putchar(')');
	}
}

static int print_row(struct libkjvm *kjvm, uint32_t id, bool *has_header)
{
	const struct libkjvm_vm_status *status;
	const struct libkjvm_vm_info *vm;
	char number[16], state[24], cpu[24], *network;
	struct health health;
	int error = health_take(kjvm, id, STATE_CHECK_MS, &health) ?:
		    libkjvm_status(kjvm, id, &status) ?: libkjvm_describe(kjvm, id, &vm);

	if (error)
		return error;
	network = printable(*health.network ? health.network : "-");
	if (!network)
		return fail_no_memory();
	if (!*has_header)
		printf(ROW "%-*s PROGRAM\n", "ID", "NAME", "STATE", "RESIDENT", "CPU", NETWORK_WIDTH,
		       "NETNS");
	*has_header = true;
	snprintf(number, sizeof(number), "%u", id);
	snprintf(cpu, sizeof(cpu), "%.2f", status->cpu_ns / 1e9);
	describe_state(status, state, sizeof(state));
	printf(ROW "%-*s ", number, *status->name ? status->name : "-", state,
	       status->flags & LIBKJVM_VM_RESIDENT ? "yes" : "no", cpu, NETWORK_WIDTH, network);
	print_text(stdout, vm->jar ?: vm->main_class);
	print_troubles(status, &health);
	putchar('\n');
	free(network);
	return 0;
}

static int print_all(struct libkjvm *kjvm)
{
	bool has_header = false;
	const uint32_t *ids;
	int count = libkjvm_list(kjvm, &ids);

	for (int i = 0; i < count; i++) {
		int error = print_row(kjvm, ids[i], &has_header);

		/* It may have gone since it was listed. */
		if (error && error != -ESRCH)
			return error;
	}
	return count < 0 ? count : 0;
}

static int status_main(char **words)
{
	struct libkjvm *kjvm = NULL;
	bool has_header = false;
	uint32_t id;
	int error;

	error = parse_options(&status_command, words, NULL, NULL) ?: libkjvm_open(&kjvm);
	if (!error && !*words)
		error = print_all(kjvm);
	for (; *words && !error; words++)
		error = parse_vm_id(&status_command, *words, &id) ?:
			print_row(kjvm, id, &has_header);
	libkjvm_close(kjvm);
	return error;
}

const struct command status_command = {
	.name = "status",
	.summary = "list VMs with their names and states",
	.options = no_options,
	.run = status_main,
	.help =
	"Usage: kjvm status [ID...]\n"
	"\n"
	"Lists those VMs, or all that you can reach, with their seconds of CPU time and the\n"
	"network namespace that they may filter. Anything that is wrong follows the program.\n"
	"\n"
	"The state is created, running, paused, stopping, exited(STATUS) or killed. After a\n"
	"crash, a script with filters is restarting or down, and they give their failure\n"
	"verdict. A resident VM that has ended is listed until it is stopped; each user's\n"
	"last 16 are kept.\n",
};
