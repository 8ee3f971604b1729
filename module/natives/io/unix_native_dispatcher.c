// SPDX-License-Identifier: GPL-2.0
/*
 * sun.nio.fs.UnixNativeDispatcher: the system calls under java.nio.file. It is told
 * that there is no openat() and no extended attribute, and does without.
 */
#include <linux/fcntl.h>
#include <linux/stat.h>

#include "natives/io/files.h"
#include "natives/io/transfer.h"

#define ATTRIBUTES "Lsun/nio/fs/UnixFileAttributes;"

/* What init() tells the library. */
#define SUPPORTS_FUTIMES	BIT(2)
#define SUPPORTS_FUTIMENS	BIT(3)
#define SUPPORTS_LUTIMES	BIT(4)

static int return_bytes(struct kjvm_thread *thread, struct kjvm_name text)
{
	return kjvm_return_new(thread, kjvm_new_bytes(thread, text.bytes, text.length));
}

static int return_count(struct kjvm_thread *thread, long count)
{
	return count < 0 ? kjvm_throw_unix(thread, count) : kjvm_return_int(thread, count);
}

static int do_getcwd(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return return_bytes(thread, kjvm_working_folder(thread->vm));
}

static int do_strerror(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return return_bytes(thread, kjvm_name_of(kjvm_error_text(args[0].i)));
}

/* (long path, int flags, int mode) */
static int do_open(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_file_request *request = KJVM_OP(FILE_OPEN, .open_flags = args[2].u,
						    .mode = args[3].u);

	return return_count(thread, kjvm_on_memory(thread, request, args[0].j));
}

static int do_close(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int err = kjvm_close(thread, args[0].i);

	/* Before Java 21 it declares no exception. */
	return kjvm_is_status(err) || (thread->vm->java >= 21 && err != -EBADF) ?
	       kjvm_throw_unix(thread, err) : 0;
}

/* (int fd, long address, int size) */
static int do_read(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_span span = kjvm_span_of_memory(args[1].j, args[3].i);

	return return_count(thread, kjvm_fd_read(thread, args[0].i, span, KJVM_AT_POSITION));
}

static int do_write(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_span span = kjvm_span_of_memory(args[1].j, args[3].i);

	return return_count(thread, kjvm_fd_write(thread, args[0].i, span) ?: (long)span.size);
}

/* The path is the first argument. */
static int on_path(struct kjvm_thread *thread, const union kjvm_slot *args,
		   struct kjvm_file_request *request)
{
	return kjvm_throw_unix(thread, kjvm_on_memory(thread, request, args[0].j));
}

/* The descriptor is the first argument. */
static int on_fd(struct kjvm_thread *thread, const union kjvm_slot *args,
		 struct kjvm_file_request *request)
{
	request->fd = args[0].i;
	return kjvm_throw_unix(thread, kjvm_on_fd(thread, request));
}

static int describe(struct kjvm_thread *thread, const struct kjvm_file_status *status, jref to)
{
	if (!to)
		return kjvm_throw_null(thread);
	kjvm_set(thread, s32, to, UnixFileAttributes_st_mode, status->mode);
	kjvm_set(thread, s64, to, UnixFileAttributes_st_dev, status->device);
	kjvm_set(thread, s64, to, UnixFileAttributes_st_ino, status->number);
	kjvm_set(thread, s64, to, UnixFileAttributes_st_rdev, status->special_device);
	kjvm_set(thread, s32, to, UnixFileAttributes_st_nlink, status->links);
	kjvm_set(thread, s32, to, UnixFileAttributes_st_uid, status->uid);
	kjvm_set(thread, s32, to, UnixFileAttributes_st_gid, status->gid);
	kjvm_set(thread, s64, to, UnixFileAttributes_st_size, status->size);
	kjvm_set(thread, s64, to, UnixFileAttributes_st_atime_sec, status->accessed.seconds);
	kjvm_set(thread, s64, to, UnixFileAttributes_st_atime_nsec, status->accessed.nanoseconds);
	kjvm_set(thread, s64, to, UnixFileAttributes_st_ctime_sec, status->changed.seconds);
	kjvm_set(thread, s64, to, UnixFileAttributes_st_ctime_nsec, status->changed.nanoseconds);
	kjvm_set(thread, s64, to, UnixFileAttributes_st_mtime_sec, status->modified.seconds);
	kjvm_set(thread, s64, to, UnixFileAttributes_st_mtime_nsec, status->modified.nanoseconds);
	return 0;
}

static int stat_path(struct kjvm_thread *thread, union kjvm_slot *args, u32 flags)
{
	struct kjvm_file_request *request = KJVM_OP(FILE_STAT, .flags = flags);

	return on_path(thread, args, request) ?: describe(thread, &request->status, args[2].ref);
}

static int do_stat(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return stat_path(thread, args, 0);
}

static int do_lstat(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return stat_path(thread, args, KJVM_NO_FOLLOW);
}

static int do_fstat(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_file_request *request = KJVM_OP(FD_STAT);

	return on_fd(thread, args, request) ?: describe(thread, &request->status, args[1].ref);
}

/* Returns 0 if there is no such file. */
static int get_mode(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_file_request *request = KJVM_OP(FILE_STAT);
	int err = kjvm_on_memory(thread, request, args[0].j);

	return kjvm_is_status(err) ? err : kjvm_return_int(thread, err ? 0 : request->status.mode);
}

static int exists(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int err = kjvm_on_memory(thread, KJVM_OP(FILE_ACCESS), args[0].j);

	return kjvm_is_status(err) ? err : kjvm_return_int(thread, !err);
}

static int do_access(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return on_path(thread, args, KJVM_OP(FILE_ACCESS, .mode = args[2].u));
}

static int do_realpath(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return on_path(thread, args, KJVM_OP(FILE_REAL_PATH));
}

static int do_readlink(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return on_path(thread, args, KJVM_OP(FILE_READ_LINK));
}

/* A folder's stream is just a descriptor. */
static int do_opendir(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int fd = kjvm_on_memory(thread, KJVM_OP(FILE_OPEN, .open_flags = O_RDONLY | O_DIRECTORY),
				args[0].j);

	return fd < 0 ? kjvm_throw_unix(thread, fd) : kjvm_return_long(thread, fd);
}

static int do_readdir(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_throw_unix(thread, kjvm_on_fd(thread, KJVM_OP(FD_NEXT_NAME, .fd = args[0].j)));
}

static int do_closedir(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_throw_unix(thread, kjvm_close(thread, args[0].j));
}

static int do_mkdir(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return on_path(thread, args, KJVM_OP(FILE_MAKE_FOLDER, .mode = args[2].u));
}

static int do_mknod(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_throw_unix(thread, -ENXIO);
}

static int do_rmdir(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return on_path(thread, args, KJVM_OP(FILE_REMOVE, .mode = S_IFDIR));
}

static int do_unlink(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return on_path(thread, args, KJVM_OP(FILE_REMOVE, .mode = S_IFREG));
}

static int on_two_paths(struct kjvm_thread *thread, struct kjvm_file_request *request, u64 path,
			u64 other_path)
{
	struct kjvm_path_source other = kjvm_path_in_memory(other_path);

	other.is_link_text = request->op == KJVM_FILE_MAKE_SYMLINK;
	return kjvm_throw_unix(thread,
			       kjvm_on_paths(thread, request, kjvm_path_in_memory(path), &other));
}

static int do_link(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return on_two_paths(thread, KJVM_OP(FILE_LINK), args[0].j, args[2].j);
}

static int do_rename(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return on_two_paths(thread, KJVM_OP(FILE_RENAME), args[0].j, args[2].j);
}

static int do_symlink(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return on_two_paths(thread, KJVM_OP(FILE_MAKE_SYMLINK), args[2].j, args[0].j);
}

static int do_chmod(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return on_path(thread, args,
		       KJVM_OP(FILE_CHANGE, .flags = KJVM_SET_MODE, .status.mode = args[2].u));
}

static int do_fchmod(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return on_fd(thread, args,
		     KJVM_OP(FD_CHANGE, .flags = KJVM_SET_MODE, .status.mode = args[1].u));
}

/* @ids are the arguments (int user, int group). */
static struct kjvm_file_request *with_owner(struct kjvm_file_request *request,
					    const union kjvm_slot *ids)
{
	request->flags |= KJVM_SET_OWNER;
	request->status.uid = ids[0].u;
	request->status.gid = ids[1].u;
	return request;
}

static int do_chown(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return on_path(thread, args, with_owner(KJVM_OP(FILE_CHANGE), args + 2));
}

static int do_lchown(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return on_path(thread, args,
		       with_owner(KJVM_OP(FILE_CHANGE, .flags = KJVM_NO_FOLLOW), args + 2));
}

static int do_fchown(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return on_fd(thread, args, with_owner(KJVM_OP(FD_CHANGE), args + 1));
}

static struct kjvm_file_time time_of(s64 amount, s64 unit_ns)
{
	s64 per_second = NSEC_PER_SEC / unit_ns, rest = amount % per_second;

	if (rest < 0)
		return (struct kjvm_file_time){ amount / per_second - 1,
						(rest + per_second) * unit_ns };
	return (struct kjvm_file_time){ amount / per_second, rest * unit_ns };
}

/* @times are the arguments (long accessed, long modified). */
static struct kjvm_file_request *with_times(struct kjvm_file_request *request,
					    const union kjvm_slot *times, s64 unit_ns)
{
	request->flags |= KJVM_SET_ACCESSED | KJVM_SET_MODIFIED;
	request->status.accessed = time_of(times[0].j, unit_ns);
	request->status.modified = time_of(times[2].j, unit_ns);
	return request;
}

static int do_set_times(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return on_path(thread, args, with_times(KJVM_OP(FILE_CHANGE), args + 2, NSEC_PER_USEC));
}

static int do_lutimes(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return on_path(thread, args, with_times(KJVM_OP(FILE_CHANGE, .flags = KJVM_NO_FOLLOW),
						args + 2, NSEC_PER_USEC));
}

static int do_futimes(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return on_fd(thread, args, with_times(KJVM_OP(FD_CHANGE), args + 1, NSEC_PER_USEC));
}

static int do_futimens(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return on_fd(thread, args, with_times(KJVM_OP(FD_CHANGE), args + 1, 1));
}

/* Java 25 takes these three for granted, and gives one of their bits another meaning. */
static int get_capabilities(struct kjvm_thread *thread, union kjvm_slot *args)
{
	if (thread->vm->java >= 25)
		return kjvm_return_int(thread, 0);
	return kjvm_return_int(thread, SUPPORTS_FUTIMES | SUPPORTS_FUTIMENS | SUPPORTS_LUTIMES);
}

/* If a user or a group has no name, the library uses its number instead. */
static int no_such_id(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_throw_unix(thread, -ENOENT);
}

static int no_such_name(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, -1);
}

static const struct kjvm_native methods[] = {
	{ "access0", "(JI)V", do_access },
	{ "chmod0", "(JI)V", do_chmod },
	{ "chown0", "(JII)V", do_chown },
	{ "close0", "(I)V", do_close },
	{ "closedir", "(J)V", do_closedir },
	{ "exists0", "(J)Z", exists },
	{ "fchmod", "(II)V", do_fchmod },
	{ "fchown", "(III)V", do_fchown },
	{ "fstat", "(I" ATTRIBUTES ")V", do_fstat },
	{ "futimens", "(IJJ)V", do_futimens },
	{ "futimes", "(IJJ)V", do_futimes },
	{ "getcwd", "()[B", do_getcwd },
	{ "getgrgid", "(I)[B", no_such_id },
	{ "getgrnam0", "(J)I", no_such_name },
	{ "getpwnam0", "(J)I", no_such_name },
	{ "getpwuid", "(I)[B", no_such_id },
	{ "init", "()I", get_capabilities },
	{ "lchown0", "(JII)V", do_lchown },
	{ "link0", "(JJ)V", do_link },
	{ "lstat0", "(J" ATTRIBUTES ")V", do_lstat },
	{ "lutimes0", "(JJJ)V", do_lutimes },
	{ "mkdir0", "(JI)V", do_mkdir },
	{ "mknod0", "(JIJ)V", do_mknod },
	{ "open0", "(JII)I", do_open },
	{ "opendir0", "(J)J", do_opendir },
	{ "read", "(IJI)I", do_read },
	{ "readdir", "(J)[B", do_readdir },
	{ "readlink0", "(J)[B", do_readlink },
	{ "realpath0", "(J)[B", do_realpath },
	{ "rename0", "(JJ)V", do_rename },
	{ "rmdir0", "(J)V", do_rmdir },
	{ "stat0", "(J" ATTRIBUTES ")V", do_stat },
	{ "stat1", "(J)I", get_mode },
	{ "strerror", "(I)[B", do_strerror },
	{ "symlink0", "(JJ)V", do_symlink },
	{ "unlink0", "(J)V", do_unlink },
	{ "utimes0", "(JJJ)V", do_set_times },
	{ "write", "(IJI)I", do_write },
};

KJVM_NATIVES(UnixNativeDispatcher, "sun/nio/fs/UnixNativeDispatcher", methods);
