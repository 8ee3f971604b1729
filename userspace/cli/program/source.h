/* SPDX-License-Identifier: GPL-2.0 */
/* What the host's JDK does for the tool. */
#ifndef KJVM_SOURCE_H
#define KJVM_SOURCE_H

#include "common/buffer.h"
#include "scratch.h"

struct source {
	const char *path;
	const char *code;	/* of --eval, in place of a file; or NULL */
	const char *class_path;
	const char *release;	/* of --source, or NULL */
	const char *java_home;	/* of the class library */
};

/* Compiles into a new @scratch. Adds the main class to @name and the classes' folder to @root. */
int source_compile(const struct source *source, struct scratch *scratch, struct buffer *name,
		   struct buffer *root);

/* Fails unless @class_path has a loadable class @name with a main(). Runs none of its code. */
int try_main_class(const char *java_home, const char *class_path, const char *name);

#endif
