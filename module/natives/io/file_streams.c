// SPDX-License-Identifier: GPL-2.0
/*
 * java.io's FileInputStream, FileOutputStream and RandomAccessFile, which are the
 * same few operations on a FileDescriptor in a field.
 */
#include "natives/io/paths.h"
#include "natives/io/transfer.h"

#define READ_ACCESS		4
#define RANDOM_ACCESS_RDWR	2	/* in open0()'s mode */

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

static int throw_not_found(struct kjvm_thread *thread, jref path, int err)
{
	char name[384];

	if (kjvm_is_status(err))
		return err;
	kjvm_encode_string(thread, path, name, sizeof(name));
	return kjvm_throw(thread, KJVM_FileNotFoundException, "%s (%s)", name,
			  kjvm_error_text(-err));
}

/* The path is the first argument. */
static int open_for(struct kjvm_thread *thread, union kjvm_slot *args, u32 access)
{
	bool writing = access & KJVM_WRITE_ACCESS;
	struct kjvm_node node;
	jref descriptor;
	int err, fd;

	err = kjvm_find_string(thread, args[1].ref,
			       writing ? 0 : KJVM_FIND_CONTENT | KJVM_FIND_EXPLAIN, &node);
	if (!err)
		err = node.kind == KJVM_NODE_FOLDER ? -EISDIR : kjvm_node_access(&node, access);
	if (err)
		return throw_not_found(thread, args[1].ref,
				       err == -ENOENT && writing ? -EROFS : err);

	descriptor = descriptor_of(thread, args[0].ref);
	if (!descriptor)
		return kjvm_throw_null(thread);
	fd = kjvm_fd_open(thread->vm, &node);
	if (fd < 0)
		return fd;
	kjvm_set(thread, s32, descriptor, FileDescriptor_fd, fd);
	return 0;
}

static int open_input(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return open_for(thread, args, READ_ACCESS);
}

static int open_output(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return open_for(thread, args, KJVM_WRITE_ACCESS);
}

static int open_random_access(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return open_for(thread, args,
			READ_ACCESS | (args[2].i & RANDOM_ACCESS_RDWR ? KJVM_WRITE_ACCESS : 0));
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
	s64 position = fd < 0 ? fd : kjvm_fd_seek(thread->vm, fd, 0, true);

	return kjvm_return_io_long(thread, position == -ESPIPE ? 0 : position);
}

static int set_position(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int fd = get_fd(thread, args);
	s64 position = fd < 0 ? fd : kjvm_fd_seek(thread->vm, fd, args[1].j, false);

	return position < 0 ? kjvm_throw_io(thread, position) : 0;
}

static int set_length(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int fd = get_fd(thread, args);

	return kjvm_throw_io(thread, fd < 0 ? fd : -EINVAL);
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
	s64 from = fd < 0 ? fd : kjvm_fd_seek(thread->vm, fd, 0, true), to;

	if (from == -ESPIPE && args[1].j >= 0)
		return kjvm_return_io_long(thread, discard_input(thread, fd, args[1].j));
	to = from < 0 ? from : kjvm_fd_seek(thread->vm, fd, args[1].j, true);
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
