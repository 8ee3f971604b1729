// SPDX-License-Identifier: GPL-2.0
/*
 * java.io's FileInputStream, FileOutputStream and RandomAccessFile, which are the
 * same few operations on a FileDescriptor in a field.
 */
#include <linux/fcntl.h>

#include "natives/io/transfer.h"

/* The bits of the mode in RandomAccessFile.open0(). */
#define RANDOM_ACCESS_RDWR	2
#define RANDOM_ACCESS_SYNC	4
#define RANDOM_ACCESS_DSYNC	8

/* Each of the three classes declares its own field fd. */
static jref descriptor_of(struct kjvm_thread *thread, jref stream)
{
	if (kjvm_is_instance(thread, stream, KJVM_FileOutputStream))
		return kjvm_get_ref(thread, stream, FileOutputStream_fd);
	if (kjvm_is_instance(thread, stream, KJVM_FileInputStream))
		return kjvm_get_ref(thread, stream, FileInputStream_fd);
	return kjvm_get_ref(thread, stream, RandomAccessFile_fd);
}

/* Returns the receiver's descriptor, or throws. */
static int get_fd(struct kjvm_thread *thread, const union kjvm_slot *args)
{
	int fd = kjvm_fd_of(thread, descriptor_of(thread, args[0].ref));

	return fd < 0 ? kjvm_throw(thread, KJVM_IOException, "Stream Closed") : fd;
}

/* The path is the first argument. */
static int open_with(struct kjvm_thread *thread, union kjvm_slot *args, u32 flags)
{
	jref descriptor;
	int fd;

	if (!descriptor_of(thread, args[0].ref))
		return kjvm_throw_null(thread);
	fd = kjvm_on_string(thread, KJVM_OP(FILE_OPEN, .flags = KJVM_NO_FOLDER, .open_flags = flags,
					    .mode = 0666), args[1].ref);
	if (fd < 0)
		return kjvm_throw_errno(thread, KJVM_FileNotFoundException, args[1].ref, fd);
	descriptor = descriptor_of(thread, args[0].ref);
	if (!descriptor)
		return kjvm_throw_null(thread);
	kjvm_set(thread, s32, descriptor, FileDescriptor_fd, fd);
	kjvm_set(thread, u8, descriptor, FileDescriptor_append, !!(flags & O_APPEND));
	return 0;
}

static int open_input(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return open_with(thread, args, O_RDONLY);
}

static int open_output(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return open_with(thread, args, O_WRONLY | O_CREAT | (args[2].i ? O_APPEND : O_TRUNC));
}

static int open_random_access(struct kjvm_thread *thread, union kjvm_slot *args)
{
	u32 mode = args[2].u;

	return open_with(thread, args, (mode & RANDOM_ACCESS_RDWR ? O_RDWR | O_CREAT : O_RDONLY) |
				       (mode & RANDOM_ACCESS_SYNC ? O_SYNC : 0) |
				       (mode & RANDOM_ACCESS_DSYNC ? O_DSYNC : 0));
}

static int read_byte(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int fd = get_fd(thread, args);
	int byte = fd < 0 ? fd : kjvm_fd_read_byte(thread, fd);

	if (byte == KJVM_END_OF_FILE)
		return kjvm_return_int(thread, -1);
	return kjvm_return_io_int(thread, byte);
}

static int read_bytes(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_span span;
	int fd, err = kjvm_span_of_array(thread, &span, args + 1);

	if (err || !span.size)
		return err ?: kjvm_return_int(thread, 0);
	fd = get_fd(thread, args);
	if (fd < 0)
		return fd;
	return kjvm_return_read(thread, kjvm_fd_read(thread, fd, span, KJVM_AT_POSITION),
				span.size);
}

static int write_byte(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int fd = get_fd(thread, args);

	return fd < 0 ? fd : kjvm_throw_io(thread, kjvm_fd_write_byte(thread, fd, args[1].i));
}

static int write_bytes(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_span span;
	int fd, err = kjvm_span_of_array(thread, &span, args + 1);

	if (err || !span.size)
		return err;
	fd = get_fd(thread, args);
	return fd < 0 ? fd : kjvm_throw_io(thread, kjvm_fd_write(thread, fd, span));
}

static int get_length(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int fd = get_fd(thread, args);

	return fd < 0 ? fd : kjvm_return_io_long(thread, kjvm_fd_size(thread, fd));
}

/* readAllBytes() asks for the position even of stdin, so give 0 for a stream and do not throw. */
static int get_position(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int fd = get_fd(thread, args);
	s64 position = fd < 0 ? fd : kjvm_seek(thread, fd, 0, true);

	return kjvm_return_io_long(thread, position == -ESPIPE ? 0 : position);
}

static int set_position(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int fd = get_fd(thread, args);
	s64 position = fd < 0 ? fd : kjvm_seek(thread, fd, args[1].j, false);

	return position < 0 ? kjvm_throw_io(thread, position) : 0;
}

static int set_length(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int fd = get_fd(thread, args);
	s64 length = args[1].j, result;

	if (fd < 0)
		return fd;
	result = kjvm_on_fd(thread, KJVM_OP(FD_TRUNCATE, .fd = fd, .length = length)) ?:
		 kjvm_seek(thread, fd, 0, true);
	if (result > length)
		result = kjvm_seek(thread, fd, length, false);
	return result < 0 ? kjvm_throw_io(thread, result) : 0;
}

/*
 * Skips by reading. The launcher's stdin may be a file, on which a program expects skip() to work.
 */
static s64 discard_input(struct kjvm_thread *thread, int fd, s64 wanted)
{
	jref buffer = kjvm_new_array(thread, thread->vm->arrays[KJVM_T_BYTE], SZ_4K);
	struct kjvm_span span = { kjvm_handle(thread, buffer) };
	s64 done = 0;

	if (!buffer)
		return -KJVM_THROWN;
	while (done < wanted) {
		long count;

		span.size = min_t(s64, wanted - done, SZ_4K);
		count = kjvm_work(thread, SZ_4K / 32) ?:
			kjvm_fd_read(thread, fd, span, KJVM_AT_POSITION);
		if (count <= 0)
			return count ?: done;
		done += count;
	}
	return done;
}

static int skip(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int fd = get_fd(thread, args);
	s64 from = fd < 0 ? fd : kjvm_seek(thread, fd, 0, true), to;

	if (from == -ESPIPE && args[1].j >= 0)
		return kjvm_return_io_long(thread, discard_input(thread, fd, args[1].j));
	to = from < 0 ? from : kjvm_seek(thread, fd, args[1].j, true);
	return to < 0 ? kjvm_throw_io(thread, to) : kjvm_return_long(thread, to - from);
}

static int available(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int fd = get_fd(thread, args);

	return fd < 0 ? fd : kjvm_return_io_int(thread, kjvm_fd_available(thread, fd));
}

static const struct kjvm_native input_methods[] = {
	{ "available0", "()I", available },
	{ "length0", "()J", get_length },
	{ "open0", "(Ljava/lang/String;)V", open_input },
	{ "position0", "()J", get_position },
	{ "read0", "()I", read_byte },
	{ "readBytes", "([BII)I", read_bytes },
	{ "skip0", "(J)J", skip },
};

KJVM_NATIVES(FileInputStream, "java/io/FileInputStream", input_methods);

static const struct kjvm_native output_methods[] = {
	{ "open0", "(Ljava/lang/String;Z)V", open_output },
	{ "write", "(IZ)V", write_byte },
	{ "writeBytes", "([BIIZ)V", write_bytes, KJVM_NATIVE_ATOMIC },
};

KJVM_NATIVES(FileOutputStream, "java/io/FileOutputStream", output_methods);

static const struct kjvm_native random_access_methods[] = {
	{ "getFilePointer", "()J", get_position },
	{ "length", "()J", get_length },
	{ "open0", "(Ljava/lang/String;I)V", open_random_access },
	{ "read0", "()I", read_byte },
	{ "readBytes", "([BII)I", read_bytes },
	{ "seek0", "(J)V", set_position },
	{ "setLength", "(J)V", set_length },
	{ "write0", "(I)V", write_byte },
	{ "writeBytes", "([BII)V", write_bytes },
};

KJVM_NATIVES(RandomAccessFile, "java/io/RandomAccessFile", random_access_methods);
