// SPDX-License-Identifier: GPL-2.0
/* kjvm attach: connecting this command's standard streams to a resident VM. */
#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/base/background.h"
#include "cli/base/command.h"
#include "cli/base/signals.h"
#include "cli/inspect/heap_dump.h"
#include "cli/jdk_tools/jdk_tools.h"
#include "logs.h"

#define LINES_OF_CONTEXT	10
#define RETRY_US		20000

static void detach(int number)
{
	jdk_tools_stop();
	_exit(0);
}

/*
 * This thread is never joined, since it may be blocked in read() when the command ends. So it must
 * not use the main thread's handle, which gets closed, and opens its own.
 */
static void *pass_input(void *argument)
{
	uint32_t id = (uintptr_t)argument;
	struct libkjvm *kjvm;
	int error = libkjvm_open(&kjvm);

	while (!error) {
		struct pollfd input = { .fd = STDIN_FILENO, .events = POLLIN };
		char bytes[PIPE_BUF];
		ssize_t got;

		poll(&input, 1, -1);
		got = read(STDIN_FILENO, bytes, sizeof(bytes));
		if (got < 0 && (errno == EINTR || errno == EAGAIN))
			continue;
		if (got <= 0)
			break;
		while ((error = libkjvm_send(kjvm, id, bytes, got)) == -EAGAIN)
			usleep(RETRY_US);
	}
	if (error && error != -EPIPE && error != -ESRCH)
		warning("cannot pass on the input: %s", libkjvm_error());
	if (!error && isatty(STDIN_FILENO))
		detach(0);
	libkjvm_close(kjvm);
	return NULL;
}

static int attach(struct log_reader *reader)
{
	int error;

	on_ending_signals(detach);
	watch_for_oom(reader->kjvm, reader->id);
	if (isatty(STDIN_FILENO) && isatty(STDERR_FILENO))
		fprintf(stderr, "kjvm: attached to VM %u; Ctrl-C or Ctrl-D leaves it running\n",
			reader->id);
	jdk_tools_start(reader->id);
	error = start_background_thread(pass_input, (void *)(uintptr_t)reader->id, NULL) ?:
		log_print(reader);
	jdk_tools_finish();
	return error ?: log_report_end(reader);
}

static int attach_main(char **words)
{
	struct log_reader reader = { .follows = true };
	int result;

	result = parse_options(&attach_command, words, NULL, NULL) ?:
		 parse_required_vm(&attach_command, words, &reader.id) ?:
		 libkjvm_open(&reader.kjvm) ?: libkjvm_follow(reader.kjvm, reader.id) ?:
		 log_seek_last_lines(&reader, LINES_OF_CONTEXT) ?: attach(&reader);
	libkjvm_close(reader.kjvm);
	return result;
}

const struct command attach_command = {
	.name = "attach",
	.summary = "connect to a resident VM's input and output",
	.options = no_options,
	.run = attach_main,
	.help =
	"Usage: kjvm attach ID\n"
	"\n"
	"Shows a resident VM's last ten lines and all that follows, and passes it this\n"
	"command's input. Ctrl-C, or Ctrl-D at a terminal, detaches and leaves it running;\n"
	"the VM never sees the end of its input. If it ends, this exits with its status.\n",
};
