// SPDX-License-Identifier: GPL-2.0
/* kjvm run: the java launcher, for a VM in the kernel. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "cli/base/signals.h"
#include "cli/jdk_tools/jdk_tools.h"
#include "launcher.h"

/* The kernel kills and frees a VM when its file is closed, so there is little else to do. */
static void leave(int number)
{
	jdk_tools_stop();
	_exit(STATUS_FOR_SIGNAL(number));
}

static void print_vm_options(void)
{
	const struct libkjvm_module_info *module;
	struct libkjvm *kjvm;

	if (!libkjvm_open(&kjvm) && !libkjvm_module_info(kjvm, &module))
		printf("\nOptions of the VM:\n%s", module->option_help);
	else
		puts("\nWith the module loaded, this also lists the VM's options, such as -Xmx.");
	libkjvm_close(kjvm);
}

static int open_log(struct run *run)
{
	const char *path = run->line.log_file;

	if (!path)
		return 0;
	run->log = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	return run->log < 0 ? fail_errno("-Xloggc: cannot write to '%s'", path) : 0;
}

static int serve(struct run *run)
{
	int status, signal_number;

	relay_signals(run->kjvm, leave);
	if (run->line.program)
		jdk_tools_start(run->id);
	status = libkjvm_serve(run->kjvm, STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO, run->log);
	signal_number = stop_relaying_signals();

	if (status == -EPIPE)
		return STATUS_FOR_SIGNAL(signal_number ?: SIGPIPE);
	if (status == -ECANCELED) {
		fprintf(stderr, "kjvm: %s\n", libkjvm_error());
		return STATUS_FOR_SIGNAL(signal_number ?: SIGKILL);
	}
	return status;
}

static int execute(struct run *run)
{
	const struct command_line *line = &run->line;
	int error;

	if (line->only_help)
		return print_help(&run_command);
	if (!line->program && !line->only_version)
		return fail_usage(&run_command, line->is_jar ? "-jar needs a jar" :
				  "name a class, a class file, a source file or -jar FILE to run");
	if (line->replaces || line->wait)
		return fail_usage(&run_command, "%s is for 'kjvm start'",
				  line->wait ? "--wait" : "--replace");
	on_ending_signals(leave);
	signal(SIGPIPE, SIG_IGN);
	error = create_vm(run) ?: open_log(run);
	if (!error && line->version_stream)
		error = print_java_version(run);
	if (!error && line->program)
		error = start_program(run);
	return error ?: serve(run);
}

static int run_main(char **words)
{
	struct run run = { .log = STDOUT_FILENO };
	int status = command_line_parse(&run.line, words) ?: execute(&run);

	jdk_tools_finish();
	run_free(&run);
	return status;
}

const struct command run_command = {
	.name = "run",
	.summary = "run a Java program in the kernel, as java would",
	.run = run_main,
	.print_more_help = print_vm_options,
	.help =
	"Usage: kjvm run [OPTIONS] CLASS [ARGUMENTS...]\n"
	"       kjvm run [OPTIONS] -jar FILE [ARGUMENTS...]\n"
	"       kjvm run [OPTIONS] FILE.class [ARGUMENTS...]\n"
	"       kjvm run [OPTIONS] FILE.java [ARGUMENTS...]\n"
	"       kjvm run [OPTIONS] --eval CODE [OPTIONS] [--] [ARGUMENTS...]\n"
	"\n"
	"Runs a Java program in a new VM in the kernel, with this command's standard\n"
	"streams, and exits with its status. Ctrl-C ends the VM after its shutdown hooks,\n"
	"which have 10 s, or until a second Ctrl-C.\n"
	"\n"
	"  -cp, -classpath, --class-path PATH\n"
	"                        folders and jars, with ':' between; FOLDER/* is all the\n"
	"                        jars in FOLDER. The default is $CLASSPATH, or else '.'.\n"
	"  -DNAME=VALUE          set a system property\n"
	"  --add-modules A,B     fail unless these modules are there; see 'kjvm library --help'\n"
	"  --allow net,trace,device\n"
	"                        let it filter packets, trace the kernel or serve a device\n"
	"  --allow socket        let it use sockets and look up host names\n"
	"  --allow policy        let it decide what processes may do, and signal them\n"
	"  --allow-read PATH     let it read that folder or file of the host; may be repeated\n"
	"  --allow-write PATH    let it change that folder or file too; may be repeated\n"
	"  --cpu-limit SECONDS   kill it once it has used that much CPU time\n"
	"  --eval CODE           run these statements, with the script API imported and the\n"
	"                        arguments in 'args'\n"
	"  --name NAME           a name that works wherever the VM's ID does\n"
	"  --source RELEASE      compile the file, whatever its name, for that release\n"
	"  -Xloggc:FILE          write the collector's log to FILE\n"
	"  -version, --version   print the version on stderr or stdout, and exit\n"
	"  -showversion, --show-version\n"
	"                        print the version on stderr or stdout, and go on\n"
	"  @FILE                 read more arguments from FILE\n"
	"  --disable-@files      take later arguments that start with '@' as they are\n",
};
