// SPDX-License-Identifier: GPL-2.0
/* jdk.internal.jimage.NativeImageBuffer: the library's image, for its resources. */
#include "natives/direct/direct.h"
#include "natives/io/files.h"
#include "natives/io/operations.h"
#include "natives/natives.h"

/* Fails for a file of the host, which has no node. */
static int find_node(struct kjvm_thread *thread, jref path, struct kjvm_node *node)
{
	int fd = kjvm_on_string(thread, KJVM_OP(FILE_OPEN), path), err;

	if (fd < 0)
		return fd;
	err = kjvm_fd_node(thread->vm, fd, node);
	return kjvm_close(thread, fd) ?: err;
}

/* Returns null for any file but the library's image. The library then opens the file itself. */
static int get_native_map(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_library *library = thread->vm->sandbox->library;
	struct kjvm_node node;
	u64 address;
	int err;

	err = kjvm_prepare_direct_buffer(thread) ?: find_node(thread, args[0].ref, &node);
	if (kjvm_is_status(err))
		return err;
	if (err || node.kind != KJVM_NODE_FILE || READ_ONCE(node.file->bytes) != library->image)
		return kjvm_return_ref(thread, KJVM_NULL);
	return kjvm_direct_map(thread, library->image, library->image_size, &address) ?:
	       kjvm_return_direct_buffer(thread, address);
}

static const struct kjvm_native methods[] = {
	{ "getNativeMap", "(Ljava/lang/String;)Ljava/nio/ByteBuffer;", get_native_map },
};

KJVM_NATIVES(NativeImageBuffer, "jdk/internal/jimage/NativeImageBuffer", methods);
