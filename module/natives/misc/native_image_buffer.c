// SPDX-License-Identifier: GPL-2.0
/* jdk.internal.jimage.NativeImageBuffer: the library's image, for its resources. */
#include "natives/direct/direct.h"
#include "natives/io/paths.h"
#include "natives/natives.h"

/* Returns null for any file but the library's image. The library then opens the file itself. */
static int get_native_map(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_library *library = thread->vm->sandbox->library;
	struct kjvm_node node;
	u64 address;
	int err;

	err = kjvm_prepare_direct_buffer(thread) ?: kjvm_find_string(thread, args[0].ref, 0, &node);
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
