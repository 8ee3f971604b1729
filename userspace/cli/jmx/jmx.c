// SPDX-License-Identifier: GPL-2.0
/*
 * kjvm jmx. JMX clients speak Java's RMI, so this process becomes a stock JVM that runs the bridge
 * in cli/java/kjvm/cli/jmx/. A child stays behind as the relay between that bridge and the VM. Each
 * of the two ends when the other closes their socket.
 */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "cli/base/signals.h"
#include "cli/program/host_java.h"
#include "relay.h"

#define BOOT_WAIT_MS 10000

static const struct option options[] = {
	{ "port", required_argument, NULL, 'p' },
	{}
};

static int set_port(int option, const char *argument, void *context)
{
	long *port = context;
	char *end;

	*port = strtol(argument, &end, 10);
	if (*end || *port < 1 || *port > UINT16_MAX)
		return fail_usage(&jmx_command, "the port must be from 1 to 65535, not '%s'",
				  argument);
	return 0;
}

static int describe_target(struct libkjvm *kjvm, struct jmx_target *target)
{
	const struct libkjvm_vm_status *status;
	const struct libkjvm_vm_info *vm;
	int error = libkjvm_describe(kjvm, target->id, &vm) ?:
		    libkjvm_await(kjvm, target->id, LIBKJVM_PHASE_MAIN, BOOT_WAIT_MS, &status);

	if (error)
		return error;
	if (status->state != LIBKJVM_RUNNING)
		return fail(-ESRCH, "VM %u is not running", target->id);
	target->owner = vm->uid;
	target->name = strdup(status->name);
	return target->name ? 0 : fail_no_memory();
}

static int build_command(struct libkjvm *kjvm, long port, uint32_t owner, struct strings *command)
{
	char home[PATH_MAX];
	int error = host_java_home(kjvm, home) ?: host_java_command(home, command);

	/* The URL must be the first line, so the JVM's own warnings go to stderr. */
	strings_split(command, "-Xlog:disable -Xlog:all=warning:stderr -Xmx512m", ' ');
	strings_add(command, "kjvm.cli.jmx.Bridge");
	strings_addf(command, "%ld", port);
	strings_addf(command, "%u", owner);
	return error;
}

/*
 * Ctrl-C reaches both processes, and the relay leaves it to the bridge. It ends with _exit(),
 * because some of its threads may still be waiting for the VM.
 */
static void run_relay(struct libkjvm *kjvm, struct jmx_target *target, int socket)
{
	on_ending_signals(SIG_IGN);
	signal(SIGPIPE, SIG_IGN);
	if (relay_jmx(kjvm, target, socket))
		fprintf(stderr, "kjvm: %s\n", libkjvm_error());
	_exit(0);
}

/* Returns only if it fails. */
static int serve(struct libkjvm *kjvm, struct jmx_target *target, const struct strings *command)
{
	int ends[2];
	pid_t relay;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return fail_errno("cannot make a socket");
	relay = fork();
	if (relay < 0)
		return fail_errno("cannot start a process");
	if (!relay) {
		close(ends[0]);
		run_relay(kjvm, target, ends[1]);
	}
	dup2(ends[0], STDIN_FILENO);
	return host_java_exec(command);
}

static int jmx_main(char **words)
{
	struct jmx_target target = {};
	struct strings command = {};
	struct libkjvm *kjvm = NULL;
	long port = 0;
	int error;

	error = parse_options(&jmx_command, words, set_port, &port) ?:
		parse_required_vm(&jmx_command, words, &target.id) ?: libkjvm_open(&kjvm) ?:
		describe_target(kjvm, &target) ?:
		build_command(kjvm, port, target.owner, &command) ?: serve(kjvm, &target, &command);
	strings_free(&command);
	free(target.name);
	libkjvm_close(kjvm);
	return error;
}

const struct command jmx_command = {
	.name = "jmx",
	.summary = "serve a VM's MBeans to JConsole and VisualVM",
	.options = options,
	.run = jmx_main,
	.help =
	"Usage: kjvm jmx [--port PORT] ID\n"
	"\n"
	"Prints a JMX URL, and serves the VM's platform beans and its own MBeans there\n"
	"until Ctrl-C or the VM's end. It listens on loopback only, and admits only the\n"
	"VM's owner and root. The VM needs no grant and no option.\n"
	"\n"
	"  -p, --port PORT   listen on that port, as for an SSH tunnel; the default is any\n",
};
