/* SPDX-License-Identifier: GPL-2.0 */
/* What to run. */
#ifndef LIBKJVM_LAUNCH_H
#define LIBKJVM_LAUNCH_H

#include <stdint.h>

#include "common/buffer.h"
#include "common/host.h"

#define CLASS_PATH_PROPERTY "java.class.path"
#define COMMAND_PROPERTY "sun.java.command"

struct libkjvm_launch {
	struct host_locale locale;
	uint32_t modules;		/* a set of modules.h */
	struct strings options;		/* for the kernel; all except --add-modules */
	struct strings properties;	/* "name=value", decoded */
	struct strings class_path;	/* entries, with wildcards expanded */
	struct strings eager;		/* those of them to submit whole */
	struct strings readable, writable;	/* the host's paths that are granted; absolute */
	char *main;			/* a class, or with @is_jar a path */
	bool is_jar;
	struct strings arguments;	/* decoded */

	/* What the queries of a launch have last returned. */
	struct buffer packed_options, found_main_class, found_class_path;
};

#endif
