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

/* The file is not in the VM's tree, but the host may well have one at that path. */
#define KJVM_EOUTSIDE EREMOTE

static inline bool kjvm_is_status(long err)
{
	return err == -ENOMEM || err == -EINTR || err <= -KJVM_THROWN;
}

/* Returns strerror()'s text for a positive errno, with a note if a limit of kjvm is the cause. */
const char *kjvm_error_text(int error);

/*
 * Turns an error from the launcher into -EIO unless it is a known errno or -ENOMEM, so that it
 * cannot be mistaken for a status such as -KJVM_PENDING.
 */
int kjvm_launcher_error(int err);

/* Throws an IOException if @err is an errno. Returns 0 or a status unchanged. */
int kjvm_throw_io(struct kjvm_thread *thread, int err);

/* The same with a sun.nio.fs.UnixException. A GC point, and can be pending. */
int kjvm_throw_unix(struct kjvm_thread *thread, int err);

#endif
