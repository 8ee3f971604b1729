/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * Watching a VM at work: what its heap is doing, and where its time goes. The
 * rules of kjvm.h hold here too. A VM that is not running gives ESRCH.
 */
#ifndef _UAPI_KJVM_MONITOR_H
#define _UAPI_KJVM_MONITOR_H

#include "kjvm.h"

/* In the features of KJVM_IOC_VERSION. */
#define KJVM_FEATURE_MONITOR	(1ULL << 3)

enum kjvm_gc_kind {
	KJVM_GC_KIND_YOUNG,		/* G1's mixed collections too */
	KJVM_GC_KIND_FULL,
	KJVM_GC_KIND_CONCURRENT,	/* one of the pauses of a concurrent cycle */
};

/**
 * struct kjvm_gc_pause - one pause of a collector
 * @number: counts them from 1
 * @start: the VM's uptime when it began, in nanoseconds
 * @duration: in nanoseconds
 * @before: bytes of the heap in use before it
 * @after: and after it
 * @capacity: the heap's, after it
 * @kind: an enum kjvm_gc_kind
 * @cause: an enum kjvm_gc_cause
 */
struct kjvm_gc_pause {
	__aligned_u64 number;
	__aligned_u64 start;
	__aligned_u64 duration;
	__aligned_u64 before;
	__aligned_u64 after;
	__aligned_u64 capacity;
	__u32 kind;
	__u32 cause;
};

/*
 * Each byte of the region map has one of these in its high four bits. Its low four bits say how
 * full the region is, from 0 (empty) to 15.
 */
enum kjvm_map_kind {
	KJVM_MAP_UNCOMMITTED,
	KJVM_MAP_FREE,
	KJVM_MAP_EDEN,
	KJVM_MAP_SURVIVOR,
	KJVM_MAP_OLD,
	KJVM_MAP_HUMONGOUS,
	KJVM_MAP_HUMONGOUS_TAIL,	/* the rest of a humongous object */
};

#define KJVM_MAP_KIND(byte)	((byte) >> 4)
#define KJVM_MAP_FULLNESS(byte)	((byte) & 15)

/**
 * struct kjvm_ioc_activity - KJVM_IOC_ACTIVITY: what a VM's heap has been doing
 * @request: no flags
 * @id: which VM, as for KJVM_IOC_STATS
 * @pause_size: out: the size of each element of @pauses, which grows at its end
 * @region_size: out: in bytes, or 0 if the collector has no regions
 * @reserved: zero
 * @names: out: a string list of the names that java.lang.management gives to Eden,
 *	the survivors, the old generation, the young collector and the old one
 * @pauses: out: an array of the latest struct kjvm_gc_pause, oldest first
 * @allocated: out: an array of __u64, by CPU number: the bytes that each CPU has
 *	ever taken from the heap
 * @regions: out: a byte for each region, in the heap's order
 *
 * Never pauses the VM.
 */
struct kjvm_ioc_activity {
	struct kjvm_request request;
	__u32 id;
	__u32 pause_size;
	__u32 region_size;
	__u32 reserved;
	struct kjvm_answer names;
	struct kjvm_answer pauses;
	struct kjvm_answer allocated;
	struct kjvm_answer regions;
};

#define KJVM_SAMPLE_TRUNCATED	(1U << 0)	/* the outermost frames are missing */

/**
 * struct kjvm_sample - one stack that was seen
 * @size: of the string list that follows: the thread's name, then each frame as
 *	"java/lang/Thread.run", innermost first. They are in modified UTF-8, and long
 *	names are cut. The next sample starts at a multiple of KJVM_RECORD_ALIGN.
 * @weight: how many periods it stands for
 * @flags: KJVM_SAMPLE_*; ignore those that you do not know
 */
struct kjvm_sample {
	__u32 size;
	__u16 weight;
	__u16 flags;
};

/*
 * Sample every thread by the wall clock, also sleeping ones. Each round stops the VM at a
 * safepoint.
 */
#define KJVM_PROFILE_ALL	(1U << 0)

#define KJVM_PROFILE_MIN_PERIOD		1000		/* microseconds */
#define KJVM_PROFILE_MAX_TIME		1000000		/* for the period and for the duration */
#define KJVM_PROFILE_MIN_CAPACITY	(1U << 20)	/* bytes */
#define KJVM_PROFILE_MAX_CAPACITY	(16U << 20)	/* any more is not used */

/**
 * struct kjvm_ioc_profile - KJVM_IOC_PROFILE: sample a VM's Java stacks for a while
 * @request: KJVM_PROFILE_*
 * @id: which VM, as for KJVM_IOC_STATS
 * @period: microseconds of a thread's CPU time from one sample to the next
 * @duration: in microseconds; out: how long the sampling actually took
 * @lost: out: the weight of the samples that found no room
 * @samples: out: struct kjvm_sample and their strings; never more than the capacity
 *
 * Sleeps for the duration, or until half of the capacity is used, a signal comes or the VM ends.
 * Ask again for a longer profile. Threads sample themselves, so nothing is paused. A VM gives one
 * profile at a time (EBUSY).
 */
struct kjvm_ioc_profile {
	struct kjvm_request request;
	__u32 id;
	__u32 period;
	__u32 duration;
	__u32 lost;
	struct kjvm_answer samples;
};

#define KJVM_IOC_ACTIVITY	KJVM_IOC(0x78, activity)
#define KJVM_IOC_PROFILE	KJVM_IOC(0x79, profile)

#endif
