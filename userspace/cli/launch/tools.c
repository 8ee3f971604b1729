// SPDX-License-Identifier: GPL-2.0
/* kjvm tool and kjvm probes: "kjvm run" for the scripts that are installed beside the API's jar. */
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/base/command.h"
#include "common/api_jar.h"

#define TOOLS_JAR "kjvm-tools.jar"

/* What may follow a tool's option, in this order. */
#define OPTIONAL_PATTERN	1
#define PATTERN			2
#define SECONDS			4

#define USAGE_SIZE 64

struct tool {
	const char *name, *class, *summary, *option;
	int operands;
};

static const struct tool tools[] = {
	{ "execsnoop", "ExecSnoop", "programs that start, and their arguments", "-x" },
	{ "opensnoop", "OpenSnoop", "files that are opened", NULL, OPTIONAL_PATTERN },
	{ "tcpconnect", "TcpConnect", "TCP connections that are tried" },
	{ "tcplife", "TcpLife", "TCP connections that end, with their traffic" },
	{ "runqlat", "RunQLat", "how long threads wait for a CPU", NULL, SECONDS },
	{ "biolatency", "BioLatency", "how long block devices take", NULL, SECONDS },
	{ "offcputime", "OffCpuTime", "where threads sleep, and for how long", NULL, SECONDS },
	{ "funccount", "FuncCount", "calls of kernel functions", NULL, PATTERN | SECONDS },
	{ "syscount", "SysCount", "system calls, with -P by process", "-P", SECONDS },
	{ "profile", "Profile", "the stacks that the CPUs run", NULL, SECONDS },
};

static int run_tool(const struct tool *tool, char **arguments)
{
	char jar[PATH_MAX], **words, **next;
	size_t count = 0;
	int status = api_jar_find_beside(jar, TOOLS_JAR);

	if (status)
		return status;
	while (arguments[count])
		count++;
	words = calloc(count + 8, sizeof(*words));
	if (!words)
		return fail(-ENOMEM, "out of memory");
	next = words;
	*next++ = "--allow=trace";
	*next++ = "-cp";
	*next++ = jar;
	*next++ = (char *)tool->class;
	memcpy(next, arguments, count * sizeof(*words));
	status = run_command.run(words);
	free(words);
	return status;
}

static const char *usage_of(const struct tool *tool, char usage[USAGE_SIZE])
{
	snprintf(usage, USAGE_SIZE, "%s%s%s%s%s%s%s", tool->name,
		 tool->option ? " [" : "", tool->option ?: "", tool->option ? "]" : "",
		 tool->operands & OPTIONAL_PATTERN ? " [PATTERN]" : "",
		 tool->operands & PATTERN ? " PATTERN" : "",
		 tool->operands & SECONDS ? " [SECONDS]" : "");
	return usage;
}

static void print_tools(void)
{
	char usage[USAGE_SIZE];

	for (size_t i = 0; i < COUNT_OF(tools); i++)
		printf("  %-28s %s\n", usage_of(&tools[i], usage), tools[i].summary);
}

static bool is_seconds(const char *word)
{
	return *word && strlen(word) <= 9 && !word[strspn(word, "0123456789")];
}

/* The scripts stay short by trusting their arguments, so those are checked here. */
static int check_arguments(const struct tool *tool, char **words)
{
	char usage[USAGE_SIZE];

	if (*words && tool->option && !strcmp(*words, tool->option))
		words++;
	if (*words && **words != '-' && tool->operands & (OPTIONAL_PATTERN | PATTERN))
		words++;
	else if (!*words && tool->operands & PATTERN)
		return fail_usage(&tool_command, "a pattern is missing in: %s",
				  usage_of(tool, usage));
	if (*words && tool->operands & SECONDS && is_seconds(*words))
		words++;
	if (*words)
		return fail_usage(&tool_command, "'%s' does not fit: %s", *words,
				  usage_of(tool, usage));
	return 0;
}

static int tool_main(char **words)
{
	if (!words[0])
		return fail_usage(&tool_command, "name a tool, such as execsnoop");
	if (words[1] && is_help_option(words[1]))
		return print_help(&tool_command);
	for (size_t i = 0; i < COUNT_OF(tools); i++)
		if (!strcmp(words[0], tools[i].name))
			return check_arguments(&tools[i], words + 1) ?:
			       run_tool(&tools[i], words + 1);
	return fail_usage(&tool_command, "there is no tool '%s'", words[0]);
}

const struct command tool_command = {
	.name = "tool",
	.summary = "run one of the tracing tools, such as execsnoop",
	.run = tool_main,
	.print_more_help = print_tools,
	.help =
	"Usage: kjvm tool NAME [ARGUMENTS...]\n"
	"\n"
	"Runs a tracing tool in a new VM, until Ctrl-C or for the given seconds. Each is a\n"
	"short script, whose source is installed in share/kjvm/tools.\n"
	"\n",
};

static int probes_main(char **words)
{
	static const struct tool lister = { .class = "Probes" };

	if (!words[0] || words[1])
		return fail_usage(&probes_command, "give one pattern, such as 'vfs_*'");
	return run_tool(&lister, words);
}

const struct command probes_command = {
	.name = "probes",
	.summary = "list what can be traced, with the types of the arguments",
	.run = probes_main,
	.help =
	"Usage: kjvm probes PATTERN\n"
	"\n"
	"Lists the system calls, tracepoints and kernel functions whose names match PATTERN,\n"
	"which may have the shell's wildcards. To list one kind only, start it with\n"
	"'syscall:', 'tracepoint:' or 'kprobe:'. The functions and the markers of a program\n"
	"or library are listed by 'uprobe:PATH:PATTERN' and 'usdt:PATH:PATTERN'.\n",
};
