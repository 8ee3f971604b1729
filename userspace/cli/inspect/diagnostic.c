// SPDX-License-Identifier: GPL-2.0
/* jcmd's commands: one table, from which both their parser and their help derive. */
#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <strings.h>

#include "inspection.h"

#define MAX_OPTIONS 4

/* An option is NAME or NAME=VALUE. One without an @initial value is a boolean that is off. */
struct parameter {
	const char *name, *help, *initial;
};

/* The values are in the order of the command's options; a boolean that is off is NULL. */
struct request {
	const struct inspection *inspection;
	const char *argument;
	const char *value[MAX_OPTIONS];
};

/* @argument names the one word that is no option, if the command takes such a word. */
struct diagnostic {
	const char *name;
	int (*run)(const struct request *request);
	const char *help, *impact;
	struct parameter options[MAX_OPTIONS];
	struct parameter argument;
};

static int class_histogram(const struct request *request)
{
	warn_of_counting_threads(request->value[1]);
	return show_histogram(request->inspection, !request->value[0]);
}

static int finalizer_info(const struct request *request)
{
	return show_finalizers(request->inspection);
}

static int heap_dump(const struct request *request)
{
	struct dump_request dump = { request->argument, !request->value[0], request->value[1] };
	const char *level = request->value[2];

	if (!dump.path)
		return fail(-EINVAL, "The argument 'filename' is mandatory.");
	return (strcmp(level, "none") ? parse_compression(level, &dump.level) : 0) ?:
	       dump_heap(request->inspection, &dump);
}

static int heap_info(const struct request *request)
{
	return show_heap_summary(request->inspection);
}

static int run_collector(const struct request *request)
{
	return collect_garbage(request->inspection);
}

static int thread_print(const struct request *request)
{
	if (request->value[1])
		warn_of_extended_dump();
	return show_threads(request->inspection, request->value[0]);
}

static int classloader_stats(const struct request *request)
{
	return show_loaders(request->inspection);
}

static int command_line(const struct request *request)
{
	return show_command_line(request->inspection);
}

static int flags(const struct request *request)
{
	return show_flags(request->inspection, request->value[0]);
}

static int native_memory(const struct request *request)
{
	const char *const *value = request->value;

	if (!!value[0] + !!value[1] + !!value[2] > 1)
		return fail(-EINVAL, "give at most one of summary, baseline and summary.diff");
	return show_native_memory(request->inspection, value[1] ? MEMORY_BASELINE :
				  value[2] ? MEMORY_DIFF : MEMORY_SUMMARY, value[3]);
}

static int system_properties(const struct request *request)
{
	return show_properties(request->inspection);
}

static int uptime(const struct request *request)
{
	return show_uptime(request->inspection, request->value[0]);
}

static int version(const struct request *request)
{
	return show_version(request->inspection);
}

static int give_help(const struct request *request);

#define WALKS_HEAP "High: pauses the VM for a walk of its heap, and without -all for a collection"

static const struct diagnostic diagnostics[] = {
	{ "GC.class_histogram", class_histogram, "Count the instances of each class.", WALKS_HEAP,
	  { { "-all", "Count unreachable objects too" },
	    { "-parallel", "Ignored: one thread counts", "0" } } },
	{ "GC.finalizer_info", finalizer_info, "Count the objects that wait to be finalized.",
	  "Medium: pauses the VM for a walk of that queue" },
	{ "GC.heap_dump", heap_dump, "Write the heap to a file, as HPROF.", WALKS_HEAP,
	  { { "-all", "Dump unreachable objects too" },
	    { "-overwrite", "Replace the file if it exists, or write to a pipe or a device" },
	    { "-gz", "Compress with gzip, from 1 (fastest) to 9 (smallest)", "none" } },
	  { "filename", "Where the dump goes" } },
	{ "GC.heap_info", heap_info, "Show how full each part of the heap is.", "Low" },
	{ "GC.run", run_collector, "Collect the whole heap, even under -XX:+DisableExplicitGC.",
	  "Medium: depends on what the heap holds" },
	{ "Thread.print", thread_print, "Show each thread's stack and locks, and any deadlock.",
	  "Medium: pauses the VM for a walk of its stacks, and with -l of its heap",
	  { { "-l", "Show the locks of java.util.concurrent that each thread owns" },
	    { "-e", "Ignored: " NO_EXTENDED_DUMP } } },
	{ "VM.classloader_stats", classloader_stats, "Show each loader's classes and Metaspace.",
	  "Low" },
	{ "VM.command_line", command_line, "Show how the VM was started.", "Low" },
	{ "VM.flags", flags, "Show the flags that were given or derived.", "Low",
	  { { "-all", "Show all flags" } } },
	{ "VM.native_memory", native_memory, "Show the kernel memory held for the VM.", "Low",
	  { { "summary", "Show it by category; the default" },
	    { "baseline", "Keep today's figures to compare with" },
	    { "summary.diff", "Show it with the changes since the baseline" },
	    { "scale", "The unit: B, KB, MB or GB", "KB" } } },
	{ "VM.system_properties", system_properties, "Show the system properties as they are now.",
	  "Low" },
	{ "VM.uptime", uptime, "Show how long the VM has run.", "Low",
	  { { "-date", "Show the date first" } } },
	{ "VM.version", version, "Show the versions of kjvm and of the class library.", "Low" },
	{ "help", give_help, "List the commands, or describe one.", "Low",
	  { { "-all", "Describe each in a line" } }, { "command", "The command to describe" } },
};

#define for_each_diagnostic(diagnostic)					\
	for (const struct diagnostic *diagnostic = diagnostics;		\
	     diagnostic < diagnostics + COUNT_OF(diagnostics); diagnostic++)

static int find_diagnostic(const char *name, const struct diagnostic **found)
{
	for_each_diagnostic(diagnostic) {
		*found = diagnostic;
		if (!strcmp(diagnostic->name, name))
			return 0;
	}
	return fail(-EINVAL, "Unknown diagnostic command '%s'; 'help' lists them", name);
}

static void describe(FILE *out, const struct diagnostic *diagnostic)
{
	const struct parameter *options = diagnostic->options, *argument = &diagnostic->argument;

	fprintf(out, "%s\n%s\n\nImpact: %s\n\nSyntax : %s%s", diagnostic->name, diagnostic->help,
		diagnostic->impact, diagnostic->name, options->name ? " [options]" : "");
	if (argument->name)
		fprintf(out, " <%s>\n\nArguments:\n\t%s :  %s (STRING, no default value)",
			argument->name, argument->name, argument->help);
	putc('\n', out);
	if (options->name)
		fputs("\nOptions: (each is <key> or <key>=<value>)\n", out);
	for (size_t i = 0; i < MAX_OPTIONS && options[i].name; i++)
		fprintf(out, "\t%s : [optional] %s (%s, %s)\n", options[i].name, options[i].help,
			options[i].initial ? "STRING" : "BOOLEAN", options[i].initial ?: "false");
}

static void write_help(const struct inspection *inspection, const struct diagnostic *only)
{
	struct json json = begin_json(inspection);

	json_object(&json, "commands");
	for_each_diagnostic(diagnostic)
		if (!only || only == diagnostic)
			json_string(&json, diagnostic->name, diagnostic->help);
	json_end(&json);
	json_end(&json);
}

static int give_help(const struct request *request)
{
	const struct diagnostic *only = NULL;
	FILE *out = request->inspection->out;

	if (request->argument && find_diagnostic(request->argument, &only))
		return -EINVAL;
	if (request->inspection->wants_json) {
		write_help(request->inspection, only);
	} else if (only) {
		describe(out, only);
	} else if (request->value[0]) {
		for_each_diagnostic(diagnostic)
			fprintf(out, "%s\n\t%s\n\n", diagnostic->name, diagnostic->help);
	} else {
		fputs("The following commands are available:\n", out);
		for_each_diagnostic(diagnostic)
			fprintf(out, "%s\n", diagnostic->name);
		fputs("\nFor more information about a specific command use 'help <command>'.\n",
		      out);
	}
	return 0;
}

/* @rest is what follows the option's name in its word. */
static int take_value(const struct parameter *option, const char *rest, const char **value)
{
	if (option->initial && !*rest)
		return fail(-EINVAL, "%s needs a value, as in %s=%s", option->name, option->name,
			    option->initial);
	if (option->initial)
		*value = rest + 1;
	else if (!*rest || !strcasecmp(rest, "=true"))
		*value = "true";
	else if (!strcasecmp(rest, "=false"))
		*value = NULL;
	else
		return fail(-EINVAL, "%s is true or false, not '%s'", option->name, rest + 1);
	return 0;
}

static int take_word(const struct diagnostic *diagnostic, const char *word, struct request *request)
{
	for (size_t i = 0; i < MAX_OPTIONS && diagnostic->options[i].name; i++) {
		const char *rest = after_prefix(word, diagnostic->options[i].name);

		if (rest && (!*rest || *rest == '='))
			return take_value(&diagnostic->options[i], rest, &request->value[i]);
	}
	if (!diagnostic->argument.name || request->argument || *word == '-')
		return fail(-EINVAL, "Unknown argument '%s' in diagnostic command; see 'help %s'",
			    word, diagnostic->name);
	request->argument = after_prefix(word, "filename=") ?: word;
	return 0;
}

int run_diagnostic(const struct inspection *inspection, char *const *words)
{
	struct request request = { inspection };
	const struct diagnostic *diagnostic;
	int error = find_diagnostic(*words ? *words++ : "help", &diagnostic);

	for (size_t i = 0; i < MAX_OPTIONS; i++)
		request.value[i] = diagnostic->options[i].initial;
	for (; *words && !error; words++)
		error = take_word(diagnostic, *words, &request);
	return error ?: diagnostic->run(&request);
}

/* Splits a line at spaces, except between single or double quotes. */
static int split_line(const char *line, struct strings *words)
{
	struct buffer word = {};
	char quote = '\0';

	for (;; line++) {
		if (*line && *line == quote) {
			quote = '\0';
		} else if (!quote && (*line == '"' || *line == '\'')) {
			quote = *line;
		} else if (*line && (quote || !isspace((unsigned char)*line))) {
			buffer_add_byte(&word, *line);
		} else if (word.size) {
			strings_add(words, word.data);
			buffer_truncate(&word, 0);
		}
		if (!*line)
			break;
	}
	words->failed |= word.failed;
	buffer_free(&word);
	return quote ? fail(-EINVAL, "a quote is not closed") : strings_check(words);
}

int run_diagnostic_line(const struct inspection *inspection, const char *line)
{
	struct strings words = {};
	int error = split_line(line, &words);

	if (!error && words.count && *words.item[0] != '#')
		error = run_diagnostic(inspection, words.item);
	strings_free(&words);
	return error;
}
