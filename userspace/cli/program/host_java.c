// SPDX-License-Identifier: GPL-2.0
/* Starting the programs of the host's JDK. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/api_jar.h"
#include "common/file.h"
#include "common/host.h"
#include "common/jdk.h"
#include "host_java.h"

int host_java_home(struct libkjvm *kjvm, char home[PATH_MAX])
{
	const struct libkjvm_library_info *library;
	int error = kjvm ? libkjvm_library_info(kjvm, &library) : -ENOPKG;
	struct jdk jdk;

	if (error == -ENOPKG)
		return jdk_find(&jdk, NULL) ?: path_join(home, jdk.home, "");
	return error ?: path_join(home, library->java_home, "");
}

void host_java_add_options(const char *prefix, struct strings *command)
{
	strings_addf(command, "%s-XX:TieredStopAtLevel=1", prefix);
	strings_addf(command, "%s-XX:+UseSerialGC", prefix);
	strings_addf(command, "%s-XX:-UsePerfData", prefix);
}

int host_java_command(const char *java_home, struct strings *command)
{
	char api[PATH_MAX], own[PATH_MAX];
	int error = api_jar_find(api) ?: api_jar_find_beside(own, CLI_JAR);

	if (error)
		return error;
	strings_addf(command, "%s/bin/java", java_home);
	host_java_add_options("", command);
	strings_addf(command, "--class-path=%s:%s", own, api);
	return 0;
}

static int fail_to_run(const char *program, int error)
{
	return fail(-error, "cannot run %s: %s; this takes a JDK (on Debian: %s)", program,
		    strerror(error), "apt install default-jdk-headless");
}

/* In the C locale javac can handle only ASCII, in sources and in class names, so give it UTF-8. */
static void build_environment(struct strings *environment)
{
	struct host_locale locale;
	bool is_plain;

	host_read_locale(&locale);
	is_plain = host_locale_is_plain(&locale);
	for (char **entry = environ; *entry; entry++)
		if (!is_plain || !after_prefix(*entry, "LC_ALL="))
			strings_add(environment, *entry);
	if (is_plain)
		strings_add(environment, "LC_ALL=C.UTF-8");
}

/* Starts a command with /dev/null as its stdin, and unblocks the signals that we block. */
static int spawn(char **command, char **environment, pid_t *child)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t none;
	int error;

	sigemptyset(&none);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, &none);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
	error = posix_spawnp(child, command[0], &actions, &attributes, command, environment);
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	return error ? fail_to_run(command[0], error) : 0;
}

int host_java_run(struct strings *command)
{
	struct strings environment = {};
	int error, status;
	pid_t child;

	build_environment(&environment);
	error = strings_check(command) ?: strings_check(&environment) ?:
		spawn(command->item, environment.item, &child);
	if (!error && TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
		error = fail_errno("cannot wait for %s", command->item[0]);
	strings_free(command);
	strings_free(&environment);
	return error ?: !!status;
}

int host_java_exec(const struct strings *command)
{
	int error = strings_check(command);

	if (error)
		return error;
	execv(command->item[0], command->item);
	return fail_to_run(command->item[0], errno);
}
