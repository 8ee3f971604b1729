// SPDX-License-Identifier: GPL-2.0
/* sun.nio.ch.FileChannelImpl and its small helpers. */
#include "natives/io/transfer.h"
#include "natives/io/tree.h"

#define FD "Ljava/io/FileDescriptor;"

#define MAP_GRANULARITY	SZ_4K
#define MAP_READ_ONLY	0
#define MAP_READ_WRITE	1
#define MAX_VECTORS	1024
#define UNSUPPORTED	(-4)	/* sun.nio.ch.IOStatus */

static int get_granularity(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, MAP_GRANULARITY);
}

/*
 * The kernel has no way to tell a file system of a store into its pages, nor to take those pages
 * back from us when the file shrinks. So the mapping is a copy, and cannot change the file.
 */
static int map_host_file(struct kjvm_thread *thread, int fd, int protection, s64 position,
			 u64 length)
{
	u64 address;
	long count;

	if (protection == MAP_READ_WRITE)
		return kjvm_throw(thread, KJVM_IOException,
				  "kjvm cannot map a file READ_WRITE; use the channel's write()");
	if (position < 0 || length > S32_MAX)
		return kjvm_throw_io(thread, -EINVAL);
	count = kjvm_direct_allocate(thread, length, &address);
	if (count)
		return count;
	count = kjvm_fd_read(thread, fd, kjvm_span_of_memory(address, length), position);
	if (count >= 0)
		return kjvm_return_long(thread, address);
	return count == -EINTR ? count :
				 kjvm_direct_free(thread, address) ?: kjvm_throw_io(thread, count);
}

/* (int protection, long position, long length, boolean sync) */
static int map(struct kjvm_thread *thread, union kjvm_slot *args)
{
	/* From Java 21 on, the descriptor itself comes in place of the channel. */
	int fd = kjvm_fd_of(thread, thread->vm->java >= 21 ? args[0].ref :
				    kjvm_get_ref(thread, args[0].ref, FileChannelImpl_fd));
	u64 position = args[2].j, length = args[4].j, address;
	struct kjvm_node node;
	int err;

	if (kjvm_is_host_fd(thread, fd))
		return map_host_file(thread, fd, args[1].i, position, length);
	err = kjvm_fd_node(thread->vm, fd, &node);
	if (err)
		return kjvm_throw_io(thread, err);
	if (node.kind != KJVM_NODE_FILE)
		return kjvm_throw_io(thread, -ENODEV);
	if (args[1].i != MAP_READ_ONLY)
		return kjvm_throw_io(thread, -EROFS);
	if (position % MAP_GRANULARITY || position > kjvm_node_size(&node) ||
	    length > kjvm_node_size(&node) - position)
		return kjvm_throw_io(thread, -EINVAL);
	return kjvm_direct_map(thread, node.file->bytes + position, length, &address) ?:
	       kjvm_return_long(thread, address);
}

static int unmap(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_direct_free(thread, args[0].j) ?: kjvm_return_int(thread, 0);
}

/* When told that this is unsupported, the library maps the file and writes the mapping. */
static int transfer_to(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, UNSUPPORTED);
}

static int max_transfer_size(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, S32_MAX);
}

static const struct kjvm_native methods[] = {
	{ "initIDs", "()J", get_granularity },
	{ "map0", "(IJJZ)J", map },
	{ "maxDirectTransferSize0", "()I", max_transfer_size },
	{ "transferTo0", "(" FD "JJ" FD ")J", transfer_to },
	{ "unmap0", "(JJ)I", unmap },
};

KJVM_NATIVES(FileChannelImpl, "sun/nio/ch/FileChannelImpl", methods);

static int always_loaded(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, true);
}

static const struct kjvm_native mapped_memory_methods[] = {
	{ "force0", "(" FD "JJ)V", kjvm_native_nothing },
	{ "isLoaded0", "(JJJ)Z", always_loaded },
	{ "load0", "(JJ)V", kjvm_native_nothing },
	{ "unload0", "(JJ)V", kjvm_native_nothing },
};

KJVM_NATIVES(MappedMemoryUtils, "java/nio/MappedMemoryUtils", mapped_memory_methods);

static int init_file_key(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_file_request *request = KJVM_OP(FD_STAT, .fd = kjvm_fd_of(thread, args[1].ref));
	int err = kjvm_on_fd(thread, request);

	if (err)
		return kjvm_throw_io(thread, err);
	kjvm_set(thread, s64, args[0].ref, FileKey_st_dev, request->status.device);
	kjvm_set(thread, s64, args[0].ref, FileKey_st_ino, request->status.number);
	return 0;
}

static const struct kjvm_native file_key_methods[] = {
	{ "init", "(" FD ")V", init_file_key },
};

KJVM_NATIVES(FileKey, "sun/nio/ch/FileKey", file_key_methods);

static int get_fd_value(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, kjvm_fd_of(thread, args[0].ref));
}

static int set_fd_value(struct kjvm_thread *thread, union kjvm_slot *args)
{
	if (!args[0].ref)
		return kjvm_throw_null(thread);
	kjvm_set(thread, s32, args[0].ref, FileDescriptor_fd, args[1].i);
	return 0;
}

static int max_vectors(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, MAX_VECTORS);
}

static const struct kjvm_native io_util_methods[] = {
	{ "fdVal", "(" FD ")I", get_fd_value },
	{ "iovMax", "()I", max_vectors },
	{ "setfdVal", "(" FD "I)V", set_fd_value },
};

KJVM_NATIVES(IOUtil, "sun/nio/ch/IOUtil", io_util_methods);

/*
 * 0 would mean no thread, and -1 a virtual one. The library only uses the number to send a signal,
 * which is not needed here: closing a socket wakes the threads that wait for it.
 */
static int current_native_thread(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, thread->index);
}

static const struct kjvm_native native_thread_methods[] = {
	{ "current", "()J", current_native_thread, KJVM_NATIVE_LEAF },
};

KJVM_NATIVES(NativeThread, "sun/nio/ch/NativeThread", native_thread_methods);
