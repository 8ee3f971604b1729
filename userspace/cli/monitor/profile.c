// SPDX-License-Identifier: GPL-2.0
/* kjvm profile: sampling a VM's stacks, and printing them as text, as JSON or as a flame graph. */
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "cli/base/interval.h"
#include "cli/output/text.h"
#include "flame_graph.h"
#include "reading.h"

#define MAX_FREQUENCY	1000
#define SLICE_MS	1000

enum { AS_JSON = FIRST_LONG_ONLY_OPTION, AS_FLAME_GRAPH };

struct profile {
	uint32_t id;
	long duration_ms, frequency;
	bool all_threads, as_json, as_flame_graph;

	char program[128];		/* noted first, since the VM may end */
	struct stacks stacks;
	int64_t elapsed_ms;
	uint64_t lost;
};

static atomic_bool interrupted;

static const struct option options[] = {
	{ "duration", required_argument, NULL, 'd' },
	{ "frequency", required_argument, NULL, 'f' },
	{ "threads", no_argument, NULL, 't' },
	{ "all", no_argument, NULL, 'a' },
	{ "json", no_argument, NULL, AS_JSON },
	{ "flame-graph", no_argument, NULL, AS_FLAME_GRAPH },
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
		profile->stacks.by_thread = true;
		break;
	case 'a':
		profile->all_threads = true;
		break;
	case AS_JSON:
		profile->as_json = true;
		break;
	case AS_FLAME_GRAPH:
		profile->as_flame_graph = true;
		break;
	}
	return 0;
}

static int parse(char **words, struct profile *profile)
{
	int error = parse_options(&profile_command, words, set_option, profile);

	if (error)
		return error;
	if (profile->frequency < 1 || profile->frequency > MAX_FREQUENCY)
		return fail_usage(&profile_command, "the frequency must be from 1 to %d",
				  MAX_FREQUENCY);
	if (profile->as_json && profile->as_flame_graph)
		return fail_usage(&profile_command, "give either --json or --flame-graph");
	if (profile->as_flame_graph && isatty(STDOUT_FILENO))
		return fail_usage(&profile_command, "a flame graph is a picture; add '>FILE.svg'");
	return parse_required_vm(&profile_command, words, &profile->id);
}

/* Semicolons separate the frames of a collapsed stack, so those in a name become colons. */
static void print_name(const char *name)
{
	for (const char *end; (end = strchr(name, ';')); name = end + 1) {
		print_text_n(stdout, name, end - name);
		putchar(':');
	}
	print_text(stdout, name);
}

static void print_collapsed(const struct stack *stack, void *unused)
{
	if (stack->thread) {
		putchar('[');
		print_name(stack->thread);
		fputs("];", stdout);
	}
	for (char **frame = stack->frames.item; *frame; frame++) {
		print_name(*frame);
		putchar(frame[1] ? ';' : ' ');
	}
	printf("%" PRIu64 "\n", stack->count);
}

static void print_json_stack(const struct stack *stack, void *json)
{
	json_object(json, NULL);
	if (stack->thread)
		json_string(json, "thread", stack->thread);
	json_strings(json, "frames", (const char *const *)stack->frames.item);
	json_number(json, "samples", stack->count);
	json_end(json);
}

static void print_json(const struct profile *profile)
{
	struct json json = { .out = stdout };

	json_object(&json, NULL);
	json_number(&json, "id", profile->id);
	json_number(&json, "duration_ns", profile->elapsed_ms * 1000000);
	json_number(&json, "frequency", profile->frequency);
	json_number(&json, "samples", profile->stacks.count);
	json_number(&json, "lost", profile->lost);
	json_array(&json, "stacks");
	stacks_visit(&profile->stacks, print_json_stack, &json);
	json_end(&json);
	json_end(&json);
}

static int print_flame_graph(const struct profile *profile)
{
	char title[256];

	snprintf(title, sizeof(title), "VM %u, %s: %" PRIu64 " samples of %s in %.1f s",
		 profile->id, profile->program, profile->stacks.count,
		 profile->all_threads ? "all threads" : "CPU time", profile->elapsed_ms / 1000.0);
	return write_flame_graph(stdout, title, &profile->stacks);
}

static int print_profile(const struct profile *profile)
{
	if (profile->as_flame_graph)
		return print_flame_graph(profile);
	if (profile->as_json)
		print_json(profile);
	else
		stacks_visit(&profile->stacks, print_collapsed, NULL);
	return 0;
}

static int note_program(struct libkjvm *kjvm, struct profile *profile)
{
	const struct libkjvm_vm_info *vm;
	int error = libkjvm_describe(kjvm, profile->id, &vm);

	if (!error)
		snprintf(profile->program, sizeof(profile->program), "%s", program_of(vm, false));
	return error;
}

static int count_sample(const struct libkjvm_sample *sample, void *stacks)
{
	return stacks_add(stacks, sample);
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
					   count_sample, &profile->stacks);

		if (lost == -ESRCH && !first)
			return fail(lost, "VM %u ended after %.1f s, and so does its profile",
				    profile->id, (now_ms() - start) / 1000.0);
		if (lost < 0)
			return lost;
		profile->lost += lost;
		profile->elapsed_ms = now_ms() - start;
		left = profile->duration_ms - profile->elapsed_ms;
	}
	return 0;
}

static int profile_main(char **words)
{
	struct profile profile = { .duration_ms = 10000, .frequency = 99 };
	struct libkjvm *kjvm = NULL;
	int error;

	error = parse(words, &profile) ?: libkjvm_open(&kjvm) ?: note_program(kjvm, &profile) ?:
		gather(kjvm, &profile);
	if (!error || profile.stacks.count)
		error = print_profile(&profile) ?: error;
	if (profile.lost)
		warning("%" PRIu64 " samples found no room; try a lower frequency", profile.lost);
	if (!error && !profile.stacks.count && !profile.all_threads)
		warning("no thread of VM %u ran long enough to be seen; --all shows where they wait",
			profile.id);
	stacks_free(&profile.stacks);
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
	"                        round is a short pause\n"
	"      --flame-graph     print a flame graph for a browser; add '>FILE.svg'\n"
	"      --json            print one JSON object\n",
};
