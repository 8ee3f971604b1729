/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Why a file operation failed. Code in natives/io/ returns one of the errnos
 * below, negated, or else a status as runtime/thread.h describes. The native at
 * the top turns an errno into the exception that its class throws.
 */
#ifndef KJVM_NATIVES_IO_ERRORS_H
#define KJVM_NATIVES_IO_ERRORS_H

#include <linux/errno.h>

#include "runtime/thread.h"

/* No such file in the tree, in a place where the host may well have one. */
#define KJVM_EOUTSIDE EREMOTE

static inline bool kjvm_is_status(long err)
{
	return err == -ENOMEM || err == -EINTR || err <= -KJVM_THROWN;
}

/* For a positive errno: the C library's words and, where kjvm is the cause, that too. */
const char *kjvm_error_text(int error);

/* What the launcher gave as its reason, made into an errno that cannot pass for a status. */
int kjvm_launcher_error(int err);

/* Throws an IOException for an errno. Passes 0 and a status on. */
int kjvm_throw_io(struct kjvm_thread *thread, int err);

/* The same with a sun.nio.fs.UnixException. A GC point, and can be pending. */
int kjvm_throw_unix(struct kjvm_thread *thread, int err);

#endif
