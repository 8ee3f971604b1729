// SPDX-License-Identifier: GPL-2.0
/* kjvm profile: counting a VM's sampled stacks, in the collapsed format of flame graph tools. */
#include <errno.h>
#include <inttypes.h>
#include <search.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "cli/base/interval.h"
#include "cli/output/text.h"

#define MAX_FREQUENCY	1000
#define SLICE_MS	1000

struct profile {
	uint32_t id;
	long duration_ms, frequency;
	bool all_threads, by_thread;
	void *stacks;			/* a tsearch() tree of struct stack */
	uint64_t lost;
};

struct stack {
	uint64_t count;
	char text[];
};

static atomic_bool interrupted;

static const struct option options[] = {
	{ "duration", required_argument, NULL, 'd' },
	{ "frequency", required_argument, NULL, 'f' },
	{ "threads", no_argument, NULL, 't' },
	{ "all", no_argument, NULL, 'a' },
	{}
};

static int set_option(int option, const char *argument, void *context)
{
	struct profile *profile = context;

	switch (option) {
	case 'd':
		return parse_interval(&profile_command, argument, 1000, &profile->duration_ms);
	case 'f':
		return parse_count(&profile_command, argument, "samples", &profile->frequency);
	case 't':
		profile->by_thread = true;
		break;
	case 'a':
		profile->all_threads = true;
		break;
	}
	return 0;
}

static int parse(char **words, struct profile *profile)
{
	int error = parse_options(&profile_command, words, set_option, profile);

	if (!error && (profile->frequency < 1 || profile->frequency > MAX_FREQUENCY))
		return fail_usage(&profile_command, "the frequency must be from 1 to %d",
				  MAX_FREQUENCY);
	return error ?: parse_required_vm(&profile_command, words, &profile->id);
}

/*
 * Adds a name to a stack's line. Semicolons separate frames there, so they become colons. Slashes
 * become @for_slash, which turns java/lang/String into java.lang.String.
 */
static void add_name(struct buffer *line, const char *name, char for_slash)
{
	for (; *name; name++)
		buffer_add_byte(line, *name == ';' ? ':' : *name == '/' ? for_slash : *name);
}

static void collapse(const struct profile *profile, const struct libkjvm_sample *sample,
		     struct buffer *line)
{
	if (profile->by_thread) {
		buffer_add_byte(line, '[');
		add_name(line, sample->thread, '/');
		buffer_add_byte(line, ']');
	}
	if (sample->is_truncated || !sample->nr_frames)
		buffer_join(line, ";", sample->nr_frames ? "[truncated]" : "[vm]");
	for (uint32_t i = sample->nr_frames; i--;) {
		buffer_join(line, ";", "");
		add_name(line, sample->frames[i], '.');
	}
}

static int compare_stacks(const void *a, const void *b)
{
	return strcmp(((const struct stack *)a)->text, ((const struct stack *)b)->text);
}

static int count_sample(const struct libkjvm_sample *sample, void *context)
{
	struct profile *profile = context;
	struct stack *stack, **found = NULL;
	struct buffer line = {};

	collapse(profile, sample, &line);
	stack = line.failed ? NULL : calloc(1, sizeof(*stack) + line.size + 1);
	if (stack) {
		memcpy(stack->text, buffer_text(&line), line.size);
		found = tsearch(stack, &profile->stacks, compare_stacks);
	}
	buffer_free(&line);
	if (!found || *found != stack)
		free(stack);
	if (!found)
		return fail_no_memory();
	(*found)->count += sample->weight;
	return 0;
}

static void print_stack(const void *node, VISIT visit, int depth)
{
	const struct stack *stack = *(struct stack *const *)node;

	if (visit != postorder && visit != leaf)
		return;
	print_text(stdout, stack->text);
	printf(" %" PRIu64 "\n", stack->count);
}

static void interrupt(int number)
{
	interrupted = true;
}

static int gather(struct libkjvm *kjvm, struct profile *profile)
{
	int64_t start = now_ms(), left = profile->duration_ms;
	struct sigaction once = { .sa_handler = interrupt, .sa_flags = SA_RESETHAND };

	sigaction(SIGINT, &once, NULL);
	sigaction(SIGTERM, &once, NULL);
	for (bool first = true; left > 0 && !interrupted; first = false) {
		int lost = libkjvm_profile(kjvm, profile->id,
					   profile->all_threads ? LIBKJVM_PROFILE_ALL : 0,
					   1000000 / profile->frequency,
					   (left < SLICE_MS ? left : SLICE_MS) * 1000,
					   count_sample, profile);

		if (lost == -ESRCH && !first)
			return fail(lost, "VM %u ended after %.1f s, and so does its profile",
				    profile->id, (now_ms() - start) / 1000.0);
		if (lost < 0)
			return lost;
		profile->lost += lost;
		left = start + profile->duration_ms - now_ms();
	}
	return 0;
}

static int profile_main(char **words)
{
	struct profile profile = { .duration_ms = 10000, .frequency = 99 };
	struct libkjvm *kjvm = NULL;
	int error;

	error = parse(words, &profile) ?: libkjvm_open(&kjvm) ?: gather(kjvm, &profile);
	twalk(profile.stacks, print_stack);
	if (profile.lost)
		warning("%" PRIu64 " samples found no room; try a lower frequency", profile.lost);
	if (!error && !profile.stacks && !profile.all_threads)
		warning("no thread of VM %u ran long enough to be seen; --all shows where they wait",
			profile.id);
	tdestroy(profile.stacks, free);
	libkjvm_close(kjvm);
	return error;
}

const struct command profile_command = {
	.name = "profile",
	.summary = "sample a VM's Java stacks, for a flame graph",
	.options = options,
	.run = profile_main,
	.help =
	"Usage: kjvm profile [OPTIONS] ID\n"
	"\n"
	"Samples the stacks of a VM's running threads and handlers, without pausing it.\n"
	"Prints each stack on a line, outermost frame first, with how often it was seen:\n"
	"the collapsed format that flame graph tools read. Ctrl-C ends it early.\n"
	"\n"
	"  -d, --duration TIME   for how long, such as 30s or 500ms; the default is 10s\n"
	"  -f, --frequency HZ    samples for each second of CPU time; the default is 99\n"
	"  -t, --threads         put each thread's name below its stacks\n"
	"  -a, --all             sample all threads by the clock, waiting ones too; each\n"
	"                        round is a short pause\n",
};
