// SPDX-License-Identifier: GPL-2.0
/* java.io.UnixFileSystem: what java.io.File asks. Most of it answers a failure with false or 0. */
#include <linux/fcntl.h>
#include <linux/stat.h>

#include "natives/io/operations.h"
#include "natives/string_array.h"

#define BA_EXISTS	1
#define BA_REGULAR	2
#define BA_DIRECTORY	4

#define LONGEST_NAME	255

static jref path_of(struct kjvm_thread *thread, jref file)
{
	return file ? kjvm_get_ref(thread, file, File_path) : KJVM_NULL;
}

/* The File is the first argument. */
static s64 on_file(struct kjvm_thread *thread, const union kjvm_slot *args,
		   struct kjvm_file_request *request)
{
	return kjvm_on_string(thread, request, path_of(thread, args[1].ref));
}

static int return_success(struct kjvm_thread *thread, int err)
{
	return kjvm_is_status(err) ? err : kjvm_return_int(thread, !err);
}

static int return_or_zero(struct kjvm_thread *thread, int err, s64 value)
{
	return kjvm_is_status(err) ? err : kjvm_return_long(thread, err ? 0 : value);
}

static int get_boolean_attributes(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_file_request *request = KJVM_OP(FILE_STAT);
	int err = on_file(thread, args, request);
	u32 mode = request->status.mode;

	if (err)
		return return_success(thread, err);
	return kjvm_return_int(thread, BA_EXISTS | (S_ISREG(mode) ? BA_REGULAR : 0) |
				       (S_ISDIR(mode) ? BA_DIRECTORY : 0));
}

static int check_access(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return return_success(thread,
			      on_file(thread, args, KJVM_OP(FILE_ACCESS, .mode = args[2].u)));
}

static int get_last_modified_time(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_file_request *request = KJVM_OP(FILE_STAT);
	int err = on_file(thread, args, request);
	struct kjvm_file_time time = request->status.modified;

	return return_or_zero(thread, err,
			      time.seconds * MSEC_PER_SEC + time.nanoseconds / NSEC_PER_MSEC);
}

static int get_length(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_file_request *request = KJVM_OP(FILE_STAT);
	int err = on_file(thread, args, request);

	return return_or_zero(thread, err, request->status.size);
}

/* The library numbers the kinds of space as enum kjvm_disk_space does. */
static int get_space(struct kjvm_thread *thread, union kjvm_slot *args)
{
	s64 result = on_file(thread, args, KJVM_OP(FILE_SPACE, .mode = args[2].u));

	return return_or_zero(thread, min(result, 0LL), result);
}

/* Replaces the array in @names by one of @length that starts with the same @count names. */
static int resize(struct kjvm_thread *thread, jref *names, u32 count, u32 length)
{
	const jref *larger = kjvm_string_array(thread, length);
	int err = 0;

	if (IS_ERR(larger))
		return PTR_ERR(larger);
	for (u32 i = 0; i < count && !err; i++) {
		kjvm_set_element(thread, *larger, i, kjvm_get_element(thread, *names, i));
		err = kjvm_work(thread, 4);
	}
	*names = kjvm_release(thread, (jref *)larger);
	return err;
}

static int read_names(struct kjvm_thread *thread, int fd, jref *names)
{
	u32 count = 0, capacity = 0;

	for (;; count++) {
		int err = kjvm_work(thread, 16);

		if (!err && count == capacity) {
			capacity = 2 * capacity + 16;
			err = resize(thread, names, count, capacity);
		}
		err = err ?: kjvm_on_fd(thread, KJVM_OP(FD_NEXT_NAME, .fd = fd,
							.flags = KJVM_AS_STRING));
		if (err)
			return err;
		if (!thread->result.ref)
			return resize(thread, names, count, count);
		kjvm_set_element(thread, *names, count, thread->result.ref);
	}
}

static int list(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int fd = on_file(thread, args, KJVM_OP(FILE_OPEN, .open_flags = O_RDONLY | O_DIRECTORY));
	jref *names;
	int err;

	if (fd < 0)
		return kjvm_is_status(fd) ? fd : kjvm_return_ref(thread, KJVM_NULL);
	names = kjvm_handle(thread, KJVM_NULL);
	err = read_names(thread, fd, names);
	if (err == -EINTR || kjvm_close(thread, fd) == -EINTR)
		return -EINTR;
	return kjvm_is_status(err) ? err : kjvm_return_ref(thread, err ? KJVM_NULL : *names);
}

static int canonicalize(struct kjvm_thread *thread, union kjvm_slot *args)
{
	u32 flags = KJVM_MAY_BE_MISSING | KJVM_AS_STRING;

	return kjvm_throw_io(thread, kjvm_on_string(thread, KJVM_OP(FILE_REAL_PATH, .flags = flags),
						    args[1].ref));
}

static int create_file_exclusively(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int fd = kjvm_on_string(thread, KJVM_OP(FILE_OPEN, .open_flags = O_RDWR | O_CREAT | O_EXCL,
						.mode = 0666), args[1].ref);

	if (fd < 0)
		return fd == -EEXIST ? kjvm_return_int(thread, false) : kjvm_throw_io(thread, fd);
	/* The file is there now, so no other failure may have this native run again. */
	return kjvm_close(thread, fd) == -EINTR ? -EINTR : kjvm_return_int(thread, true);
}

static int create_directory(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return return_success(thread,
			      on_file(thread, args, KJVM_OP(FILE_MAKE_FOLDER, .mode = 0777)));
}

static int delete_file(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return return_success(thread, on_file(thread, args, KJVM_OP(FILE_REMOVE)));
}

static int rename_file(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_path_source from = kjvm_path_in_string(path_of(thread, args[1].ref));
	struct kjvm_path_source to = kjvm_path_in_string(path_of(thread, args[2].ref));

	return return_success(thread, kjvm_on_paths(thread, KJVM_OP(FILE_RENAME), from, &to));
}

static int set_last_modified_time(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_file_request *request = KJVM_OP(FILE_CHANGE, .flags = KJVM_SET_MODIFIED);
	u64 ms = args[2].j;

	request->status.modified.seconds = ms / MSEC_PER_SEC;
	request->status.modified.nanoseconds = ms % MSEC_PER_SEC * NSEC_PER_MSEC;
	return return_success(thread, on_file(thread, args, request));
}

static int change_mode(struct kjvm_thread *thread, union kjvm_slot *args, u32 bits, bool enable)
{
	struct kjvm_file_request *request = KJVM_OP(FILE_STAT);
	int err = on_file(thread, args, request);

	request->op = KJVM_FILE_CHANGE;
	request->flags = KJVM_SET_MODE;
	request->status.mode = enable ? request->status.mode | bits : request->status.mode & ~bits;
	return return_success(thread, err ?: on_file(thread, args, request));
}

/* (File file, int access, boolean enable, boolean ownerOnly) */
static int set_permission(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return change_mode(thread, args, (args[2].u & 7) * (args[4].i ? 0100 : 0111), args[3].i);
}

static int set_read_only(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return change_mode(thread, args, 0222, false);
}

static int get_name_max(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, LONGEST_NAME);
}

static const struct kjvm_native methods[] = {
	{ "canonicalize0", "(Ljava/lang/String;)Ljava/lang/String;", canonicalize },
	{ "checkAccess", "(Ljava/io/File;I)Z", check_access },
	{ "createDirectory", "(Ljava/io/File;)Z", create_directory },
	{ "createFileExclusively", "(Ljava/lang/String;)Z", create_file_exclusively },
	{ "delete0", "(Ljava/io/File;)Z", delete_file },
	{ "getBooleanAttributes0", "(Ljava/io/File;)I", get_boolean_attributes },
	{ "getLastModifiedTime", "(Ljava/io/File;)J", get_last_modified_time },
	{ "getLength", "(Ljava/io/File;)J", get_length },
	{ "getNameMax0", "(Ljava/lang/String;)J", get_name_max },
	{ "getSpace", "(Ljava/io/File;I)J", get_space },
	{ "list", "(Ljava/io/File;)[Ljava/lang/String;", list },
	{ "rename0", "(Ljava/io/File;Ljava/io/File;)Z", rename_file },
	{ "setLastModifiedTime", "(Ljava/io/File;J)Z", set_last_modified_time },
	{ "setPermission", "(Ljava/io/File;IZZ)Z", set_permission },
	{ "setReadOnly", "(Ljava/io/File;)Z", set_read_only },
};

KJVM_NATIVES(UnixFileSystem, "java/io/UnixFileSystem", methods);
