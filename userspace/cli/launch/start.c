// SPDX-License-Identifier: GPL-2.0
/*
 * kjvm start: starting a program that stays in the kernel. Until libkjvm_commit(), the VM belongs
 * to this process and dies with it, so a start that fails or is interrupted leaves nothing behind.
 */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/base/signals.h"
#include "cli/control/health.h"
#include "cli/control/logs.h"
#include "launcher.h"
#include "predecessor.h"

/* How long to wait by default: for a program that must_be_ready(), and for any other. */
#define READY_WAIT_MS	60000
#define BRIEF_WAIT_MS	5000

/* After this long, the user is told what we are waiting for. */
#define QUIET_WAIT_MS	3000

#define HOW_TO_BE_READY	"return from main() or call Script.ready()"

struct start {
	struct run run;
	uint32_t wait_ms;
	uint32_t old;		/* the VM to replace, or 0 */
	const struct libkjvm_vm_status *status;
};

static bool is_undecided(const struct libkjvm_vm_status *status)
{
	return status->state == LIBKJVM_RUNNING && status->phase < LIBKJVM_PHASE_READY;
}

static int await(struct start *start, enum libkjvm_phase phase, uint32_t wait_ms)
{
	int error;

	do
		error = libkjvm_await(start->run.kjvm, 0, phase, wait_ms, &start->status);
	while (error == -EINTR);
	return error;
}

/* Ends the line that says why the start has failed. */
static int give_up(const struct start *start, int exit_status)
{
	if (start->old)
		fprintf(stderr, "; VM %u stays", start->old);
	fputc('\n', stderr);
	return exit_status;
}

/*
 * A program that filters packets or replaces another must signal that it is ready. Any other is
 * assumed to be ready after a while. Returns 1 or 0, or fails.
 */
static int must_be_ready(struct start *start)
{
	struct health health;

	return health_take(start->run.kjvm, 0, 0, &health) ?: start->old || *health.network;
}

static int await_ready(struct start *start)
{
	uint32_t quiet_ms, wait_ms = start->wait_ms;
	int result = must_be_ready(start);

	if (result < 0)
		return result;
	if (!start->run.line.wait)
		wait_ms = result ? READY_WAIT_MS : BRIEF_WAIT_MS;
	if (!result)
		return await(start, LIBKJVM_PHASE_READY, wait_ms);

	quiet_ms = wait_ms < QUIET_WAIT_MS ? wait_ms : QUIET_WAIT_MS;
	result = await(start, LIBKJVM_PHASE_READY, quiet_ms);
	if (!result && is_undecided(start->status) && wait_ms > quiet_ms) {
		fprintf(stderr, "kjvm: waiting up to %g s for the program to " HOW_TO_BE_READY "\n",
			wait_ms / 1e3);
		result = await(start, LIBKJVM_PHASE_READY, wait_ms - quiet_ms);
	}
	if (result || !is_undecided(start->status))
		return result;

	print_log_as_error(start->run.kjvm);
	fprintf(stderr, "kjvm: the program was not ready after %g s (--wait): it must %s",
		wait_ms / 1e3, HOW_TO_BE_READY);
	return give_up(start, EXIT_FAILURE);
}

/* Returns 0 if the VM is worth keeping. Otherwise shows why not, and returns an exit status. */
static int check_outcome(struct start *start)
{
	const struct libkjvm_vm_status *status = start->status;
	int result = EXIT_FAILURE;

	if (status->state == LIBKJVM_RUNNING && status->phase != LIBKJVM_PHASE_FAILED)
		return 0;
	if (status->state == LIBKJVM_EXITED && !status->status && !start->old)
		return 0;

	print_log_as_error(start->run.kjvm);
	if (status->state == LIBKJVM_KILLED) {
		fprintf(stderr, "kjvm: %s", *status->cause ? status->cause : "the VM was killed");
		result = STATUS_FOR_SIGNAL(SIGKILL);
	} else if (status->phase == LIBKJVM_PHASE_FAILED) {
		fputs("kjvm: the program failed to start", stderr);
	} else {
		fprintf(stderr, "kjvm: the program exited with status %d as it started",
			status->status);
		result = status->status ?: result;
	}
	return give_up(start, result);
}

static int launch(struct start *start)
{
	struct run *run = &start->run;
	int result = libkjvm_open(&run->kjvm);

	if (!result && run->line.replaces)
		result = find_predecessor(run->kjvm, &run->line, &start->old);
	result = result ?: create_vm(run) ?: libkjvm_prepare(run->kjvm, start->old);
	/*
	 * Print the VM's warnings about its options. They go to stderr, since stdout has only the
	 * ID.
	 */
	result = result ?: libkjvm_serve(run->kjvm, -1, STDERR_FILENO, STDERR_FILENO, -1);
	if (!result && run->line.version_stream) {
		run->line.version_stream = stderr;
		result = print_java_version(run);
	}
	return result ?: start_program(run);
}

static int commit(struct start *start)
{
	struct libkjvm *kjvm = start->run.kjvm;
	int result = libkjvm_commit(kjvm, GRACE_MS);

	/* The program has ended since we last checked. Its output will show why. */
	if (result == -ESRCH)
		print_log_as_error(kjvm);
	if (result)
		return result;
	printf("%u\n", start->run.id);
	fflush(stdout);
	if (start->old && libkjvm_stop(kjvm, start->old, GRACE_MS, 0, 0) > 0)
		warning("VM %u did not shut down in time, and was killed", start->old);
	return 0;
}

static int execute(struct start *start)
{
	const struct command_line *line = &start->run.line;
	int result = 0;

	if (line->only_help)
		return print_help(&start_command);
	if (!line->program)
		return fail_usage(&start_command,
				  "name a class, a class file, a source file or -jar FILE to start");
	if (line->log_file)
		warning("ignoring the file of -Xloggc: the collector's log goes to 'kjvm logs'");
	if (line->wait)
		result = parse_seconds(&start_command, "--wait", line->wait, &start->wait_ms);

	return result ?: launch(start) ?: await(start, LIBKJVM_PHASE_MAIN, UINT32_MAX) ?:
	       await_ready(start) ?: check_outcome(start) ?: commit(start);
}

static int start_main(char **words)
{
	struct start start = { .run.is_resident = true };
	int status = command_line_parse(&start.run.line, words) ?: execute(&start);

	run_free(&start.run);
	return status;
}

const struct command start_command = {
	.name = "start",
	.summary = "start a program that stays in the kernel",
	.run = start_main,
	.help =
	"Usage: kjvm start [OPTIONS] (CLASS | -jar FILE | FILE.class | FILE.java) [ARGUMENTS...]\n"
	"       kjvm start [OPTIONS] --eval CODE [OPTIONS] [--] [ARGUMENTS...]\n"
	"\n"
	"Starts a program in a VM that needs no process and outlives the login, and prints\n"
	"its ID once main() has returned or called kjvm.Script.ready(). A replacement or a\n"
	"program with the grant 'net' must do so within 60 s; any other is left running\n"
	"after 5 s. If the program fails before that, this shows its output and fails too.\n"
	"The whole class path is copied into the kernel, so keep it small.\n"
	"\n"
	"  --name NAME           a name that works wherever the ID does\n"
	"  --allow net,trace,device\n"
	"                        let it filter packets, trace the kernel or serve a device\n"
	"  --allow socket        let it use sockets and look up host names\n"
	"  --allow policy        let it decide what processes may do, and signal them\n"
	"  --allow-read PATH     let it read that folder or file of the host; may be repeated\n"
	"  --allow-write PATH    let it change that folder or file too; may be repeated\n"
	"  --replace             take over from your VM of that --name or, without one, of\n"
	"                        that program, if there is one; it stays if this fails\n"
	"  --replace=ID          take over from that VM, and inherit its name\n"
	"  --no-state            take over none of its state, as when it cannot give any\n"
	"  --restart=no          after a crash, keep its filters closed but do not restart it\n"
	"  --wait SECONDS        wait this long for it to be ready\n"
	"\n"
	"All options of 'kjvm run' work too. See also status, logs, attach, send and stop.\n",
};
