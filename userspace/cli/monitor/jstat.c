// SPDX-License-Identifier: GPL-2.0
/* kjvm jstat: sampling a VM's counters, with the arguments of the JDK's jstat. */
#include <errno.h>
#include <string.h>

#include "cli/base/interval.h"
#include "columns.h"
#include "uapi/kjvm.h"

struct sampling {
	const struct view *view;
	bool with_timestamp, as_json;
	long header_every;	/* rows; 0 for once */
	uint32_t id;
	long interval_ms;
	long count;		/* 0 for as long as the VM runs */
};

static int parse_jstat_options(char ***cursor, struct sampling *sampling)
{
	char **words = *cursor;
	int error = 0;

	for (; !error && *words && **words == '-'; words++) {
		const char *rows = after_prefix(*words, "-h");

		if (!strcmp(*words, "-t")) {
			sampling->with_timestamp = true;
		} else if (!strcmp(*words, "-printcompilation")) {
			error = fail(-EINVAL, "%s is not available; %s", *words,
				     "start the VM with -XX:+PrintCompilation, or use -compiler");
		} else if (rows) {
			if (!*rows && words[1])
				rows = *++words;
			error = parse_count(&jstat_command, rows, "rows", &sampling->header_every);
		} else {
			sampling->view = view_find(*words);
			if (!sampling->view)
				error = fail_usage(&jstat_command, "unknown option '%s'", *words);
		}
	}
	*cursor = words;
	return error;
}

static int parse(char **words, struct sampling *sampling)
{
	int error;

	sampling->as_json = remove_word(words, "--json");
	error = parse_jstat_options(&words, sampling);
	if (error)
		return error;
	if (!sampling->view || !*words)
		return fail_usage(&jstat_command, "expected a table, such as -gcutil, and an ID");
	error = parse_vm_id(&jstat_command, *words++, &sampling->id);
	sampling->count = *words ? 0 : 1;
	if (!error && *words)
		error = parse_interval(&jstat_command, *words++, 1, &sampling->interval_ms);
	if (!error && *words)
		error = parse_count(&jstat_command, *words++, "samples", &sampling->count);
	if (!error && *words)
		error = fail_usage(&jstat_command, "unexpected '%s'", *words);
	return error;
}

static void print_row(const struct sampling *sampling, long row, const uint64_t *stats)
{
	if (sampling->as_json) {
		view_print_json(stdout, sampling->view, sampling->with_timestamp, stats);
		return;
	}
	if (!row || (sampling->header_every && row % sampling->header_every == 0))
		view_print_header(stdout, sampling->view, sampling->with_timestamp);
	view_print_row(stdout, sampling->view, sampling->with_timestamp, stats);
}

/* The VM has ended. That is an error only if the user asked for more rows than were printed. */
static int end_table(const struct sampling *sampling, long rows)
{
	if (rows >= sampling->count)
		return 0;
	return fail(-ESRCH, "VM %u ended after %ld of %ld samples", sampling->id, rows,
		    sampling->count);
}

static int sample(struct libkjvm *kjvm, const struct sampling *sampling)
{
	int64_t last_ms = now_ms();

	for (long row = 0;;) {
		uint64_t stats[KJVM_NR_STATS];
		int state = libkjvm_stats(kjvm, sampling->id, stats, KJVM_NR_STATS);

		if (state < 0)
			return state == -ESRCH && row ? end_table(sampling, row) : state;
		print_row(sampling, row, stats);
		if (fflush(stdout))
			return fail_errno("cannot write the output");
		if (++row == sampling->count || state == LIBKJVM_EXITED || state == LIBKJVM_KILLED)
			return end_table(sampling, row);
		await_turn(&last_ms, sampling->interval_ms);
	}
}

static int jstat_main(char **words)
{
	struct sampling sampling = {};
	struct libkjvm *kjvm = NULL;
	int error;

	if (words[0] && !strcmp(words[0], "-options")) {
		view_print_options(stdout);
		return 0;
	}
	error = parse(words, &sampling) ?: libkjvm_open(&kjvm) ?: sample(kjvm, &sampling);
	libkjvm_close(kjvm);
	return error;
}

const struct command jstat_command = {
	.name = "jstat",
	.summary = "show a VM's heap, collector, class and compiler statistics",
	.run = jstat_main,
	.help =
	"Usage: kjvm jstat -TABLE [-t] [-hROWS] [--json] ID [INTERVAL [COUNT]]\n"
	"       kjvm jstat -options\n"
	"\n"
	"Prints a VM's counters in the columns of the JDK's jstat: once, or every INTERVAL\n"
	"(1s, 250ms; a bare number is milliseconds), COUNT times or until the VM ends.\n"
	"Sizes are in KiB and times in seconds. 'kjvm jps' lists the IDs.\n"
	"\n"
	"  -gcutil           how full each space is, in percent, and the collections\n"
	"  -gccause          the same, with the causes of the last and the current one\n"
	"  -gc               the capacity and use of each space, and the collections\n"
	"  -gcnew, -gcold    the same for one generation\n"
	"  -gccapacity       the smallest, largest and current size of each generation\n"
	"  -gcnewcapacity, -gcoldcapacity, -gcmetacapacity\n"
	"                    the same for one generation, or for Metaspace\n"
	"  -class            classes loaded and unloaded\n"
	"  -compiler         methods compiled, given up and thrown away, and the time for that\n"
	"  -t                start each row with the VM's uptime\n"
	"  -hROWS            repeat the header every ROWS rows\n"
	"  --json            an object for each row, with the headings as its keys\n",
};
