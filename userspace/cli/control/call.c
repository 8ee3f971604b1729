// SPDX-License-Identifier: GPL-2.0
/* kjvm call: running a script's command, and listing its commands. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/base/command.h"
#include "cli/output/text.h"

struct call {
	struct libkjvm *kjvm;
	const char *vm;			/* an ID or a name, as it was typed */
	const char *const *words;	/* the command's name and arguments, or none for a list */
	uint32_t timeout_ms;
	struct buffer input;		/* has no @data until it has been read */
};

/* A script chooses this text, and its user may not be ours. So it must not control the terminal. */
static void print_lines(FILE *out, const char *text, size_t size)
{
	for (const char *end = text + size; text < end;) {
		const char *stop = text;

		while (stop < end && *stop != '\n' && *stop != '\t')
			stop++;
		print_text_n(out, text, stop - text);
		if (stop < end)
			putc(*stop++, out);
		text = stop;
	}
}

static void print_reply(FILE *out, const struct libkjvm_reply *reply)
{
	if (out == stderr || isatty(fileno(out)))
		print_lines(out, reply->bytes, reply->size);
	else
		fwrite(reply->bytes, 1, reply->size, out);
	if (reply->size && reply->bytes[reply->size - 1] != '\n')
		putc('\n', out);
}

static int read_input(struct buffer *input)
{
	char piece[1 << 16];
	ssize_t size;

	do {
		size = read(STDIN_FILENO, piece, sizeof(piece));
		if (size < 0)
			return fail_errno("cannot read the input");
		if (input->size + size > LIBKJVM_INPUT_MAX)
			return fail(-E2BIG, "the input is larger than %u MiB",
				    LIBKJVM_INPUT_MAX >> 20);
		buffer_add(input, piece, size);
	} while (size && !input->failed);
	return buffer_check(input);
}

/*
 * Reads stdin only when the script says that the command takes input. So a call inside a shell's
 * "while read" loop does not use up the loop's lines.
 */
static int perform(struct call *call, uint32_t id)
{
	const struct libkjvm_reply *reply;
	int error = libkjvm_call(call->kjvm, id, call->words, call->input.data, call->input.size,
				 call->timeout_ms, &reply);

	if (error == -ENODATA && !call->input.data)
		return read_input(&call->input) ?: perform(call, id);
	if (!error) {
		print_reply(stdout, reply);
		return ferror(stdout) ? fail_errno("cannot write the output") : 0;
	}
	if (!reply->size)
		return error;
	fputs("kjvm: ", stderr);
	print_reply(stderr, reply);
	return 1;
}

static int list_commands(struct call *call, uint32_t id)
{
	const char *const *names;
	int count = libkjvm_commands(call->kjvm, id, call->timeout_ms, &names);

	for (int i = 0; i < count; i++)
		puts(names[i]);
	if (!count)
		warning("the script has no commands; Script.onCommand() adds one");
	return count < 0 ? count : 0;
}

/* Returns -1 if the VM has gone. */
static int64_t owner_of(struct call *call, uint32_t id)
{
	const struct libkjvm_vm_info *vm;

	return libkjvm_describe(call->kjvm, id, &vm) ? -1 : (int64_t)vm->uid;
}

/*
 * A name passes to a new VM when the script is replaced. If the VM that we found did not take the
 * call, and the name has moved meanwhile, the new VM gets the call. Root also finds other users'
 * names, and their VMs must not get what was meant for the first one.
 */
static int call_current_vm(struct call *call)
{
	int id = libkjvm_find(call->kjvm, call->vm);

	while (id > 0) {
		int64_t owner = owner_of(call, id);
		int result = *call->words ? perform(call, id) : list_commands(call, id);
		int tried = id;

		if (result != -ESRCH)
			return result;
		id = libkjvm_find(call->kjvm, call->vm);
		if (id == tried)
			return result;
		if (id > 0 && owner_of(call, id) != owner)
			return fail(-ESRCH, "VM %d has ended", tried);
	}
	return id;
}

static int call_main(char **words)
{
	struct call call = {};
	const char *seconds;
	int result = *words ? take_option(&words, "--timeout", &seconds) : 0;

	if (result > 0)
		result = parse_seconds(&call_command, "--timeout", seconds, &call.timeout_ms);
	if (result)
		return result;
	if (!*words)
		return fail_usage(&call_command, "expected a VM's ID or name");
	if (**words == '-')
		return fail_usage(&call_command, "unknown option '%s'", *words);
	call.vm = words[0];
	call.words = (const char *const *)words + 1;
	result = libkjvm_open(&call.kjvm) ?: call_current_vm(&call);
	libkjvm_close(call.kjvm);
	buffer_free(&call.input);
	return result;
}

const struct command call_command = {
	.name = "call",
	.summary = "run one of a script's commands, and print its reply",
	.run = call_main,
	.help =
	"Usage: kjvm call [--timeout SECONDS] ID [NAME [ARGUMENT...]]\n"
	"\n"
	"Runs the command that the script has added with kjvm.Script.onCommand(NAME, ...).\n"
	"The reply goes to stdout. An exception goes to stderr, and the status is then 1.\n"
	"Without NAME, lists the script's commands.\n"
	"\n"
	"A command that takes input gets all of stdin; any other leaves stdin unread. The\n"
	"input and the reply may each have up to 64 MiB.\n"
	"\n"
	"  --timeout SECONDS   stop waiting after this long; by default there is no limit\n"
	"\n"
	"After a timeout or Ctrl-C, the command still runs to its end.\n",
};
