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
	char *main;			/* a class, or with @is_jar a path */
	bool is_jar;
	struct strings arguments;	/* decoded */
};

/* Adds the options as the module takes them, each with a zero byte behind it. */
void launch_pack_options(const struct libkjvm_launch *launch, struct buffer *packed);

/* Gives the main class, and the host's jars and folders that the VM would see. Both start empty. */
int launch_locate(const struct libkjvm_launch *launch, struct buffer *main_class,
		  struct buffer *class_path);

#endif
