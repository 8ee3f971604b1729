/* SPDX-License-Identifier: GPL-2.0 */
/* A temporary folder that does not outlive the tool. */
#ifndef KJVM_SCRATCH_H
#define KJVM_SCRATCH_H

#include <limits.h>
#include <signal.h>

/*
 * While a scratch folder exists, SIGHUP, SIGINT and SIGTERM are blocked, so that it gets removed.
 */
struct scratch {
	char path[PATH_MAX];	/* empty if there is none */
	sigset_t old_mask;
};

/* Where scratch folders go unless TMPDIR is set. */
const char *scratch_default_parent(void);

int scratch_create(struct scratch *scratch);

/* Makes the link @name in the folder, and the folders above it, to the file @target. */
int scratch_link(const struct scratch *scratch, const char *name, const char *target);

/* Makes the file @name in the same way. */
int scratch_write(const struct scratch *scratch, const char *name, const void *bytes, size_t size);

/* Harmless if there is none. */
void scratch_remove(struct scratch *scratch);

#endif
