// SPDX-License-Identifier: GPL-2.0
/* kjvm pause, resume and send, which each make one request. */
#include <errno.h>

#include "cli/base/command.h"

static int act_on_vm(const struct command *command, char **words,
		     int (*action)(struct libkjvm *kjvm, uint32_t id))
{
	struct libkjvm *kjvm = NULL;
	uint32_t id;
	int error;

	error = parse_options(command, words, NULL, NULL) ?:
		parse_required_vm(command, words, &id) ?: libkjvm_open(&kjvm) ?: action(kjvm, id);
	libkjvm_close(kjvm);
	return error;
}

static int pause_main(char **words)
{
	return act_on_vm(&pause_command, words, libkjvm_pause);
}

static int resume_main(char **words)
{
	return act_on_vm(&resume_command, words, libkjvm_resume);
}

static int send_main(char **words)
{
	struct libkjvm *kjvm = NULL;
	struct buffer line = {};
	uint32_t id;
	int error;

	if (!words[0] || !words[1])
		return fail_usage(&send_command, "expected a VM's ID or name, and a line");
	for (char **word = words + 1; *word; word++) {
		buffer_add_text(&line, *word);
		buffer_add_byte(&line, word[1] ? ' ' : '\n');
	}
	error = buffer_check(&line) ?: parse_vm_id(&send_command, words[0], &id) ?:
		libkjvm_open(&kjvm) ?: libkjvm_send(kjvm, id, line.data, line.size);
	libkjvm_close(kjvm);
	buffer_free(&line);
	return error;
}

const struct command pause_command = {
	.name = "pause",
	.summary = "stop a VM's threads until it is resumed",
	.options = no_options,
	.run = pause_main,
	.help =
	"Usage: kjvm pause ID\n"
	"\n"
	"Stops all of a VM's Java threads until 'kjvm resume'. Returns when all have stopped.\n"
	"The other commands still work on it. Packets for its filters queue up, and then\n"
	"get the verdict that the program has declared for failures.\n",
};

const struct command resume_command = {
	.name = "resume",
	.summary = "let a paused VM go on",
	.options = no_options,
	.run = resume_main,
	.help =
	"Usage: kjvm resume ID\n"
	"\n"
	"Lets a VM go on after 'kjvm pause'. Does nothing to one that is not paused.\n",
};

const struct command send_command = {
	.name = "send",
	.summary = "give a resident VM a line of input",
	.run = send_main,
	.help =
	"Usage: kjvm send ID WORD...\n"
	"\n"
	"Adds the words to a resident VM's System.in as one line, which kjvm.Script.onInput()\n"
	"receives. Does not wait for it to be read, and fails if 16 KiB are unread. Any\n"
	"reply is in 'kjvm logs'.\n",
};
