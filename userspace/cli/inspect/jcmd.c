// SPDX-License-Identifier: GPL-2.0
/* kjvm jcmd: choosing VMs, and giving each a diagnostic command. */
#include <errno.h>
#include <string.h>

#include "common/file.h"
#include "inspection.h"

struct job {
	struct inspection inspection;
	char **words;		/* the command, unless there is a file */
	const char *file;
};

static int run_file(const struct job *job)
{
	struct strings lines = {};
	struct buffer text = {};
	int error = file_read(job->file, &text);

	/* Some editors put a byte order mark first. */
	strings_split(&lines,
		      after_prefix(buffer_text(&text), "\xef\xbb\xbf") ?: buffer_text(&text), '\n');
	error = error ?: strings_check(&lines);
	for (size_t i = 0; i < lines.count && !error; i++) {
		if (!strcmp(lines.item[i], "stop") || !strcmp(lines.item[i], "stop\r"))
			break;
		error = run_diagnostic_line(&job->inspection, lines.item[i]);
	}
	strings_free(&lines);
	buffer_free(&text);
	return error;
}

static int run_on(struct job *job, uint32_t id)
{
	job->inspection.id = id;
	if (!job->inspection.wants_json)
		printf("%u:\n", id);
	if (job->file)
		return run_file(job);
	/* The JDK's jcmd joins its words, so a whole command in quotes works there. */
	if (job->words[0] && !job->words[1])
		return run_diagnostic_line(&job->inspection, job->words[0]);
	return run_diagnostic(&job->inspection, job->words);
}

/* Runs on each VM whose main class or jar has @part in its name. Returns how many there were. */
static int run_on_matches(struct job *job, struct libkjvm *kjvm, const char *part)
{
	const uint32_t *ids;
	int count = libkjvm_list(kjvm, &ids), matches = 0;

	for (int i = 0; i < count; i++) {
		const struct libkjvm_vm_info *vm;
		int error;

		if (libkjvm_describe(kjvm, ids[i], &vm) || vm->state != LIBKJVM_RUNNING ||
		    !strstr(vm->jar ?: vm->main_class, part))
			continue;
		error = run_on(job, ids[i]);
		if (error)
			return error;
		matches++;
	}
	return count < 0 ? count : matches;
}

static int run_on_chosen(struct job *job, struct libkjvm *kjvm, const char *word)
{
	const struct libkjvm_vm_info *vm;
	int result;

	if (!strcmp(word, "0"))
		return run_on_matches(job, kjvm, "");
	result = libkjvm_find(kjvm, word);
	if (result > 0)
		return libkjvm_describe(kjvm, result, &vm) ?: run_on(job, result);
	if (!word[strspn(word, "0123456789")] || (result != -ESRCH && result != -EINVAL))
		return result;
	return run_on_matches(job, kjvm, word) ?:
	       fail(-ESRCH, "no VM has the name or the main class '%s'", word);
}

static int jcmd_main(char **words)
{
	struct libkjvm *kjvm = NULL;
	struct job job = {};
	int result = take_inspection_options(&jcmd_command, words, &job.inspection);

	if (result)
		return result;
	if (!words[0] || (!strcmp(words[0], "-l") && !words[1]))
		return jps_command.run((char *[]){
			"-lm", job.inspection.wants_json ? "--json" : NULL, NULL });
	if (*words[0] == '-')
		return fail_usage(&jcmd_command, "unknown option '%s'", words[0]);
	job.words = words + 1;
	if (words[1] && !strcmp(words[1], "-f")) {
		if (!words[2] || words[3])
			return fail_usage(&jcmd_command, "-f takes one file, and nothing after it");
		job.file = words[2];
	}
	result = libkjvm_open(&kjvm) ?: run_on_chosen(&job, kjvm, words[0]);
	libkjvm_close(kjvm);
	return result < 0 ? result : 0;
}

const struct command jcmd_command = {
	.name = "jcmd",
	.summary = "give a VM a diagnostic command",
	.run = jcmd_main,
	.help =
	"Usage: kjvm jcmd [--json] [--patience SECONDS] VM (COMMAND [ARGUMENTS...] | -f FILE)\n"
	"       kjvm jcmd [-l]\n"
	"\n"
	"VM is an ID, a name, a part of a main class's name, or 0 for all VMs. The second\n"
	"form lists them. 'kjvm jcmd VM help COMMAND' describes a command:\n"
	"\n"
	"  GC.class_histogram [-all]         Thread.print [-l]\n"
	"  GC.finalizer_info                 VM.classloader_stats\n"
	"  GC.heap_dump [-all] [-overwrite] FILE\n"
	"  GC.heap_info                      VM.command_line\n"
	"  GC.run                            VM.flags [-all]\n"
	"  VM.system_properties              VM.uptime [-date]\n"
	"  VM.version                        help [COMMAND]\n"
	"  VM.native_memory [summary | baseline | summary.diff] [scale=KB|MB|GB]\n"
	"\n"
	"  -f FILE      run the commands in FILE, one to a line\n"
	"  --json       a line of JSON for each command, in place of the text\n"
	"  --patience   as for 'kjvm jmap'\n",
};
