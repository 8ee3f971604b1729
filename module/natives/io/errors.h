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

/*
 * A grant is missing. Java is told ENOENT for the first, since the VM's own tree has no such file,
 * and EROFS for the second. Their text is in the thread; see kjvm_lacks_grant().
 */
#define KJVM_EOUTSIDE		200
#define KJVM_EUNWRITABLE	201

static inline bool kjvm_is_status(long err)
{
	return err == -ENOMEM || err == -EINTR || err <= -KJVM_THROWN;
}

/* Returns strerror()'s text for a positive errno, with a note if a limit of kjvm is the cause. */
const char *kjvm_error_text(int error);

/*
 * Turns an error from the launcher or a file system into -EIO unless it is a known errno or
 * -ENOMEM, so that it cannot be mistaken for a status such as -KJVM_PENDING.
 */
int kjvm_known_error(int err);

/* Returns @err, which is one of the two above, and notes the option that would grant @path. */
int kjvm_lacks_grant(struct kjvm_thread *thread, int err, struct kjvm_name path);

/* Throws @class with the text of the errno @err. A @path goes in front, as java.io has it. */
int kjvm_throw_errno(struct kjvm_thread *thread, enum kjvm_known_class class, jref path, int err);

/* Throws an IOException if @err is an errno. Returns 0 or a status unchanged. */
int kjvm_throw_io(struct kjvm_thread *thread, int err);

/* The same with a sun.nio.fs.UnixException. A GC point, and can be pending. */
int kjvm_throw_unix(struct kjvm_thread *thread, int err);

#endif
