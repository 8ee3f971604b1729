// SPDX-License-Identifier: GPL-2.0
/* kjvm stop: killing a VM. */
#include <errno.h>
#include <unistd.h>

#include "command.h"

#define LOOK_EVERY_US 2000

/* Whoever runs the next command expects the VM to be over. */
static int stop(struct libkjvm *kjvm, uint32_t id)
{
	int state = libkjvm_kill(kjvm, id);
	uint64_t first_counter;

	if (state < 0)
		return state;
	for (;;) {
		state = libkjvm_stats(kjvm, id, &first_counter, 1);
		if (state == -ESRCH || state == LIBKJVM_EXITED || state == LIBKJVM_KILLED)
			return 0;
		if (state < 0)
			return state;
		usleep(LOOK_EVERY_US);
	}
}

static int stop_main(char **words)
{
	struct libkjvm *kjvm = NULL;
	uint32_t id;
	int error;

	if (words[0] && is_help_option(words[0]))
		return print_help(&stop_command);
	if (!words[0] || words[1])
		return fail_usage(&stop_command, "expected one VM's ID");
	error = parse_vm_id(&stop_command, words[0], &id) ?: libkjvm_open(&kjvm) ?: stop(kjvm, id);
	libkjvm_close(kjvm);
	return error;
}

const struct command stop_command = {
	.name = "stop",
	.summary = "kill a VM",
	.run = stop_main,
	.help =
	"Usage: kjvm stop ID\n"
	"\n"
	"Kills a VM, whatever it is doing, and waits until it has ended. Its shutdown hooks\n"
	"do not run, and its 'kjvm run' exits with status 137. 'kjvm jps' lists the IDs.\n",
};
