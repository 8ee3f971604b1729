// SPDX-License-Identifier: GPL-2.0
/* kjvm jstack: a thread dump. */
#include <string.h>

#include "inspection.h"

static int jstack_main(char **words)
{
	struct inspection inspection;
	bool synchronizers = false;
	const char *vm = NULL;
	int error = take_inspection_options(&jstack_command, words, &inspection);

	for (; !error && *words; words++) {
		if (is_help_option(*words))
			return print_help(&jstack_command);
		if (!strcmp(*words, "-l"))
			synchronizers = true;
		else if (**words != '-' && !vm)
			vm = *words;
		else if (!strcmp(*words, "-e"))
			warn_of_extended_dump();
		else if (!strcmp(*words, "-F"))
			warning("ignoring -F: a VM need not cooperate to be dumped");
		else
			error = fail_usage(&jstack_command, "unexpected '%s'", *words);
	}
	if (!error && !vm)
		error = fail_usage(&jstack_command, "name a VM, as 'kjvm jps' lists them");
	return error ?: parse_vm_id(&jstack_command, vm, &inspection.id) ?:
	       show_threads(&inspection, synchronizers);
}

const struct command jstack_command = {
	.name = "jstack",
	.summary = "show a VM's threads, their locks, and deadlocks",
	.run = jstack_main,
	.help =
	"Usage: kjvm jstack [-l] [--json] ID\n"
	"\n"
	"Shows the stack of each thread, the monitors that it holds or waits for, and any\n"
	"deadlock. A thread's nid is its pid in the kernel, in hexadecimal.\n"
	"\n"
	"  -l       also the locks of java.util.concurrent that each thread owns, for which\n"
	"           the whole heap is searched\n"
	"  -e, -F   ignored, with a warning\n"
	"  --json   one JSON object in place of the text\n",
};
