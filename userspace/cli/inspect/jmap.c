// SPDX-License-Identifier: GPL-2.0
/* kjvm jmap: what a VM's heap holds. */
#include <errno.h>
#include <string.h>

#include "inspection.h"

/* Reads what follows the colon of -dump, or of -histo, which has some of the same choices. */
static int parse_choices(char *list, bool is_dump, struct dump_request *choices)
{
	int error = 0;

	for (const char *choice; !error && (choice = strsep(&list, ","));) {
		if (!strcmp(choice, "live") || !strcmp(choice, "all"))
			choices->live = *choice == 'l';
		else if (after_prefix(choice, "file=") && choice[strlen("file=")])
			choices->path = after_prefix(choice, "file=");
		else if (is_dump && after_prefix(choice, "gz="))
			error = parse_compression(after_prefix(choice, "gz="), &choices->level);
		else if (!is_dump && after_prefix(choice, "parallel="))
			warn_of_counting_threads(after_prefix(choice, "parallel="));
		else if (*choice && (!is_dump || strcmp(choice, "format=b")))
			return fail_usage(&jmap_command, "invalid option '%s'", choice);
	}
	if (!error && is_dump && !choices->path)
		return fail_usage(&jmap_command, "-dump needs file=FILE");
	return error;
}

static int run_histogram(const struct inspection *inspection, char *list)
{
	struct dump_request choices = {};

	return parse_choices(list, false, &choices) ?:
	       choices.path ? save_histogram(inspection, choices.live, choices.path) :
			      show_histogram(inspection, choices.live);
}

static int run_dump(const struct inspection *inspection, char *list)
{
	struct dump_request choices = {};

	return parse_choices(list, true, &choices) ?: dump_heap(inspection, &choices);
}

static int run_action(const struct inspection *inspection, char *action)
{
	char *list = action;

	strsep(&list, ":");
	if (!strcmp(action, "-histo"))
		return run_histogram(inspection, list);
	if (!strcmp(action, "-dump"))
		return run_dump(inspection, list);
	if (!list && !strcmp(action, "-heap"))
		return show_heap_usage(inspection);
	if (!list && !strcmp(action, "-clstats"))
		return show_loaders(inspection);
	if (!list && !strcmp(action, "-finalizerinfo"))
		return show_finalizers(inspection);
	return fail_usage(&jmap_command, "unknown option '%s%s%s'", action, list ? ":" : "",
			  list ?: "");
}

static int jmap_main(char **words)
{
	struct inspection inspection;
	char *action = NULL, *vm = NULL;
	int error = take_inspection_options(&jmap_command, words, &inspection);

	for (; !error && *words; words++) {
		char **slot = **words == '-' ? &action : &vm;

		if (is_help_option(*words))
			return print_help(&jmap_command);
		if (*slot)
			error = fail_usage(&jmap_command, "unexpected '%s'", *words);
		*slot = *words;
	}
	if (!error && (!action || !vm))
		error = fail_usage(&jmap_command, "give an option, such as -histo, and a VM's ID");
	return error ?: parse_vm_id(&jmap_command, vm, &inspection.id) ?:
	       run_action(&inspection, action);
}

const struct command jmap_command = {
	.name = "jmap",
	.summary = "count a VM's objects, or dump its heap",
	.run = jmap_main,
	.help =
	"Usage: kjvm jmap OPTION [--json] [--patience SECONDS] ID\n"
	"\n"
	"  -histo[:live][,file=FILE]\n"
	"                   instances and bytes by class; 'live' collects first\n"
	"  -dump:[live,][format=b,][gz=LEVEL,]file=FILE\n"
	"                   write the heap to FILE, which must not exist, as HPROF; 'gz'\n"
	"                   compresses it with gzip, from 1 (fastest) to 9 (smallest)\n"
	"  -heap            the heap's configuration, and how full each part is\n"
	"  -clstats         classes and Metaspace by class loader\n"
	"  -finalizerinfo   the objects that wait to be finalized, by class\n"
	"\n"
	"  --json           one JSON object in place of the text\n"
	"  --patience SECONDS\n"
	"                   how long the paused VM may wait for a slow disk, in all, before\n"
	"                   it goes on and the dump fails: 30 by default, and at most 600\n",
};
