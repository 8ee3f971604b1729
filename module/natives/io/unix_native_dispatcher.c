// SPDX-License-Identifier: GPL-2.0
/*
 * sun.nio.fs.UnixNativeDispatcher: the system calls under java.nio.file. It is told
 * that there is no openat() and no extended attribute, and does without.
 */
#include <linux/fcntl.h>

#include "natives/io/paths.h"
#include "natives/io/transfer.h"

#define ATTRIBUTES "Lsun/nio/fs/UnixFileAttributes;"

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
	u32 flags = args[2].u;
	bool writing = (flags & O_ACCMODE) != O_RDONLY;
	struct kjvm_node node;
	int err;

	err = kjvm_find_memory(thread, args[0].j,
			       writing ? 0 : KJVM_FIND_CONTENT | KJVM_FIND_EXPLAIN, &node);
	if (err == -ENOENT && writing)
		err = -EROFS;
	if (!err && flags & O_CREAT && flags & O_EXCL)
		err = -EEXIST;
	if (!err && writing)
		err = kjvm_node_access(&node, KJVM_WRITE_ACCESS);
	return return_count(thread, err ?: kjvm_fd_open(thread->vm, &node));
}

static int do_close(struct kjvm_thread *thread, union kjvm_slot *args)
{
	kjvm_fd_close(thread->vm, args[0].i);
	return 0;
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

static int describe(struct kjvm_thread *thread, const struct kjvm_node *node, jref attributes)
{
	s64 seconds = kjvm_node_modified(node) / MSEC_PER_SEC;
	s64 nanoseconds = kjvm_node_modified(node) % MSEC_PER_SEC * NSEC_PER_MSEC;

	if (!attributes)
		return kjvm_throw_null(thread);
	kjvm_set(thread, s32, attributes, UnixFileAttributes_st_mode, kjvm_node_mode(node));
	kjvm_set(thread, s64, attributes, UnixFileAttributes_st_ino, kjvm_node_number(node));
	kjvm_set(thread, s32, attributes, UnixFileAttributes_st_nlink, 1);
	kjvm_set(thread, s32, attributes, UnixFileAttributes_st_uid, KJVM_NOBODY);
	kjvm_set(thread, s32, attributes, UnixFileAttributes_st_gid, KJVM_NOBODY);
	kjvm_set(thread, s64, attributes, UnixFileAttributes_st_size, kjvm_node_size(node));
	kjvm_set(thread, s64, attributes, UnixFileAttributes_st_atime_sec, seconds);
	kjvm_set(thread, s64, attributes, UnixFileAttributes_st_atime_nsec, nanoseconds);
	kjvm_set(thread, s64, attributes, UnixFileAttributes_st_ctime_sec, seconds);
	kjvm_set(thread, s64, attributes, UnixFileAttributes_st_ctime_nsec, nanoseconds);
	kjvm_set(thread, s64, attributes, UnixFileAttributes_st_mtime_sec, seconds);
	kjvm_set(thread, s64, attributes, UnixFileAttributes_st_mtime_nsec, nanoseconds);
	return 0;
}

static int do_stat(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_node node;
	int err = kjvm_find_memory(thread, args[0].j, KJVM_FIND_EXPLAIN, &node);

	return kjvm_throw_unix(thread, err) ?: describe(thread, &node, args[2].ref);
}

static int do_fstat(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_node node;
	int err = kjvm_fd_node(thread->vm, args[0].i, &node);

	return kjvm_throw_unix(thread, err) ?: describe(thread, &node, args[1].ref);
}

/* 0 if there is no such file. */
static int get_mode(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_node node;
	int err = kjvm_find_memory(thread, args[0].j, 0, &node);

	return kjvm_is_status(err) ? err : kjvm_return_int(thread, err ? 0 : kjvm_node_mode(&node));
}

static int exists(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_node node;
	int err = kjvm_find_memory(thread, args[0].j, 0, &node);

	return kjvm_is_status(err) ? err : kjvm_return_int(thread, !err);
}

static int do_access(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_node node;
	int err = kjvm_find_memory(thread, args[0].j, KJVM_FIND_EXPLAIN, &node);

	return kjvm_throw_unix(thread, err ?: kjvm_node_access(&node, args[2].u));
}

static int do_realpath(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_node node;
	struct kjvm_path *path;
	int err = kjvm_find_memory(thread, args[0].j, KJVM_FIND_EXPLAIN, &node);

	path = err ? ERR_PTR(err) : kjvm_path_of_memory(thread, args[0].j);
	if (IS_ERR(path))
		return kjvm_throw_unix(thread, PTR_ERR(path));
	kjvm_path_normalize(path);
	err = return_bytes(thread, kjvm_path_name(path));
	kjvm_free(path);
	return err;
}

/* There are no symlinks, so a file that exists gives EINVAL. */
static int do_readlink(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_node node;
	int err = kjvm_find_memory(thread, args[0].j, KJVM_FIND_EXPLAIN, &node);

	return kjvm_throw_unix(thread, err ?: -EINVAL);
}

/* A folder's stream is just a descriptor. */
static int do_opendir(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_node node;
	int fd = kjvm_find_memory(thread, args[0].j, KJVM_FIND_CONTENT | KJVM_FIND_EXPLAIN, &node);

	if (!fd)
		fd = node.kind == KJVM_NODE_FOLDER ? kjvm_fd_open(thread->vm, &node) : -ENOTDIR;
	return fd < 0 ? kjvm_throw_unix(thread, fd) : kjvm_return_long(thread, fd);
}

static int do_readdir(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_file *child = kjvm_fd_next_child(thread->vm, args[0].j);

	if (IS_ERR(child))
		return kjvm_throw_unix(thread, PTR_ERR(child));
	return child ? return_bytes(thread, child->name) : kjvm_return_ref(thread, KJVM_NULL);
}

static int do_closedir(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_throw_unix(thread, kjvm_fd_close(thread->vm, args[0].j));
}

/* Give EEXIST for a path that exists, so that Files.createDirectories() succeeds on a folder. */
static int do_mkdir(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_node node;
	int err = kjvm_find_memory(thread, args[0].j, 0, &node);

	return kjvm_throw_unix(thread, err == -ENOENT ? -EROFS : err ?: -EEXIST);
}

static int read_only(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_throw_unix(thread, -EROFS);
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
	{ "chmod0", "(JI)V", read_only },
	{ "chown0", "(JII)V", read_only },
	{ "close0", "(I)V", do_close },
	{ "closedir", "(J)V", do_closedir },
	{ "exists0", "(J)Z", exists },
	{ "fchmod", "(II)V", read_only },
	{ "fchown", "(III)V", read_only },
	{ "fstat", "(I" ATTRIBUTES ")V", do_fstat },
	{ "getcwd", "()[B", do_getcwd },
	{ "getgrgid", "(I)[B", no_such_id },
	{ "getgrnam0", "(J)I", no_such_name },
	{ "getpwnam0", "(J)I", no_such_name },
	{ "getpwuid", "(I)[B", no_such_id },
	{ "init", "()I", kjvm_native_zero },
	{ "lchown0", "(JII)V", read_only },
	{ "link0", "(JJ)V", read_only },
	{ "lstat0", "(J" ATTRIBUTES ")V", do_stat },
	{ "mkdir0", "(JI)V", do_mkdir },
	{ "mknod0", "(JIJ)V", read_only },
	{ "open0", "(JII)I", do_open },
	{ "opendir0", "(J)J", do_opendir },
	{ "read", "(IJI)I", do_read },
	{ "readdir", "(J)[B", do_readdir },
	{ "readlink0", "(J)[B", do_readlink },
	{ "realpath0", "(J)[B", do_realpath },
	{ "rename0", "(JJ)V", read_only },
	{ "rmdir0", "(J)V", read_only },
	{ "stat0", "(J" ATTRIBUTES ")V", do_stat },
	{ "stat1", "(J)I", get_mode },
	{ "strerror", "(I)[B", do_strerror },
	{ "symlink0", "(JJ)V", read_only },
	{ "unlink0", "(J)V", read_only },
	{ "utimes0", "(JJJ)V", read_only },
	{ "write", "(IJI)I", do_write },
};

KJVM_NATIVES(UnixNativeDispatcher, "sun/nio/fs/UnixNativeDispatcher", methods);
