/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * Looking into a VM: its threads, its objects and its memory. The rules of kjvm.h hold.
 *
 *	KJVM_IOC_INSPECT	starts a report, which a kernel thread writes
 *	KJVM_IOC_READ_REPORT	takes it piece by piece
 *
 * An open file has at most one report, beside any VM, and closing the file abandons the report. An
 * object is identified by its offset in the heap, which stays valid until the next collection.
 */
#ifndef _UAPI_KJVM_INSPECT_H
#define _UAPI_KJVM_INSPECT_H

#include "kjvm.h"

#define KJVM_FEATURE_INSPECT	(1ULL << 2)

/*
 * All but the last two stop the VM at a safepoint. All work on a VM that KJVM_IOC_PAUSE has
 * suspended.
 */
enum kjvm_report_kind {
	KJVM_REPORT_THREADS = 1,	/* THREAD, with its FRAMEs and LOCKs; then SYNCHRONIZER */
	KJVM_REPORT_HISTOGRAM,		/* INSTANCES */
	KJVM_REPORT_FINALIZERS,		/* INSTANCES, of those that wait for finalize() */
	KJVM_REPORT_METASPACE,		/* CLASS_SPACE */
	KJVM_REPORT_PROPERTIES,		/* PROPERTY */
	KJVM_REPORT_HEAP_SUMMARY,	/* TEXT, as -XX:+PrintGCDetails logs it at exit */
	KJVM_REPORT_HEAP_DUMP,		/* no records, but a file in the format HPROF 1.0.2 */
	KJVM_REPORT_COLLECTION,		/* nothing, after a full collection */
	KJVM_REPORT_FLAGS,		/* FLAG */
	KJVM_REPORT_METRICS,		/* METRIC; none from a VM that is not on duty in a swap */
};

#define KJVM_INSPECT_LIVE		(1U << 0)	/* histogram, dump: collect first */
#define KJVM_INSPECT_SYNCHRONIZERS	(1U << 1)	/* threads: also find synchronizers */
#define KJVM_INSPECT_AT_SHORTAGE	(1U << 2)	/* dump: at the first OutOfMemoryError */

#define KJVM_PATIENCE_DEFAULT_MS	30000
#define KJVM_PATIENCE_MAX_MS		600000

/* The most reports on one VM at a time. */
#define KJVM_REPORTS_MAX		16

/**
 * struct kjvm_ioc_inspect - KJVM_IOC_INSPECT: start a report
 * @request: those KJVM_INSPECT_* that suit the kind
 * @id: which VM
 * @kind: an enum kjvm_report_kind
 * @patience_ms: the total time for which the VM may stay stopped while it waits for the report to
 *	be read; 0 for the default. The kernel buffers a few MiB of a report.
 * @reserved: zero
 *
 * Does not wait. The caller's memory cgroup pays, so a VM at its limits can be inspected.
 * A VM that is not running gives ESRCH, and one with too many reports EBUSY.
 *
 * KJVM_INSPECT_AT_SHORTAGE needs -XX:+HeapDumpOnOutOfMemoryError (EINVAL), and may come before
 * KJVM_IOC_RUN. Only one such report can wait (EBUSY), and none after the error (EALREADY). The
 * OutOfMemoryError is thrown only when this file is closed, or @patience_ms has passed.
 */
struct kjvm_ioc_inspect {
	struct kjvm_request request;
	__u32 id;
	__u32 kind;
	__u32 patience_ms;
	__u32 reserved;
};

/**
 * struct kjvm_ioc_read_report - KJVM_IOC_READ_REPORT: take the next bytes of the report
 * @request: no flags
 * @bytes: out: its size never exceeds its capacity, which must not be 0, and is 0 at the end
 * @shortage: out: with KJVM_INSPECT_AT_SHORTAGE, the error's message, a string
 * @done: out: for a dump, how much of @total has been written
 * @total: out: for a dump, the bytes in the heap; 0 while that is not known
 *
 * Sleeps until there are bytes; a signal interrupts that (EINTR). Once a report has failed, every
 * read is refused: with ESRCH if the VM ended, with ETIMEDOUT if its reader was too slow, and with
 * EAGAIN if the VM had not finished starting.
 */
struct kjvm_ioc_read_report {
	struct kjvm_request request;
	struct kjvm_answer bytes;
	struct kjvm_answer shortage;
	__u32 done;
	__u32 total;
};

enum kjvm_item_type {
	KJVM_ITEM_THREAD = 1,
	KJVM_ITEM_FRAME,
	KJVM_ITEM_LOCK,
	KJVM_ITEM_SYNCHRONIZER,
	KJVM_ITEM_INSTANCES,
	KJVM_ITEM_CLASS_SPACE,
	KJVM_ITEM_PROPERTY,	/* no structure. Strings: key, value. The first of a key counts. */
	KJVM_ITEM_TEXT,		/* no structure. Strings: a line, or a part of one. */
	KJVM_ITEM_FLAG,
	KJVM_ITEM_METRIC,
};

/**
 * struct kjvm_item - the start of a report's record
 * @size: of the whole record, a multiple of 8
 * @type: an enum kjvm_item_type; skip those that you do not know
 * @fixed_size: of the type's structure, which follows. A string list comes after that.
 *
 * Both grow at their end. The strings are in the JVM's modified UTF-8, are of the program's
 * choice, and are cut at KJVM_ITEM_STRING_MAX bytes. One that does not apply is empty.
 * A class is named as in a class file: "java/lang/String", "[I", "Hidden.0x01".
 * An "object's class" is two strings: the class and, for a java.lang.Class, what it stands for.
 */
struct kjvm_item {
	__u32 size;
	__u16 type;
	__u16 fixed_size;
};

#define KJVM_ITEM_STRING_MAX	(128U << 10)

enum kjvm_metric_kind {
	KJVM_METRIC_COUNTER,
	KJVM_METRIC_GAUGE,
	KJVM_METRIC_SAMPLED,	/* a gauge that the question "gauges" of kjvm_questions.h updates */
	KJVM_METRIC_HISTOGRAM,
};

#define KJVM_METRIC_BUCKETS_MAX	201U

/**
 * struct kjvm_metric_item - one series of kjvm.Metrics. Strings: its name, its help, and its labels
 *	with a comma in front of each. They are in UTF-8, and in Prometheus's text format.
 * @value: for a histogram, the sum; for KJVM_METRIC_SAMPLED, the bits of a double, which is NaN
 *	if there is no value
 * @kind: an enum kjvm_metric_kind; skip those that you do not know
 * @decimals: values and bounds are to be divided by ten to this power
 * @nr_buckets: how many struct kjvm_metric_bucket follow, within the record's @fixed_size
 */
struct kjvm_metric_item {
	__s64 value;
	__u16 kind;
	__u16 decimals;
	__u32 nr_buckets;
};

/* @count values were above the previous bucket's bound, and at most @bound. The last has none. */
struct kjvm_metric_bucket {
	__s64 bound;
	__u64 count;
};

enum kjvm_wait_kind {
	KJVM_WAITS_FOR_NOTHING,
	KJVM_WAITS_TO_LOCK,
	KJVM_WAITS_FOR_NOTIFY,
	KJVM_WAITS_TO_RELOCK,		/* at the end of Object.wait() */
	KJVM_WAITS_PARKED,		/* for LockSupport's blocker */
	KJVM_WAITS_FOR_INITIALIZER,	/* awaits a class that another thread initialises */
};

#define KJVM_THREAD_ITEM_DAEMON		(1U << 0)
#define KJVM_THREAD_ITEM_ASLEEP		(1U << 1)	/* whatever its status says */

/**
 * struct kjvm_thread_item - a thread. Strings: its name, the awaited object's class.
 * @java_id: Thread.getId()
 * @cpu_ns: its CPU time
 * @age_ns: the time since it was started
 * @index: its number in this report; 0 for the VM's own threads, which run no Java
 * @pid: its kernel thread, in the initial namespace; 0 if it has none
 * @status: JVMTI's thread state
 * @priority: Thread.getPriority()
 * @nice: of its kernel thread
 * @flags: KJVM_THREAD_ITEM_*
 * @waits: an enum kjvm_wait_kind
 * @awaited: the object that it waits for
 * @owner: the index of the thread that owns @awaited, or 0
 * @deadlock: the number of the deadlock cycle that it is in, or 0
 */
struct kjvm_thread_item {
	__aligned_u64 java_id;
	__aligned_u64 cpu_ns;
	__aligned_u64 age_ns;
	__u32 index;
	__u32 pid;
	__u32 status;
	__s32 priority;
	__s32 nice;
	__u32 flags;
	__u32 waits;
	__u32 awaited;
	__u32 owner;
	__u32 deadlock;
};

#define KJVM_LINE_UNKNOWN	(-1)
#define KJVM_LINE_NATIVE	(-2)

/* One of a thread's top 1024 frames. Strings: class, method, source file, module, its version. */
struct kjvm_frame_item {
	__s32 line;
	__u32 reserved;
};

/*
 * A monitor that the preceding frame has entered, or an ownable synchronizer. @owner is a thread's
 * index, or 0 for a monitor that has been released by Object.wait(). Strings: the object's class.
 */
struct kjvm_lock_item {
	__u32 object;
	__u32 owner;
};

/* Strings: class, module, its version. */
struct kjvm_instances_item {
	__aligned_u64 count;
	__aligned_u64 bytes;
};

/**
 * struct kjvm_class_space_item - classes that are unloaded together. Strings: the loader's class.
 * @held: bytes of Metaspace
 * @used: how many of those bytes are in use
 * @loader: the ClassLoader, or 0 for the boot loader
 * @parent: its parent, likewise
 * @classes: how many, arrays included
 * @hidden: 1 if they are a hidden class and its arrays, and 0 if they are the loader's own
 */
struct kjvm_class_space_item {
	__aligned_u64 held;
	__aligned_u64 used;
	__u32 loader;
	__u32 parent;
	__u32 classes;
	__u32 hidden;
};

enum kjvm_flag_origin {
	KJVM_ORIGIN_DEFAULT,
	KJVM_ORIGIN_ERGONOMIC,
	KJVM_ORIGIN_COMMAND_LINE,
};

/* Strings: its name, HotSpot's name for its type, its value as -XX:+PrintFlagsFinal has it. */
struct kjvm_flag_item {
	__u32 origin;		/* an enum kjvm_flag_origin */
	__u32 reserved;
};

#define KJVM_NR_MEMORY_USES	(KJVM_STAT_MEMORY_INTERNAL - KJVM_STAT_MEMORY_HEAP + 1)

/**
 * struct kjvm_native_memory - the kernel memory that a VM uses, in bytes
 * @held: for each use, from KJVM_STAT_MEMORY_HEAP on
 * @heap_reserved: what the heap may grow to; 0 in a baseline that was never taken
 * @stacks: the part of the threads' share that is kernel stacks and tasks
 * @tracking: the part of the internal share that is these counters
 * @threads: how many kernel threads there are
 * @classes: how many classes are loaded
 */
struct kjvm_native_memory {
	__aligned_u64 held[KJVM_NR_MEMORY_USES];
	__aligned_u64 heap_reserved;
	__aligned_u64 stacks;
	__aligned_u64 tracking;
	__u32 threads;
	__u32 classes;
};

#define KJVM_MEMORY_BASELINE	(1U << 0)

/**
 * struct kjvm_ioc_native_memory - KJVM_IOC_NATIVE_MEMORY: native memory tracking
 * @request: KJVM_MEMORY_BASELINE keeps @now as the VM's baseline
 * @id: which VM
 * @reserved: zero
 * @now: out: a struct kjvm_native_memory
 * @baseline: out: another
 *
 * Never pauses the VM. Gives ENODATA unless -XX:NativeMemoryTracking is on.
 */
struct kjvm_ioc_native_memory {
	struct kjvm_request request;
	__u32 id;
	__u32 reserved;
	struct kjvm_answer now;
	struct kjvm_answer baseline;
};

#define KJVM_IOC_INSPECT	KJVM_IOC(0x68, inspect)
#define KJVM_IOC_READ_REPORT	KJVM_IOC(0x69, read_report)
#define KJVM_IOC_NATIVE_MEMORY	KJVM_IOC(0x6a, native_memory)

#endif
