/* SPDX-License-Identifier: GPL-2.0 */
/* The installed OpenJDK, whose class library kjvm runs. */
#ifndef KJVM_JDK_H
#define KJVM_JDK_H

#include <limits.h>

#include "buffer.h"

struct jdk {
	char home[PATH_MAX];		/* with links resolved */
	int release;			/* such as 17 */
	char version[64];		/* such as 17.0.9 */
	char runtime_version[128];	/* such as 17.0.9+9-Debian-1 */
	char date[32];			/* of the release; may be empty */
	char modules[4096];		/* their names, with spaces between them */
};

/* Takes @home, or if that is NULL then JAVA_HOME, or if that is unset the system's JDK. */
int jdk_find(struct jdk *jdk, const char *home);

/* Lists the files that the class library opens under java.home, relative to it. */
int jdk_list_data_files(const struct jdk *jdk, struct strings *names);

#endif
