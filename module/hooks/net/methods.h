/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the native methods of kjvm.net.KernelPacket share. The Java object has no pointer to the
 * packet. Each method finds the packet through the calling thread's carrier, after checking that
 * the object belongs to the carrier's current call.
 */
#ifndef KJVM_HOOKS_NET_METHODS_H
#define KJVM_HOOKS_NET_METHODS_H

#include "hooks/carrier/carrier.h"
#include "hooks/net/filter.h"
#include "natives/natives.h"

#define KJVM_BYTES_PER_UNIT 32	/* bytes copied for one unit of the thread's budget */

/* Throws the exception for an errno of this folder's functions. Other statuses pass through. */
int kjvm_explain_packet_error(struct kjvm_thread *thread, int status);

/* Brings the copy of the headers that compiled code reads up to date. */
void kjvm_show_headers(struct kjvm_thread *thread, const struct kjvm_packet *packet);

/*
 * Defines the native method @name. The body that follows the macro runs in atomic context, and gets
 * the packet as an argument.
 */
#define PACKET_METHOD(name)									\
	static __always_inline int name##_of(struct kjvm_thread *thread,			\
					     struct kjvm_packet *packet, union kjvm_slot *args);\
	static __always_inline int name##_fn(struct kjvm_thread *thread, void *event,		\
					     union kjvm_slot *args)				\
	{											\
		struct kjvm_packet *packet = event;						\
		int status = name##_of(thread, packet, args);					\
												\
		if (unlikely(packet->is_changed))						\
			kjvm_show_headers(thread, packet);					\
		return status;									\
	}											\
	static int name(struct kjvm_thread *thread, union kjvm_slot *args)			\
	{											\
		int status = kjvm_with_event(thread, args, name##_fn);				\
												\
		return likely(!status) ? 0 : kjvm_explain_packet_error(thread, status);		\
	}											\
	static __always_inline int name##_of(struct kjvm_thread *thread,			\
					     struct kjvm_packet *packet, union kjvm_slot *args)

static inline int kjvm_check_range(struct kjvm_thread *thread, s32 offset, s32 count, u32 length)
{
	if (likely((u64)(u32)offset + (u32)count <= length))
		return 0;
	return kjvm_throw(thread, KJVM_IndexOutOfBoundsException,
			  "Range [%d, %d + %d) out of bounds for length %u", offset, offset, count,
			  length);
}

/* The arguments are an offset in the payload and an array, all of which is to be copied. */
static inline int kjvm_check_copy(struct kjvm_thread *thread, const struct kjvm_packet *packet,
				  const union kjvm_slot *args)
{
	if (!args[2].ref)
		return kjvm_throw_null(thread);
	return kjvm_check_range(thread, args[1].i, kjvm_length(thread, args[2].ref),
				packet->headers.payload_length);
}

#endif
