// SPDX-License-Identifier: GPL-2.0
/* kjvm tool and kjvm probes: "kjvm run" for the scripts that are installed beside the API's jar. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/base/command.h"
#include "common/api_jar.h"

#define TOOLS_JAR "kjvm-tools.jar"

struct tool {
	const char *name, *class, *usage;
};

static const struct tool tools[] = {
	{ "execsnoop", "ExecSnoop", "[-x]               programs that start, and their arguments" },
	{ "opensnoop", "OpenSnoop", "[PATTERN]          files that are opened" },
	{ "tcpconnect", "TcpConnect", "                   TCP connections that are tried" },
	{ "tcplife", "TcpLife", "                   TCP connections that end, with their traffic" },
	{ "runqlat", "RunQLat", "[SECONDS]          how long threads wait for a CPU" },
	{ "biolatency", "BioLatency", "[SECONDS]          how long block devices take" },
	{ "offcputime", "OffCpuTime", "[SECONDS]          where threads sleep, and for how long" },
	{ "funccount", "FuncCount", "PATTERN [SECONDS]  calls of kernel functions" },
	{ "syscount", "SysCount", "[-P] [SECONDS]     system calls, with -P by process" },
	{ "profile", "Profile", "[SECONDS]          the stacks that the CPUs run" },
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

static void print_tools(void)
{
	for (size_t i = 0; i < COUNT_OF(tools); i++)
		printf("  %-10s %s\n", tools[i].name, tools[i].usage);
}

static int tool_main(char **words)
{
	if (!words[0])
		return fail_usage(&tool_command, "name a tool, such as execsnoop");
	if (words[1] && is_help_option(words[1]))
		return print_help(&tool_command);
	for (size_t i = 0; i < COUNT_OF(tools); i++)
		if (!strcmp(words[0], tools[i].name))
			return run_tool(&tools[i], words + 1);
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
