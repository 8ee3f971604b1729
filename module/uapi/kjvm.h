/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * The interface of /dev/kjvm.
 *
 * An open file holds at most one VM, and closing it kills and frees that VM.
 * A launcher goes through these steps:
 *
 *	KJVM_IOC_LIBRARY_QUERY	is the class library there? If not, root submits it.
 *	KJVM_IOC_CREATE		options in, the VM's ID out
 *	KJVM_IOC_SUBMIT_FILES	the class path
 *	KJVM_IOC_RUN		main class, arguments, properties
 *	KJVM_IOC_WAIT		then serve each event, until KJVM_EVENT_ENDED
 *
 * Rules for all requests:
 *
 * - Each begins with a struct kjvm_request. A refusal sets errno, and leaves a
 *   text there that names the cause.
 * - Structures grow at their end, and the ioctl number carries the caller's
 *   size. Fields that the caller lacks count as zero; fields that the kernel
 *   lacks must be zero (E2BIG). Unknown flags and non-zero reserved fields are
 *   refused (EINVAL), and so are unknown requests (ENOTTY).
 * - Text is UTF-8. A "string" has no NUL. A "string list" is strings end to
 *   end, each followed by a NUL, like /proc/PID/cmdline.
 * - Requests may come from several threads at once. Only KJVM_IOC_WAIT waits
 *   for the VM.
 * - A request that needs a VM gives ENXIO before KJVM_IOC_CREATE. A step that
 *   was already taken gives EALREADY.
 * - "Root" means CAP_SYS_ADMIN in the initial user namespace, held both by the
 *   caller and by whoever opened the file.
 */
#ifndef _UAPI_KJVM_H
#define _UAPI_KJVM_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define KJVM_DEVICE_NAME	"kjvm"
#define KJVM_DEVICE_PATH	"/dev/" KJVM_DEVICE_NAME

/* Never changes: additions are announced by feature bits. */
#define KJVM_ABI_VERSION	1

/* The caller's memory, for the kernel to read. */
struct kjvm_buffer {
	__aligned_u64 address;
	__aligned_u64 size;
};

/*
 * The caller's memory, for the kernel to fill. @size comes back as the size of
 * the whole answer; if that is above @capacity, the first @capacity bytes were
 * stored. So a capacity of 0 asks for nothing but the size.
 */
struct kjvm_answer {
	__aligned_u64 address;
	__u32 capacity;
	__u32 size;
};

/* Enough for any refusal's text and its NUL. */
#define KJVM_REFUSAL_SIZE	512

/**
 * struct kjvm_request - the start of every request
 * @refusal: where to store the NUL-terminated text of a refusal
 * @refusal_size: the room there; 0 for no text
 * @flags: the request's own flags; 0 where it defines none
 */
struct kjvm_request {
	__aligned_u64 refusal;
	__u32 refusal_size;
	__u32 flags;
};

/**
 * struct kjvm_ioc_version - KJVM_IOC_VERSION: what this module can do
 * @request: no flags
 * @abi: out: KJVM_ABI_VERSION
 * @java: out: the oldest Java release whose class library it runs, such as 17
 * @features: out: the KJVM_FEATURE_* bits of the optional headers that this module implements
 * @release: out: kjvm's own version, a string
 * @option_help: out: the VM's options, as lines of text for a person
 */
struct kjvm_ioc_version {
	struct kjvm_request request;
	__u32 abi;
	__u32 java;
	__aligned_u64 features;
	struct kjvm_answer release;
	struct kjvm_answer option_help;
};

/*
 * Files
 *
 * Java sees one read-only tree: the library's files under java.home, and what was submitted to its
 * VM. A path is absolute and has no empty, "." or ".." component. The folders above it are created
 * automatically.
 *
 * A stub is a file without its bytes, or a folder without its entries. When
 * the VM needs them, it raises KJVM_EVENT_FILE and waits. The launcher learns
 * the path from KJVM_IOC_WANTED_FILE and submits it again, without
 * KJVM_FILE_STUB; for a folder, after its entries, which may be stubs in turn.
 *
 * A stub stays wanted if its submission is refused; submit it with an error then. Submitting a path
 * again changes nothing, except that it fills a stub, and that a folder that was created
 * automatically can become a stub.
 */
#define KJVM_PATH_MAX		4096	/* with a NUL */

#define KJVM_FILE_FOLDER	(1U << 0)
#define KJVM_FILE_STUB		(1U << 1)

/**
 * struct kjvm_file_spec - one file or folder
 * @path: a string
 * @data: a file's bytes, below 2 GiB; for a stub, only the size; for a folder, zero
 * @modified: milliseconds since 1970
 * @flags: KJVM_FILE_*
 * @error: 0, or the positive errno for which a stub cannot be filled
 */
struct kjvm_file_spec {
	struct kjvm_buffer path;
	struct kjvm_buffer data;
	__s64 modified;
	__u32 flags;
	__u32 error;
};

/*
 * The class library
 *
 * There is one, which all VMs share and trust. Root may replace it at any
 * time; a VM keeps the one that it was created with.
 */

/**
 * struct kjvm_class_spec - where one class of the library is
 * @name_offset: of its name, such as "java/lang/Object", in the names
 * @name_size: of that name
 * @module: its module's position in the list of modules
 * @offset: of its class file in the image
 * @size: of that class file
 */
struct kjvm_class_spec {
	__u32 name_offset;
	__u16 name_size;
	__u16 module;
	__u32 offset;
	__u32 size;
};

/**
 * struct kjvm_ioc_library_submit - KJVM_IOC_LIBRARY_SUBMIT: install the library
 * @request: no flags
 * @identity: a string of the caller's choice, by which it knows the library again
 * @java_home: a path
 * @modules: a string list of module names
 * @image: an array of struct kjvm_buffer. Their bytes, end to end, are an
 *	uncompressed jimage of those modules, below 2 GiB. Java sees it as
 *	lib/modules under @java_home.
 * @names: the bytes of the class names
 * @classes: an array of struct kjvm_class_spec. No name may come twice, so it
 *	leaves out "module-info".
 * @files: an array of struct kjvm_file_spec, with paths under @java_home; no stubs
 *
 * For root with CAP_SYS_MODULE only, and not in a kernel that is locked down,
 * enforces module signatures or has kernel.modules_disabled set (EPERM).
 * It takes effect as a whole or not at all. The library of another Java release
 * gives ENOEXEC.
 */
struct kjvm_ioc_library_submit {
	struct kjvm_request request;
	struct kjvm_buffer identity;
	struct kjvm_buffer java_home;
	struct kjvm_buffer modules;
	struct kjvm_buffer image;
	struct kjvm_buffer names;
	struct kjvm_buffer classes;
	struct kjvm_buffer files;
};

/**
 * struct kjvm_ioc_library_query - KJVM_IOC_LIBRARY_QUERY: describe the library
 * @request: no flags
 * @identity: out: as submitted
 * @java_home: out: as submitted
 * @modules: out: as submitted
 * @memory: out: bytes of kernel memory that it holds
 *
 * Gives ENOPKG while there is none.
 */
struct kjvm_ioc_library_query {
	struct kjvm_request request;
	struct kjvm_answer identity;
	struct kjvm_answer java_home;
	struct kjvm_answer modules;
	__aligned_u64 memory;
};

/* Starting a VM */

/* The modules of every VM; "--add-modules=A,B" adds to them. */
#define KJVM_DEFAULT_MODULES	"java.base,java.logging,java.management"

/* The most bytes in a string list of options, arguments or properties. */
#define KJVM_STRINGS_MAX	(2U << 20)

/**
 * struct kjvm_ioc_create - KJVM_IOC_CREATE: give this open file its VM
 * @request: no flags
 * @options: a string list, such as "-Xmx64m" and "--memory-limit=1g". An option
 *	and its value are one string.
 * @id: out: the VM's ID, above 0
 * @reserved: zero
 *
 * The caller's user owns the VM, and its memory cgroup pays for it. A bad option
 * gives EINVAL; no library, or one that lacks a module, gives ENOPKG. After a
 * refusal the request may be made again.
 */
struct kjvm_ioc_create {
	struct kjvm_request request;
	struct kjvm_buffer options;
	__u32 id;
	__u32 reserved;
};

/**
 * struct kjvm_ioc_submit_files - KJVM_IOC_SUBMIT_FILES: add to the VM's tree
 * @request: no flags
 * @files: an array of struct kjvm_file_spec
 *
 * Allowed before and after KJVM_IOC_RUN. The files are taken in order, and those
 * before a refused one stay. They count against the VM's memory limit (ENOMEM).
 * Nothing can be added under java.home (EROFS).
 */
struct kjvm_ioc_submit_files {
	struct kjvm_request request;
	struct kjvm_buffer files;
};

/**
 * struct kjvm_ioc_run - KJVM_IOC_RUN: start the VM's main thread
 * @request: no flags
 * @main_class: a string, such as "org.example.Main"
 * @arguments: a string list
 * @properties: a string list of "key=value", java.class.path among them. Of two
 *	with one key, the later counts. Those that could open the library's
 *	modules are refused (EPERM).
 *
 * The VM's threads get the caller's cgroup limits, nice value and CPU mask. A failure to create the
 * heap or the main thread kills the VM, and a killed VM gives ESRCH. Later errors, such as a
 * missing main class, are reported on the VM's stderr.
 */
struct kjvm_ioc_run {
	struct kjvm_request request;
	struct kjvm_buffer main_class;
	struct kjvm_buffer arguments;
	struct kjvm_buffer properties;
};

/* Serving a VM. An event lasts until it has been served. */
#define KJVM_EVENT_OUTPUT	(1U << 0)	/* serve by KJVM_IOC_READ_OUTPUT */
#define KJVM_EVENT_INPUT	(1U << 1)	/* by KJVM_IOC_WRITE_INPUT */
#define KJVM_EVENT_INPUT_QUERY	(1U << 2)	/* by the same, with KJVM_INPUT_AVAILABLE */
#define KJVM_EVENT_FILE		(1U << 3)	/* by KJVM_IOC_WANTED_FILE and a submission */
#define KJVM_EVENT_ENDED	(1U << 4)	/* for good; output may remain to be read */

enum kjvm_state {
	KJVM_STATE_CREATED,
	KJVM_STATE_RUNNING,
	KJVM_STATE_EXITED,	/* by itself, with a status */
	KJVM_STATE_KILLED,
};

#define KJVM_WAIT_NONBLOCK	(1U << 0)

/**
 * struct kjvm_ioc_wait - KJVM_IOC_WAIT: sleep until there is an event
 * @request: KJVM_WAIT_NONBLOCK returns at once, perhaps with no event
 * @wanted: the KJVM_EVENT_* to wait for. KJVM_EVENT_ENDED always counts.
 * @events: out: which of those events are pending
 * @state: out: an enum kjvm_state
 * @status: out: the exit status, in KJVM_STATE_EXITED
 * @input_size: out: with KJVM_EVENT_INPUT, the most bytes that the program asks for
 * @reserved: zero
 *
 * A signal interrupts it (EINTR). poll() gives POLLIN for output, POLLOUT for
 * the two input events, POLLPRI for a file and POLLHUP for the end.
 */
struct kjvm_ioc_wait {
	struct kjvm_request request;
	__u32 wanted;
	__u32 events;
	__u32 state;
	__s32 status;
	__u32 input_size;
	__u32 reserved;
};

/**
 * struct kjvm_ioc_wanted_file - KJVM_IOC_WANTED_FILE: which stub the VM waits for
 * @request: no flags
 * @path: out: a string
 * @flags: out: the stub's KJVM_FILE_*
 * @reserved: zero
 *
 * Names the oldest one until that is filled. Gives EAGAIN if there is none.
 */
struct kjvm_ioc_wanted_file {
	struct kjvm_request request;
	struct kjvm_answer path;
	__u32 flags;
	__u32 reserved;
};

enum kjvm_stream {
	KJVM_STREAM_STDOUT = 1,
	KJVM_STREAM_STDERR = 2,
	KJVM_STREAM_LOG = 3,	/* the collector's log, which java prints on stdout */
};

/* @size bytes follow; the next record starts at a multiple of KJVM_RECORD_ALIGN. */
struct kjvm_record {
	__u32 size;
	__u32 stream;		/* an enum kjvm_stream; skip those that you do not know */
};

#define KJVM_RECORD_ALIGN	8
#define KJVM_RECORD_SPACE(size) \
	(sizeof(struct kjvm_record) + (((size) + KJVM_RECORD_ALIGN - 1) & -KJVM_RECORD_ALIGN))

/**
 * struct kjvm_ioc_read_output - KJVM_IOC_READ_OUTPUT: take what the VM has written
 * @request: no flags
 * @records: out: as many records as fit, in the order of writing. Its size never
 *	exceeds its capacity, which must be 16 or more, and is 0 if there is no output.
 *
 * All streams share one bounded ring, and a program waits while that is full.
 * Records need not end where writes or lines do.
 */
struct kjvm_ioc_read_output {
	struct kjvm_request request;
	struct kjvm_answer records;
};

/**
 * struct kjvm_ioc_close_output - KJVM_IOC_CLOSE_OUTPUT: nobody reads a stream any more
 * @request: no flags
 * @stream: an enum kjvm_stream
 * @reserved: zero
 *
 * The program's later writes to it fail, as on a broken pipe.
 */
struct kjvm_ioc_close_output {
	struct kjvm_request request;
	__u32 stream;
	__u32 reserved;
};

#define KJVM_INPUT_END		(1U << 0)	/* the end of file follows these bytes */
#define KJVM_INPUT_AVAILABLE	(1U << 1)	/* answers KJVM_EVENT_INPUT_QUERY */

/* The kernel buffers this much input, and never asks for more at once. */
#define KJVM_INPUT_MAX		16384

/**
 * struct kjvm_ioc_write_input - KJVM_IOC_WRITE_INPUT: feed the VM's stdin
 * @request: KJVM_INPUT_*
 * @data: the bytes; may be empty
 * @available: with KJVM_INPUT_AVAILABLE, how many more bytes the caller could read
 *	without waiting, as FIONREAD tells; else zero
 * @taken: out: how many bytes there was room for. KJVM_INPUT_END counts only if
 *	that is all of them.
 *
 * A launcher that reads its own stdin only on KJVM_EVENT_INPUT consumes no more
 * of it than the program does. Bytes after the end give EPIPE.
 */
struct kjvm_ioc_write_input {
	struct kjvm_request request;
	struct kjvm_buffer data;
	__u32 available;
	__u32 taken;
};

/*
 * Any VM, by its ID
 *
 * ID 0 means this file's own VM. Root can use any VM, and other users only their own. An unknown ID
 * gives ESRCH, and another user's VM gives EPERM.
 */

/**
 * struct kjvm_ioc_kill - KJVM_IOC_KILL: end a VM, without its shutdown hooks
 * @request: no flags
 * @id: which
 * @reserved: zero
 *
 * Does not wait: KJVM_EVENT_ENDED follows. Harmless on a VM that has ended.
 */
struct kjvm_ioc_kill {
	struct kjvm_request request;
	__u32 id;
	__u32 reserved;
};

/**
 * struct kjvm_ioc_list - KJVM_IOC_LIST: the VMs that the caller can reach
 * @request: no flags
 * @ids: out: an array of __u32, oldest first
 */
struct kjvm_ioc_list {
	struct kjvm_request request;
	struct kjvm_answer ids;
};

/**
 * struct kjvm_ioc_describe - KJVM_IOC_DESCRIBE: how a VM was started
 * @request: no flags
 * @id: which
 * @state: out: an enum kjvm_state
 * @uid: out: its owner
 * @pid: out: the process that created it; 0 if the VM is resident, or that process is outside the
 *	caller's pid namespace
 * @options: out: as given to KJVM_IOC_CREATE
 * @main_class: out: as given to KJVM_IOC_RUN, and empty before that
 * @arguments: out: likewise
 * @properties: out: likewise
 */
struct kjvm_ioc_describe {
	struct kjvm_request request;
	__u32 id;
	__u32 state;
	__u32 uid;
	__u32 pid;
	struct kjvm_answer options;
	struct kjvm_answer main_class;
	struct kjvm_answer arguments;
	struct kjvm_answer properties;
};

/* Why a collection ran, in HotSpot's words. New causes go at the end. */
#define KJVM_GC_CAUSES(X)							\
	X(NONE,			"No GC")					\
	X(ALLOCATION_FAILURE,	"Allocation Failure")				\
	X(SYSTEM_GC,		"System.gc()")					\
	X(METADATA_THRESHOLD,	"Metadata GC Threshold")			\
	X(METADATA_CLEAR_SOFT,	"Metadata GC Clear Soft References")		\
	X(GC_ALOT,		"GCALot")					\
	X(ERGONOMICS,		"Ergonomics")					\
	X(CMS_INITIAL_MARK,	"CMS Initial Mark")				\
	X(CMS_FINAL_REMARK,	"CMS Final Remark")				\
	X(CMS_CONCURRENT_MARK,	"CMS Concurrent Mark")				\
	X(G1_EVACUATION_PAUSE,	"G1 Evacuation Pause")				\
	X(G1_HUMONGOUS_ALLOCATION, "G1 Humongous Allocation")			\
	X(HEAP_INSPECTION,	"Heap Inspection Initiated GC")			\
	X(HEAP_DUMP,		"Heap Dump Initiated GC")			\
	X(DIAGNOSTIC_COMMAND,	"Diagnostic Command")				\
	X(G1_REMARK,		"G1 Remark")					\
	X(G1_CLEANUP,		"G1 Cleanup")					\
	X(IDLE,			"Idle VM")

enum kjvm_gc_cause {
#define KJVM_GC_CAUSE_ENUM(name, text) KJVM_CAUSE_##name,
	KJVM_GC_CAUSES(KJVM_GC_CAUSE_ENUM)
#undef KJVM_GC_CAUSE_ENUM
	KJVM_NR_CAUSES
};

/* How a VM runs its methods, with the text of the property java.vm.info. */
#define KJVM_MODES(X)					\
	X(INTERPRETED,	"interpreted mode")		\
	X(MIXED,	"mixed mode")			\
	X(COMPILED,	"compiled mode")

enum kjvm_mode {
#define KJVM_MODE_ENUM(name, text) KJVM_MODE_##name,
	KJVM_MODES(KJVM_MODE_ENUM)
#undef KJVM_MODE_ENUM
};

/*
 * A VM's counters. Sizes are in bytes and times in nanoseconds; a capacity is
 * what is committed now. New counters go at the end.
 */
#define KJVM_STATS(X)								\
	X(UPTIME,		"time since the VM was created")		\
	X(START_TIME,		"when that was, since 1970")			\
	X(EDEN_USED,		"Eden: in use")					\
	X(EDEN_CAPACITY,	"Eden: capacity")				\
	X(EDEN_MAX,		"Eden: largest capacity")			\
	X(S0_USED,		"survivor space 0: in use")			\
	X(S0_CAPACITY,		"survivor space 0: capacity")			\
	X(S0_MAX,		"survivor space 0: largest capacity")		\
	X(S1_USED,		"survivor space 1: in use")			\
	X(S1_CAPACITY,		"survivor space 1: capacity")			\
	X(S1_MAX,		"survivor space 1: largest capacity")		\
	X(YOUNG_MIN,		"young generation: smallest capacity")		\
	X(YOUNG_MAX,		"young generation: largest capacity")		\
	X(OLD_USED,		"old generation: in use")			\
	X(OLD_CAPACITY,		"old generation: capacity")			\
	X(OLD_MIN,		"old generation: smallest capacity")		\
	X(OLD_MAX,		"old generation: largest capacity")		\
	X(METASPACE_USED,	"Metaspace: in use")				\
	X(METASPACE_CAPACITY,	"Metaspace: capacity")				\
	X(METASPACE_MAX,	"Metaspace: largest capacity")			\
	X(YOUNG_GC_COUNT,	"young collections")				\
	X(YOUNG_GC_TIME,	"time in young collections")			\
	X(FULL_GC_COUNT,	"full collections")				\
	X(FULL_GC_TIME,		"time in full collections")			\
	X(CONCURRENT_GC_COUNT,	"pauses of concurrent collections")		\
	X(CONCURRENT_GC_TIME,	"time in those pauses")				\
	X(GC_CAUSE,		"enum kjvm_gc_cause of the running collection")	\
	X(LAST_GC_CAUSE,	"enum kjvm_gc_cause of the last collection")	\
	X(TENURING_THRESHOLD,	"age at which objects are promoted")		\
	X(MAX_TENURING_THRESHOLD, "its upper bound")				\
	X(DESIRED_SURVIVOR_SIZE, "survivor use that the threshold aims at")	\
	X(CLASSES_LOADED,	"classes loaded")				\
	X(CLASS_BYTES_LOADED,	"their size")					\
	X(CLASSES_UNLOADED,	"classes unloaded")				\
	X(CLASS_BYTES_UNLOADED,	"their size")					\
	X(CLASS_LOAD_TIME,	"time spent loading classes")			\
	X(THREADS_STARTED,	"Java threads ever started")			\
	X(THREADS_LIVE,		"Java threads alive")				\
	X(THREADS_DAEMON,	"daemons among them")				\
	X(THREADS_PEAK,		"most Java threads alive at once")		\
	X(LOG_LINES_DROPPED,	"log lines that a slow reader lost")		\
	X(MEMORY_USED,		"kernel memory held for the VM")		\
	X(MEMORY_PEAK,		"the most that was ever held")			\
	X(MEMORY_LIMIT,		"the most that may be held")			\
	X(MEMORY_HEAP,		"held for the Java heap")			\
	X(MEMORY_CLASS,		"held for classes")				\
	X(MEMORY_CODE,		"held for the methods' code")			\
	X(MEMORY_THREAD,	"held for threads")				\
	X(MEMORY_GC,		"held for the collector's tables")		\
	X(MEMORY_SYMBOL,	"held for name tables")				\
	X(MEMORY_COMPILER,	"held by the translator and the compiler")	\
	X(MEMORY_SCRATCH,	"held by the parser and the verifier")		\
	X(MEMORY_DIRECT,	"held for direct buffers")			\
	X(MEMORY_INTERNAL,	"held for streams, files and monitors")		\
	X(ALLOCATED,		"bytes ever taken from the heap")		\
	X(SAFEPOINT_COUNT,	"pauses, for whatever reason")			\
	X(SAFEPOINT_TIME,	"time in pauses")				\
	X(SAFEPOINT_SYNC_TIME,	"of that, time to stop the threads")		\
	X(CPU_TIME,		"processor time of all the VM's threads")	\
	X(MODE,			"enum kjvm_mode")				\
	X(COMPILES,		"methods compiled")				\
	X(COMPILE_FAILURES,	"compilations given up")			\
	X(COMPILES_INVALIDATED,	"compiled methods thrown away")			\
	X(COMPILE_NS,		"time spent compiling")				\
	X(COMPILED_BYTES,	"held for compiled methods now")		\
	X(DEOPTIMIZATIONS,	"times that compiled code met a case it lacks")

enum kjvm_stat {
#define KJVM_STAT_ENUM(name, text) KJVM_STAT_##name,
	KJVM_STATS(KJVM_STAT_ENUM)
#undef KJVM_STAT_ENUM
	KJVM_NR_STATS
};

/**
 * struct kjvm_ioc_stats - KJVM_IOC_STATS: read a VM's counters
 * @request: no flags
 * @id: which
 * @state: out: an enum kjvm_state
 * @values: out: an array of __u64, indexed by enum kjvm_stat
 *
 * Never pauses the VM, so two counters may be from either side of a collection.
 * A VM that has ended can be read until its file is closed.
 */
struct kjvm_ioc_stats {
	struct kjvm_request request;
	__u32 id;
	__u32 state;
	struct kjvm_answer values;
};

#define KJVM_IOC_TYPE		0xCA
#define KJVM_IOC(number, name)	_IOWR(KJVM_IOC_TYPE, number, struct kjvm_ioc_##name)

#define KJVM_IOC_VERSION	KJVM_IOC(0x40, version)
#define KJVM_IOC_LIBRARY_QUERY	KJVM_IOC(0x41, library_query)
#define KJVM_IOC_LIBRARY_SUBMIT	KJVM_IOC(0x42, library_submit)
#define KJVM_IOC_CREATE		KJVM_IOC(0x43, create)
#define KJVM_IOC_SUBMIT_FILES	KJVM_IOC(0x44, submit_files)
#define KJVM_IOC_RUN		KJVM_IOC(0x45, run)
#define KJVM_IOC_WAIT		KJVM_IOC(0x46, wait)
#define KJVM_IOC_WANTED_FILE	KJVM_IOC(0x47, wanted_file)
#define KJVM_IOC_READ_OUTPUT	KJVM_IOC(0x48, read_output)
#define KJVM_IOC_CLOSE_OUTPUT	KJVM_IOC(0x49, close_output)
#define KJVM_IOC_WRITE_INPUT	KJVM_IOC(0x4a, write_input)
#define KJVM_IOC_KILL		KJVM_IOC(0x4b, kill)
#define KJVM_IOC_LIST		KJVM_IOC(0x4c, list)
#define KJVM_IOC_DESCRIBE	KJVM_IOC(0x4d, describe)
#define KJVM_IOC_STATS		KJVM_IOC(0x4e, stats)

#endif
