// SPDX-License-Identifier: GPL-2.0
/*
 * java.util.zip.CRC32 and Adler32, on the kernel's own routines, and CRC32C, on the processor's.
 * Summing an array has no side effect, so compiled code and handlers may do it without parking.
 */
#include <linux/crc32.h>

#include "lib/arch/crypto.h"
#include "natives/zip/zip.h"

typedef u32 checksum_fn(u32 sum, const u8 *bytes, u32 size);

static u32 add_crc(u32 sum, const u8 *bytes, u32 size)
{
	return ~crc32_le(~sum, bytes, size);
}

static u32 add_adler(u32 sum, const u8 *bytes, u32 size)
{
	return zlib_adler32(sum, bytes, size);
}

static int add_span(struct kjvm_thread *thread, checksum_fn *add, u32 *sum, struct kjvm_span span)
{
	int err = 0;

	while (span.size && !err) {
		const u8 *bytes = kjvm_span_bytes(thread, &span, false);
		u32 piece = kjvm_span_piece(&span);

		if (!bytes)
			return -KJVM_THROWN;
		*sum = add(*sum, bytes, piece);
		kjvm_span_advance(&span, piece);
		err = kjvm_work(thread, piece / 4);
	}
	return err;
}

int kjvm_adler32(struct kjvm_thread *thread, u32 *adler, struct kjvm_span span)
{
	return add_span(thread, add_adler, adler, span);
}

/* (int sum, int byte) */
static int update_byte(struct kjvm_thread *thread, const union kjvm_slot *args, checksum_fn *add)
{
	u8 byte = args[1].i;

	return kjvm_return_int(thread, add(args[0].u, &byte, 1));
}

/* (int sum, byte[] array, int offset, int length) */
static int update_array(struct kjvm_thread *thread, const union kjvm_slot *args, checksum_fn *add)
{
	struct kjvm_span span;
	u32 sum = args[0].u;

	return kjvm_span_of_array(thread, &span, args + 1) ?: add_span(thread, add, &sum, span) ?:
	       kjvm_return_int(thread, sum);
}

/* (int sum, long address, int offset, int length) */
static int update_memory(struct kjvm_thread *thread, const union kjvm_slot *args, checksum_fn *add)
{
	u32 sum = args[0].u;

	return add_span(thread, add, &sum, kjvm_span_of_memory(args[1].j + args[3].i, args[4].i)) ?:
	       kjvm_return_int(thread, sum);
}

static int crc_byte(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return update_byte(thread, args, add_crc);
}

static int crc_array(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return update_array(thread, args, add_crc);
}

static int crc_memory(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return update_memory(thread, args, add_crc);
}

static const struct kjvm_native crc_methods[] = {
	{ "update", "(II)I", crc_byte, KJVM_NATIVE_LEAF },
	{ "updateByteBuffer0", "(IJII)I", crc_memory },
	{ "updateBytes0", "(I[BII)I", crc_array, KJVM_NATIVE_ATOMIC },
};

KJVM_NATIVES(CRC32, "java/util/zip/CRC32", crc_methods);

/* (int sum, byte[] array, int offset, int end) */
static int crc32c_array(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_span span = { &args[1].ref, args[2].u, args[3].u - args[2].u };
	u32 sum = args[0].u;

	if (!kjvm_has_crc32c())
		return -KJVM_DECLINED;
	/* The bytecode would not throw, since it relies on its caller's checks. */
	if (!args[1].ref || !kjvm_in_bounds(thread, args[1].ref, span.start, span.size))
		return kjvm_throw_bare(thread, KJVM_IndexOutOfBoundsException);
	return add_span(thread, kjvm_crc32c, &sum, span) ?: kjvm_return_int(thread, sum);
}

/* (int sum, long address, int offset, int end) */
static int crc32c_memory(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_span span = kjvm_span_of_memory(args[1].j + args[3].i, args[4].u - args[3].u);
	u32 sum = args[0].u;

	if (!kjvm_has_crc32c())
		return -KJVM_DECLINED;
	return add_span(thread, kjvm_crc32c, &sum, span) ?: kjvm_return_int(thread, sum);
}

static const struct kjvm_native crc32c_methods[] = {
	{ "updateBytes", "(I[BII)I", crc32c_array, KJVM_NATIVE_ATOMIC | KJVM_NATIVE_INTRINSIC },
	{ "updateDirectByteBuffer", "(IJII)I", crc32c_memory, KJVM_NATIVE_INTRINSIC },
};

KJVM_NATIVES(CRC32C, "java/util/zip/CRC32C", crc32c_methods);

static int adler_byte(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return update_byte(thread, args, add_adler);
}

static int adler_array(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return update_array(thread, args, add_adler);
}

static int adler_memory(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return update_memory(thread, args, add_adler);
}

static const struct kjvm_native adler_methods[] = {
	{ "update", "(II)I", adler_byte, KJVM_NATIVE_LEAF },
	{ "updateByteBuffer", "(IJII)I", adler_memory },
	{ "updateBytes", "(I[BII)I", adler_array, KJVM_NATIVE_ATOMIC },
};

KJVM_NATIVES(Adler32, "java/util/zip/Adler32", adler_methods);
