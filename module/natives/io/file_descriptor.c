// SPDX-License-Identifier: GPL-2.0
/* java.io.FileDescriptor, and its cleaner. */
#include "natives/io/transfer.h"

/* Only Windows has handles; elsewhere the library expects -1. */
static int get_handle(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, -1);
}

static int close_descriptor(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int fd = kjvm_fd_of(thread, args[0].ref), err;

	if (fd < 0)
		return 0;
	kjvm_set(thread, s32, args[0].ref, FileDescriptor_fd, -1);
	err = kjvm_close(thread, fd);
	/* Nothing has been done, and this native will be run again. */
	if (err == -ENOMEM)
		kjvm_set(thread, s32, args[0].ref, FileDescriptor_fd, fd);
	return kjvm_throw_io(thread, err);
}

static int sync_descriptor(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int err = kjvm_on_fd(thread, KJVM_OP(FD_SYNC, .fd = kjvm_fd_of(thread, args[0].ref)));

	if (!err || kjvm_is_status(err))
		return err;
	return kjvm_throw(thread, KJVM_SyncFailedException, "sync failed");
}

static const struct kjvm_native methods[] = {
	{ "close0", "()V", close_descriptor },
	{ "getAppend", "(I)Z", kjvm_native_zero },
	{ "getHandle", "(I)J", get_handle },
	{ "sync", "()V", sync_descriptor },
};

KJVM_NATIVES(FileDescriptor, "java/io/FileDescriptor", methods);

static int cleanup_close(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return args[0].i < 0 ? 0 : kjvm_throw_io(thread, kjvm_close(thread, args[0].i));
}

static const struct kjvm_native cleanable_methods[] = {
	{ "cleanupClose0", "(IJ)V", cleanup_close },
};

KJVM_NATIVES(FileCleanable, "java/io/FileCleanable", cleanable_methods);
