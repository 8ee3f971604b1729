// SPDX-License-Identifier: GPL-2.0
/* Capturing the packets that a VM's filters see. */
#include "lib/device/handle.h"
#include "uapi/kjvm_capture.h"

#define DEFAULT_BUFFER_SIZE (8U << 20)

int libkjvm_capture(struct libkjvm *kjvm, uint32_t id, unsigned int flags, uint32_t snap_length,
		    uint32_t buffer_size)
{
	struct kjvm_ioc_capture capture = {
		.request.flags = flags,
		.id = id,
		.snap_length = snap_length ?: KJVM_CAPTURE_MAX_SNAP_LENGTH,
		.buffer_size = buffer_size ?: DEFAULT_BUFFER_SIZE,
	};

	return request(kjvm, KJVM_IOC_CAPTURE, &capture.request);
}

int libkjvm_read_capture(struct libkjvm *kjvm, unsigned int flags,
			 const struct libkjvm_captured **captured)
{
	enum { RECORDS, POINTERS };
	struct buffer *answer = kjvm->capture_reply.answer;
	struct kjvm_ioc_read_capture read = { .request.flags = flags };
	const struct kjvm_captured_packet *packet;
	int error;

	if (!answer[RECORDS].size && !buffer_extend(&answer[RECORDS], KJVM_CAPTURE_MIN_CAPACITY))
		return fail_no_memory();
	read.packets.address = (uintptr_t)answer[RECORDS].data;
	read.packets.capacity = answer[RECORDS].size;
	error = request(kjvm, KJVM_IOC_READ_CAPTURE, &read.request);
	if (error)
		return error;

	buffer_truncate(&answer[POINTERS], 0);
	for (uint32_t at = 0; at < read.packets.size; at += packet->size) {
		packet = (void *)(answer[RECORDS].data + at);
		buffer_add(&answer[POINTERS], &packet, sizeof(packet));
	}
	kjvm->captured = (struct libkjvm_captured){
		.packets = (void *)answer[POINTERS].data,
		.nr_packets = answer[POINTERS].size / sizeof(packet),
		.has_ended = read.has_ended,
		.missed = read.missed,
	};
	*captured = &kjvm->captured;
	return buffer_check(&answer[POINTERS]);
}
