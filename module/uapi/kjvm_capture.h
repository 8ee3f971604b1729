/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * Capturing the packets that a VM's filters see, each with its verdict. The rules of kjvm.h hold
 * here too.
 */
#ifndef _UAPI_KJVM_CAPTURE_H
#define _UAPI_KJVM_CAPTURE_H

#include "kjvm.h"

/* In the features of KJVM_IOC_VERSION. */
#define KJVM_FEATURE_CAPTURE	(1ULL << 16)

/* Why a packet was held. X(NAME, word). New reasons go at the end. */
#define KJVM_HOLD_REASONS(X)									\
	X(NONE,		"")									\
	X(PARKED,	"parked")	/* its call began inline, and had to sleep */		\
	X(COLLECTION,	"collection")	/* it arrived during a collection pause */		\
	X(PAUSED,	"paused")	/* the VM was paused */					\
	X(SWAP,		"replacement")	/* the VM was taking over from another */		\
	X(ORDER,	"order")	/* an earlier packet of its flow was held */		\
	X(BUSY,		"busy")		/* no carrier was free for it */

/* Why a packet did not get its handler's verdict. Likewise. */
#define KJVM_FAILURE_REASONS(X)									\
	X(NONE,		"")									\
	X(THROWN,	"exception")								\
	X(TIME_LIMIT,	"time-limit")								\
	X(QUEUE_FULL,	"queue-full")								\
	X(NO_MEMORY,	"no-memory")	/* there was none to hold it */				\
	X(UNHOLDABLE,	"cannot-hold")	/* it is of a kind that cannot be held */		\
	X(EXPIRED,	"held-too-long")							\
	X(DOWN,		"vm-down")	/* the VM had crashed, or ended while it was held */	\
	X(GONE,		"path-gone")	/* its interface, namespace or protocol went away */

enum kjvm_hold_reason {
#define KJVM_HOLD_ENUM(NAME, word) KJVM_HOLD_##NAME,
	KJVM_HOLD_REASONS(KJVM_HOLD_ENUM)
#undef KJVM_HOLD_ENUM
};

enum kjvm_failure_reason {
#define KJVM_FAILURE_ENUM(NAME, word) KJVM_FAILURE_##NAME,
	KJVM_FAILURE_REASONS(KJVM_FAILURE_ENUM)
#undef KJVM_FAILURE_ENUM
};

#define KJVM_CAPTURED_ETHERNET	(1U << 0)	/* its Ethernet header is its own */
#define KJVM_CAPTURED_MERGED	(1U << 1)	/* the kernel has merged several packets into it */

/* The verdict of a packet that was still held when the capture was stopped. */
#define KJVM_CAPTURED_UNDECIDED	0xff

#define KJVM_INTERFACE_NAME_SIZE	16	/* with a NUL */
#define KJVM_EXCEPTION_NAME_SIZE	96	/* likewise */

/**
 * struct kjvm_captured_packet - one packet at one filter, as it was before the handler ran
 * @size: of the whole record; a multiple of KJVM_RECORD_ALIGN
 * @frame_offset: where the frame starts in the record. It always has an Ethernet header. Without
 *	KJVM_CAPTURED_ETHERNET, that header is made up, and its addresses are zero.
 * @captured_length: how many of the frame's bytes the record has
 * @length: of the whole frame
 * @time_ns: when it reached the filter, since 1970
 * @held_ns: how long it was held
 * @missed: how many packets the capture has missed since the record before this one
 * @connection_mark: or -1 if it has no tracked connection
 * @socket_owner: a user's ID, or -1
 * @vm: the ID of the filter's VM
 * @filter: the filter's ID, as in struct kjvm_hook_info
 * @mark: the packet's mark
 * @flags: KJVM_CAPTURED_*; ignore those that you do not know
 * @ports: the source and the destination, or -1
 * @protocol: what follows the last extension header, or -1
 * @version: of IP, or 0 for a frame that is not IP
 * @hook: netfilter's five in their order, and then XDP, tc's ingress and tc's egress
 * @verdict: the ordinal of a kjvm.net.Verdict, or KJVM_CAPTURED_UNDECIDED
 * @hold: an enum kjvm_hold_reason
 * @failure: an enum kjvm_failure_reason
 * @connection_state: the ordinal of a kjvm.net.ConnectionState, or -1 if the filter tracks none
 * @nr_sent: how many packets the handler has sent as answers, or redirected
 * @reserved: zero
 * @addresses: the source and the destination; IPv4's are in the last four bytes
 * @interfaces: the names of the input and the output interface, or empty
 * @exception: for KJVM_FAILURE_THROWN, a class's name such as "java/lang/Error"; it may be cut
 */
struct kjvm_captured_packet {
	__u32 size;
	__u32 frame_offset;
	__u32 captured_length;
	__u32 length;
	__aligned_u64 time_ns;
	__aligned_u64 held_ns;
	__aligned_u64 missed;
	__s64 connection_mark;
	__s64 socket_owner;
	__u32 vm;
	__u32 filter;
	__u32 mark;
	__u32 flags;
	__s32 ports[2];
	__s16 protocol;
	__u8 version;
	__u8 hook;
	__u8 verdict;
	__u8 hold;
	__u8 failure;
	__s8 connection_state;
	__u32 nr_sent;
	__u32 reserved;
	__u8 addresses[2][16];
	char interfaces[2][KJVM_INTERFACE_NAME_SIZE];
	char exception[KJVM_EXCEPTION_NAME_SIZE];
};

/* Leave out the packets that their handler has accepted. */
#define KJVM_CAPTURE_DROPPED	(1U << 0)

#define KJVM_MAX_CAPTURES		16		/* on the whole machine (EBUSY) */
#define KJVM_CAPTURE_MAX_SNAP_LENGTH	(256U << 10)
#define KJVM_CAPTURE_MIN_BUFFER		(1U << 20)
#define KJVM_CAPTURE_MAX_BUFFER		(1U << 30)

/**
 * struct kjvm_ioc_capture - KJVM_IOC_CAPTURE: begin to capture
 * @request: KJVM_CAPTURE_DROPPED
 * @id: which VM, as for KJVM_IOC_STATS
 * @snap_length: the most bytes to keep of each frame, from 1 up
 * @buffer_size: the memory for packets that are held or unread. The caller's cgroup pays for it.
 * @reserved: zero
 *
 * The caller needs CAP_NET_RAW. An open file can capture only once (EBUSY), and closing it ends the
 * capture. The capture goes on when the VM is restarted or replaced. It never delays a packet: one
 * that finds the buffer full is counted as missed.
 */
struct kjvm_ioc_capture {
	struct kjvm_request request;
	__u32 id;
	__u32 snap_length;
	__u32 buffer_size;
	__u32 reserved;
};

/* Capture nothing more. What has been captured so far can still be read. */
#define KJVM_CAPTURE_STOP	(1U << 0)

#define KJVM_CAPTURE_MIN_CAPACITY	(512U << 10)

/**
 * struct kjvm_ioc_read_capture - KJVM_IOC_READ_CAPTURE: take packets from the file's capture
 * @request: KJVM_CAPTURE_STOP
 * @packets: out: whole records of struct kjvm_captured_packet, in the order of their verdicts.
 *	The capacity must be at least KJVM_CAPTURE_MIN_CAPACITY.
 * @missed: out: how many packets the capture has missed in all
 * @has_ended: out: the capture has stopped, and these are its last packets
 * @reserved: zero
 *
 * Waits for a packet or a signal, but for no more than a fifth of a second. The capture stops by
 * itself when the VM has ended, has left no guards, and has not been replaced.
 */
struct kjvm_ioc_read_capture {
	struct kjvm_request request;
	struct kjvm_answer packets;
	__aligned_u64 missed;
	__u32 has_ended;
	__u32 reserved;
};

#define KJVM_IOC_CAPTURE	KJVM_IOC(0x66, capture)
#define KJVM_IOC_READ_CAPTURE	KJVM_IOC(0x67, read_capture)

#endif
