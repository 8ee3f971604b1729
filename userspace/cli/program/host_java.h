/* SPDX-License-Identifier: GPL-2.0 */
/* Starting the programs of the host's JDK, and on it the tool's own classes from cli/java/. */
#ifndef KJVM_HOST_JAVA_H
#define KJVM_HOST_JAVA_H

#include <limits.h>

#include "common/buffer.h"
#include "libkjvm.h"

#define CLI_JAR "kjvm-cli.jar"

/* Gives the JDK of the class library. If none is loaded, or @kjvm is NULL, gives the default. */
int host_java_home(struct libkjvm *kjvm, char home[PATH_MAX]);

/* Adds the options with which a JVM starts quickly, each after @prefix; for javac that is "-J". */
void host_java_add_options(const char *prefix, struct strings *command);

/*
 * Begins a @command that runs the tool's classes, with the script API on their class path. The
 * caller adds any properties, the main class and its arguments.
 */
int host_java_command(const char *java_home, struct strings *command);

/*
 * Runs @command with /dev/null as its stdin, and frees it. Returns 1 if it ran and failed; it has
 * then said why, on stderr.
 */
int host_java_run(struct strings *command);

/* Replaces this process with @command. Returns only if that fails. */
int host_java_exec(const struct strings *command);

#endif
