// SPDX-License-Identifier: GPL-2.0
/*
 * Unsafe's fills and copies, over primitive arrays and direct memory. The whole range is checked
 * before any of it is written. It is looked up and checked again for each chunk, because during the
 * poll between two chunks an array may move or a block may be freed.
 */
#include <linux/swab.h>

#include "natives/direct/direct.h"
#include "natives/natives.h"
#include "natives/unsafe/unsafe.h"

#define CHUNK_BYTES	8192
#define BYTES_PER_UNIT	32	/* of kjvm_work() */

/* The slots of a copy. */
enum { FROM = 1, TO = 4, SIZE = 7, ELEMENT_SIZE = 9 };

/*
 * @place is the slot of the base object, and the offset is in the next. Returns NULL if it threw.
 */
static u8 *locate(struct kjvm_thread *thread, const union kjvm_slot *place, u64 skip, u64 size,
		  bool writing)
{
	u64 offset = place[1].bits + skip, end;
	const struct kjvm_class *class;
	jref array = place[0].ref;
	u8 *bytes = NULL;

	if (!array) {
		bytes = kjvm_direct_pointer(thread->vm, offset, size, writing);
		if (!bytes)
			kjvm_throw_bad_address(thread, offset, size, writing);
		return bytes;
	}
	class = kjvm_class(thread, array);
	if (class->kind == KJVM_KIND_VALUE_ARRAY) {
		end = kjvm_array_size(class, kjvm_length(thread, array));
		if (offset >= KJVM_ELEMENTS_OFFSET && offset <= end && size <= end - offset)
			bytes = kjvm_caged_range(kjvm_objects(thread),
						 kjvm_offset_of(array) + offset, size);
	}
	if (!bytes)
		kjvm_unsafe_refuse(thread, array, offset, "primitive elements of that extent");
	return bytes;
}

static int set_memory(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const union kjvm_slot *place = &args[KJVM_UNSAFE_BASE];
	u64 size = args[KJVM_UNSAFE_VALUE].bits;
	u8 value = args[KJVM_UNSAFE_VALUE + 2].u;
	int status = 0;

	for (u64 done = 0, count; done < size && !status; done += count) {
		u8 *bytes = locate(thread, place, done, size - done, true);

		if (!bytes)
			return -KJVM_THROWN;
		count = min_t(u64, size - done, CHUNK_BYTES);
		kjvm_speculation_barrier();
		memset(bytes, value, count);
		status = kjvm_work(thread, count / BYTES_PER_UNIT);
	}
	return status;
}

static void swap_elements(u8 *bytes, u32 size, u32 element_size)
{
	union __packed {
		u16 u16;
		u32 u32;
		u64 u64;
	} *element;

	for (u32 at = 0; at < size; at += element_size) {
		element = (void *)(bytes + at);
		if (element_size == sizeof(u16))
			element->u16 = swab16(element->u16);
		else if (element_size == sizeof(u32))
			element->u32 = swab32(element->u32);
		else
			element->u64 = swab64(element->u64);
	}
}

/* @element_size divides the size, and is 1 unless bytes are to be swapped. */
static int copy(struct kjvm_thread *thread, const union kjvm_slot *args, u32 element_size)
{
	bool backward = args[FROM].ref == args[TO].ref && args[TO + 1].bits > args[FROM + 1].bits;
	int status = 0;

	for (u64 size = args[SIZE].bits, left = size, count; left && !status; left -= count) {
		u64 start = backward ? 0 : size - left, skip;
		u8 *from = locate(thread, &args[FROM], start, left, false);
		u8 *to = from ? locate(thread, &args[TO], start, left, true) : NULL;

		if (!to)
			return -KJVM_THROWN;
		count = min_t(u64, left, CHUNK_BYTES);
		skip = backward ? left - count : 0;
		kjvm_speculation_barrier();
		memmove(to + skip, from + skip, count);
		if (element_size > 1)
			swap_elements(to + skip, count, element_size);
		status = kjvm_work(thread,
				   count / (element_size > 1 ? element_size : BYTES_PER_UNIT));
	}
	return status;
}

static int copy_memory(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return copy(thread, args, 1);
}

static int copy_swap_memory(struct kjvm_thread *thread, union kjvm_slot *args)
{
	u64 element_size = args[ELEMENT_SIZE].bits;

	if ((element_size != 2 && element_size != 4 && element_size != 8) ||
	    args[SIZE].bits % element_size)
		return kjvm_throw(thread, KJVM_InternalError,
				  "Unsafe: cannot swap %llu bytes in elements of %llu",
				  args[SIZE].bits, element_size);
	return copy(thread, args, element_size);
}

static const struct kjvm_native methods[] = {
	{ "setMemory0", "(Ljava/lang/Object;JJB)V", set_memory },
	{ "copyMemory0", "(Ljava/lang/Object;JLjava/lang/Object;JJ)V", copy_memory },
	{ "copySwapMemory0", "(Ljava/lang/Object;JLjava/lang/Object;JJJ)V", copy_swap_memory },
};

KJVM_NATIVES(UnsafeBulk, "jdk/internal/misc/Unsafe", methods);
