// SPDX-License-Identifier: GPL-2.0
/*
 * The file natives that Java 21 or 25 has added, or given other arguments. Those that only have a
 * new name are in natives/renamed.c.
 */
#include <linux/fcntl.h>

#include "natives/io/files.h"
#include "natives/io/transfer.h"

#define FD		"Ljava/io/FileDescriptor;"
#define ATTRIBUTES	"Lsun/nio/fs/UnixFileAttributes;"

#define UNSUPPORTED	(-4)	/* sun.nio.ch.IOStatus */

static int system_call(struct kjvm_thread *thread, const char *name, const char *descriptor,
		       union kjvm_slot *args)
{
	return kjvm_forward_native(thread, &kjvm_natives_UnixNativeDispatcher, name, descriptor,
				   args);
}

/* Returns the number of the error where Java 17's native has thrown a UnixException, or else 0. */
static int return_errno(struct kjvm_thread *thread, int status)
{
	jref exception = thread->thrown.object;

	if (status != -KJVM_THROWN || !kjvm_is_instance(thread, exception, KJVM_UnixException))
		return status ?: kjvm_return_int(thread, 0);
	kjvm_clear_exception(thread);
	return kjvm_return_int(thread, kjvm_get(thread, s32, exception, UnixException_errno));
}

static int do_access(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return return_errno(thread, system_call(thread, "access0", "(JI)V", args));
}

/*
 * The library's stat() turns the number into an exception again, but that one could not say that
 * the path is outside the VM's reach. So for that caller, let the original exception through.
 */
static int do_stat(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int status = system_call(thread, "stat0", "(J" ATTRIBUTES ")V", args);
	struct kjvm_walk caller = { .fp = args };

	if (status && kjvm_walk_next(&caller) && kjvm_name_is(caller.method->info->name, "stat"))
		return status;
	return return_errno(thread, status);
}

/*
 * (int folder, long path, long accessed, long modified, int flags), with times in nanoseconds. The
 * folder is always the working one, because the library is told that there is no openat().
 */
static int do_utimensat(struct kjvm_thread *thread, union kjvm_slot *args)
{
	union kjvm_slot older[] = {
		[0] = args[1],
		[2] = { .j = args[3].j / NSEC_PER_USEC },
		[4] = { .j = args[5].j / NSEC_PER_USEC },
	};

	return system_call(thread, args[7].i & AT_SYMLINK_NOFOLLOW ? "lutimes0" : "utimes0",
			   "(JJJ)V", older);
}

static const struct kjvm_native system_calls[] = {
	{ "access0", "(JI)I", do_access },
	{ "fchmodatNoFollowSupported0", "()Z", kjvm_native_zero },
	{ "stat0", "(J" ATTRIBUTES ")I", do_stat },
	{ "utimensat0", "(IJJJI)V", do_utimensat },
};

KJVM_NATIVES(NewerSystemCalls, "sun/nio/fs/UnixNativeDispatcher", system_calls);

/* (int to, int from, long buffer, int size, long cancel), for a file that claims to be empty. */
static int buffered_copy(struct kjvm_thread *thread, union kjvm_slot *args)
{
	union kjvm_slot older[] = { args[0], args[1], args[5] };

	return kjvm_forward_native(thread, &kjvm_natives_UnixCopyFile, "transfer", "(IIJ)V", older);
}

static const struct kjvm_native copy_methods[] = {
	{ "bufferedCopy0", "(IIJIJ)V", buffered_copy },
};

KJVM_NATIVES(NewerCopy, "sun/nio/fs/UnixFileSystem", copy_methods);

/* Whether @descriptor is a standard stream, or closed, and so has no size or position. */
static bool is_stream(struct kjvm_thread *thread, jref descriptor)
{
	int fd = kjvm_fd_of(thread, descriptor);

	return !kjvm_is_host_fd(thread, fd) && kjvm_fd_seek(thread->vm, fd, 0, true) < 0;
}

static int is_regular_file(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, !is_stream(thread, args[1].ref));
}

static const struct kjvm_native input_methods[] = {
	{ "isRegularFile0", "(" FD ")Z", is_regular_file },
};

KJVM_NATIVES(NewerFileInputStream, "java/io/FileInputStream", input_methods);

static int is_other(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, is_stream(thread, args[0].ref));
}

static int available(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_io_int(thread,
				  kjvm_fd_available(thread, kjvm_fd_of(thread, args[0].ref)));
}

static const struct kjvm_native dispatcher_methods[] = {
	{ "available0", "(" FD ")I", available },
	{ "isOther0", "(" FD ")Z", is_other },
};

KJVM_NATIVES(NewerFileDispatcher, "sun/nio/ch/UnixFileDispatcherImpl", dispatcher_methods);

/* When it is told this, the library copies the bytes by itself. */
static int no_transfer(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, UNSUPPORTED);
}

static const struct kjvm_native transfer_methods[] = {
	{ "transferFrom0", "(" FD FD "JJZ)J", no_transfer },
	{ "transferTo0", "(" FD "JJ" FD "Z)J", no_transfer },
};

KJVM_NATIVES(NewerTransfers, "sun/nio/ch/FileDispatcherImpl", transfer_methods);

/* (FileDescriptor fd, long[] result), which gets the device and the inode. */
static int init_file_key(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_file_request *request = KJVM_OP(FD_STAT, .fd = kjvm_fd_of(thread, args[0].ref));
	s64 *result;
	int err;

	if (!args[1].ref || kjvm_length(thread, args[1].ref) != 2)
		return kjvm_throw_bare(thread, KJVM_IllegalArgumentException);
	err = kjvm_on_fd(thread, request);
	if (err)
		return kjvm_throw_io(thread, err);
	result = kjvm_elements(thread, args[1].ref);
	result[0] = request->status.device;
	result[1] = request->status.number;
	return 0;
}

static const struct kjvm_native file_key_methods[] = {
	{ "init", "(" FD "[J)V", init_file_key },
};

KJVM_NATIVES(NewerFileKey, "sun/nio/ch/FileKey", file_key_methods);

static int max_write_size(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, S32_MAX);
}

static const struct kjvm_native io_util_methods[] = {
	{ "writevMax", "()J", max_write_size },
};

KJVM_NATIVES(NewerIOUtil, "sun/nio/ch/IOUtil", io_util_methods);
