// SPDX-License-Identifier: GPL-2.0
/*
 * kjvm shell: this process becomes the JDK's JShell, which runs "kjvm run" for each VM that it
 * needs. cli/java/kjvm/cli/KernelShell.java goes on from here.
 */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/base/command.h"
#include "cli/program/host_java.h"
#include "cmdline.h"
#include "common/wildcards.h"

static bool is_for_jshell(const char *option)
{
	return !strcmp(option, "-q") || !strcmp(option, "-s") || !strcmp(option, "-v") ||
	       !strcmp(option, "-");
}

static void add_options(const struct command_line *line, bool for_jshell, struct strings *command)
{
	for (size_t i = 0; i < line->vm_options.count; i++)
		if (is_for_jshell(line->vm_options.item[i]) == for_jshell)
			strings_add(command, line->vm_options.item[i]);
}

/* JShell expands no wildcards, and refuses an entry that is missing, which java would ignore. */
static int add_class_path(const struct command_line *line, struct strings *command)
{
	struct strings entries = {};
	struct buffer path = {};
	int error = class_path_expand(line->class_path ?: getenv("CLASSPATH") ?: "", &entries);

	for (size_t i = 0; i < entries.count; i++) {
		const char *entry = *entries.item[i] ? entries.item[i] : ".";

		if (access(entry, F_OK))
			warning("there is no %s; it is left off the class path", entry);
		else
			buffer_join(&path, ":", entry);
	}
	strings_addf(command, "--class-path=%s", path.data ?: ".");
	error = error ?: buffer_check(&path);
	strings_free(&entries);
	buffer_free(&path);
	return error;
}

static int build_command(const struct command_line *line, struct strings *command)
{
	char java_home[PATH_MAX], tool[PATH_MAX];
	struct libkjvm *kjvm = NULL;
	int error;

	if (!realpath("/proc/self/exe", tool))
		return fail_errno("cannot find this program's own path");
	error = libkjvm_open(&kjvm) ?: host_java_home(kjvm, java_home) ?:
		host_java_command(java_home, command);
	libkjvm_close(kjvm);
	strings_add(command, "kjvm.cli.KernelShell");

	strings_add(command, tool);
	strings_add(command, "run");
	add_options(line, false, command);
	if (line->log_file)
		strings_addf(command, "-Xloggc:%s", line->log_file);

	strings_add(command, "--");
	error = error ?: add_class_path(line, command);
	add_options(line, true, command);
	if (line->program) {
		strings_add(command, line->program);
		for (char **file = line->arguments; *file; file++)
			strings_add(command, *file);
	}
	return error;
}

static const char *find_unfit_option(const struct command_line *line)
{
	if (line->code)
		return "--eval";
	if (line->is_jar)
		return "-jar";
	if (line->source_release)
		return "--source";
	if (line->version_stream)
		return "-version";
	if (line->replaces)
		return "--replace";
	return line->wait ? "--wait" : NULL;
}

static int execute(const struct command_line *line)
{
	const char *unfit = find_unfit_option(line);
	struct strings command = {};
	int error;

	if (line->only_help)
		return print_help(&shell_command);
	if (unfit)
		return fail_usage(&shell_command, "%s is not for a shell", unfit);
	error = build_command(line, &command) ?: host_java_exec(&command);
	strings_free(&command);
	return error;
}

static int shell_main(char **words)
{
	struct command_line line;
	int status = command_line_parse(&line, words) ?: execute(&line);

	command_line_free(&line);
	return status;
}

const struct command shell_command = {
	.name = "shell",
	.summary = "try Java in the kernel, line by line, with JShell",
	.run = shell_main,
	.help =
	"Usage: kjvm shell [OPTIONS] [FILE...]\n"
	"\n"
	"Starts the JDK's JShell, with the script API imported, and runs its snippets in a\n"
	"VM in the kernel. It first runs the snippets of each FILE. With '-' for a FILE, it\n"
	"reads them from stdin, shows only what they print, and ends. Ctrl-C stops a\n"
	"snippet. /reset starts a new VM, and /exit ends the VM and all that it attached.\n"
	"\n"
	"  --allow net,trace,device,socket,policy\n"
	"  --allow-read PATH, --allow-write PATH\n"
	"                        the grants, as for 'kjvm run'\n"
	"  -cp, --class-path PATH\n"
	"                        folders and jars whose classes the snippets may use\n"
	"  --name NAME           a name that works wherever the VM's ID does\n"
	"  -q, -s, -v            have JShell say little, nothing, or much about each snippet\n"
	"\n"
	"The VM's options, such as -Xmx, work too; see 'kjvm run --help'.\n",
};
