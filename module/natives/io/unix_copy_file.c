// SPDX-License-Identifier: GPL-2.0
/* The bytes of Files.copy(). Java 21 has moved this out of sun.nio.fs.UnixCopyFile. */
#include "natives/io/transfer.h"

static bool is_cancelled(struct kjvm_thread *thread, u64 address)
{
	const u8 *flag = kjvm_direct_pointer(thread->vm, address, sizeof(u32), false);

	return flag && memchr_inv(flag, 0, sizeof(u32));
}

/*
 * (int to, int from, long cancel). Both files have just been opened. Their positions are not used,
 * so that this can be run again from its start.
 */
static int transfer(struct kjvm_thread *thread, union kjvm_slot *args)
{
	jref buffer = kjvm_new_array(thread, thread->vm->arrays[KJVM_T_BYTE], KJVM_HOST_DATA_SIZE);
	struct kjvm_span span = { kjvm_handle(thread, buffer) };

	if (!buffer)
		return -KJVM_THROWN;
	for (s64 offset = 0; !is_cancelled(thread, args[2].j); offset += span.size) {
		long result;

		span.size = KJVM_HOST_DATA_SIZE;
		result = kjvm_fd_read(thread, args[1].i, span, offset);
		if (result <= 0)
			return kjvm_throw_unix(thread, result) ?: kjvm_return_int(thread, 0);
		span.size = result;
		result = kjvm_fd_write_at(thread, args[0].i, span, offset);
		if (result)
			return kjvm_throw_unix(thread, result);
	}
	return kjvm_throw_unix(thread, -ECANCELED);
}

static const struct kjvm_native methods[] = {
	{ "transfer", "(IIJ)V", transfer },
};

KJVM_NATIVES(UnixCopyFile, "sun/nio/fs/UnixCopyFile", methods);
