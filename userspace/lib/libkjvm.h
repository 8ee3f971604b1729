/* SPDX-License-Identifier: GPL-2.0 */
/*
 * libkjvm: start Java programs in the kernel, and look at those that run there.
 *
 * A function that returns int gives 0 or more on success. On failure it gives a negative errno
 * value, and libkjvm_error() then names the cause and, if it can, how to fix it.
 *
 * A handle or a launch is for one thread at a time; different ones are independent.
 *
 * This interface only grows. The library allocates every structure that it returns, so those can
 * gain fields at their end, and unknown flags are refused.
 */
#ifndef LIBKJVM_H
#define LIBKJVM_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Returns the library's release, such as "0.2.0". */
const char *libkjvm_version(void);

/* Returns the text of this thread's last failure: one line, without a line break. */
const char *libkjvm_error(void);

/*
 * Warnings go to stderr by default. This sends them to @handler, or nowhere if that is NULL. Call
 * it before any other function.
 */
typedef void (*libkjvm_warning_fn)(const char *text, void *context);
void libkjvm_on_warning(libkjvm_warning_fn handler, void *context);

/*
 * The device
 *
 * What a function returns through a handle is valid until that function is called again with
 * it, or the handle is closed. A list of strings ends with NULL.
 */

/* An open /dev/kjvm. It holds at most one VM. */
struct libkjvm;

int libkjvm_open(struct libkjvm **kjvm);

/* Kills and frees the handle's VM, as the end of the process would. Takes NULL. */
void libkjvm_close(struct libkjvm *kjvm);

struct libkjvm_module_info {
	const char *release;
	const char *option_help;	/* the VM's options, as lines for a person */
};

int libkjvm_module_info(struct libkjvm *kjvm, const struct libkjvm_module_info **info);

/* The class library */

struct libkjvm_library_info {
	const char *java_home;
	const char *version;		/* such as "17.0.9" */
	const char *runtime_version;	/* such as "17.0.9+9-Debian-1" */
	const char *date;		/* of that release; may be empty */
	const char *const *modules;
	uint64_t memory;		/* bytes that the kernel holds for it */
};

/* Fails with -ENOPKG if none is loaded. */
int libkjvm_library_info(struct libkjvm *kjvm, const struct libkjvm_library_info **info);

/**
 * libkjvm_library_load() - replace the class library of future VMs; for root only
 * @kjvm: any handle
 * @java_home: an OpenJDK 17, 21 or 25, or NULL for JAVA_HOME and, if that is unset, the system's
 * @modules: a comma-separated list of modules that the JDK must have, or NULL. The library
 *	gets every module of the JDK that kjvm can run.
 *
 * A kernel that takes only signed modules gets LIBKJVM_SIGNED_LIBRARY instead. If that is missing,
 * or is not of the JDK that was asked for, this fails with -ENOKEY.
 */
int libkjvm_library_load(struct libkjvm *kjvm, const char *java_home, const char *modules);

/*
 * Loads the library if there is none, or if its JDK or kjvm has changed; for root only. It is meant
 * to run unattended, and so refuses a JDK that other users could have changed.
 */
int libkjvm_library_update(struct libkjvm *kjvm);

#define LIBKJVM_SIGNED_LIBRARY "/var/lib/kjvm/library"

/*
 * Writes the class library to @descriptor, for the kernel's sign-file to sign. If neither
 * @java_home nor JAVA_HOME is set, it keeps to the JDK of LIBKJVM_SIGNED_LIBRARY.
 */
int libkjvm_library_pack(const char *java_home, int descriptor);

/* Loads a file that libkjvm_library_pack() wrote, with any signature; for root only. */
int libkjvm_library_load_file(struct libkjvm *kjvm, const char *path);

/*
 * Asks whether the caller may load a library, and changes nothing. Returns 1 if so, and 0 if it
 * takes root. Fails if something else stands in the way, such as a missing signature.
 */
int libkjvm_library_may_load(struct libkjvm *kjvm);

/*
 * What to run
 *
 * Texts are in the encoding of the environment's locale, like a command line's, and are copied.
 */
struct libkjvm_launch;

int libkjvm_launch_new(struct libkjvm_launch **launch);
void libkjvm_launch_free(struct libkjvm_launch *launch);

/* One option of the VM, with its value: "-Xmx64m", "-Dname=value", "--add-modules=java.xml". */
int libkjvm_launch_add_option(struct libkjvm_launch *launch, const char *option);

#define LIBKJVM_PATH_WRITABLE (1U << 0)

/*
 * Lets the program read a folder or a file of the host, or change it too, as the options
 * "--allow-read=PATH" and "--allow-write=PATH" do. @path must exist. libkjvm_run() opens it, and
 * the program has the rights of that function's caller. A grant does not hide the entries of the
 * class path that were added with LIBKJVM_CLASS_PATH_EAGER.
 */
int libkjvm_launch_allow_path(struct libkjvm_launch *launch, const char *path, unsigned int flags);

/* Submit folders whole, at the start. Otherwise libkjvm_serve() supplies what the VM asks for. */
#define LIBKJVM_CLASS_PATH_EAGER (1U << 0)

/* Appends entries as java's -cp has them: colons between, and a last name of "*" for all jars. */
int libkjvm_launch_add_class_path(struct libkjvm_launch *launch, const char *path,
				  unsigned int flags);

/*
 * Of these two, the last one called takes effect. A jar replaces the class path: the VM sees only
 * that jar and what its manifest's Class-Path names.
 */
int libkjvm_launch_set_main_class(struct libkjvm_launch *launch, const char *name);
int libkjvm_launch_set_jar(struct libkjvm_launch *launch, const char *path);

int libkjvm_launch_add_argument(struct libkjvm_launch *launch, const char *argument);

/*
 * These two check a launch without the device. What they return is valid until the same function
 * is called again, or the launch is freed.
 */

/* Gives the options as KJVM_IOC_CREATE takes them: @size bytes, with a NUL after each option. */
int libkjvm_launch_vm_options(struct libkjvm_launch *launch, const char **options, size_t *size);

/*
 * Gives the main class, which for a jar comes from its manifest, and the host's jars and folders
 * that the VM would see, with colons between them.
 */
int libkjvm_launch_locate(struct libkjvm_launch *launch, const char **main_class,
			  const char **class_path);

/* Running a program: call these three in this order */

/*
 * Creates the handle's VM from the launch's options, and returns its ID. If the class library is
 * missing or lacks a module, this loads it for root, and fails with -ENOPKG for others.
 */
int libkjvm_create(struct libkjvm *kjvm, const struct libkjvm_launch *launch);

/* Submits the class path and starts the program. The launch is not needed afterwards. */
int libkjvm_run(struct libkjvm *kjvm, const struct libkjvm_launch *launch);

/**
 * libkjvm_serve() - supply the VM's input and files, and pass on its output, until it ends
 * @kjvm: the VM's handle
 * @input: read only as far as the program reads System.in
 * @output: for System.out
 * @error: for System.err
 * @log: for the collector's log
 *
 * The four are file descriptors, or -1 for none. For a VM that was created and not run, it passes
 * on what that has written so far, and returns 0.
 *
 * Return: The exit status, from 0 to 255; -ECANCELED if the VM was killed; -EPIPE if a reader went
 * away (and SIGPIPE is ignored). On any failure the VM is killed.
 */
int libkjvm_serve(struct libkjvm *kjvm, int input, int output, int error, int log);

/* Any VM, by its ID. Root reaches all VMs, and others their own. ID 0 is the handle's VM. */

/* Returns the ID that @word stands for: a number, which is not looked up, or a VM's --name. */
int libkjvm_find(struct libkjvm *kjvm, const char *word);

/* Returns the number of VMs, and their IDs, oldest first. */
int libkjvm_list(struct libkjvm *kjvm, const uint32_t **ids);

enum libkjvm_state {
	LIBKJVM_CREATED,
	LIBKJVM_RUNNING,
	LIBKJVM_EXITED,
	LIBKJVM_KILLED,
};

struct libkjvm_vm_info {
	uint32_t state;			/* an enum libkjvm_state */
	uint32_t uid;
	uint32_t pid;			/* of its creator, or 0 if that cannot be seen */
	const char *main_class;
	const char *jar;		/* NULL, unless it was started from one */
	const char *const *arguments;
	const char *const *options;	/* "-Dname=value" among them */
	const char *class_path;		/* empty before it runs */
};

int libkjvm_describe(struct libkjvm *kjvm, uint32_t id, const struct libkjvm_vm_info **info);

/* kjvm_monitor.h defines this, and explains the byte that describes each region. */
struct kjvm_gc_pause;

struct libkjvm_activity {
	const char *eden, *survivor, *old;	/* as java.lang.management names them */
	const char *young_collector, *old_collector;
	const struct kjvm_gc_pause *const *pauses;	/* the latest, oldest first */
	const uint64_t *allocated;		/* bytes that each CPU has ever taken */
	const uint8_t *regions;			/* none, unless the collector is G1 */
	uint32_t nr_pauses, nr_cpus, nr_regions;
	uint32_t region_size;
};

/* What the heap of a running VM has been doing. Never pauses the VM. */
int libkjvm_activity(struct libkjvm *kjvm, uint32_t id, const struct libkjvm_activity **activity);

/* Valid during the call that shows it. Its names are in the JVM's modified UTF-8. */
struct libkjvm_sample {
	const char *thread;
	const char *const *frames;		/* such as "java/lang/Thread.run"; innermost first */
	uint32_t nr_frames;
	uint32_t weight;			/* how many periods it stands for */
	uint32_t is_truncated;			/* the outermost frames are missing */
};

/* Returns 0 to go on, or a negative errno value. */
typedef int (*libkjvm_sample_fn)(const struct libkjvm_sample *sample, void *context);

/*
 * Sample all threads at intervals of real time, pausing the VM briefly for each round. By default
 * only running threads are sampled, at intervals of their CPU time.
 */
#define LIBKJVM_PROFILE_ALL (1U << 0)

/*
 * Samples a running VM's stacks for @duration_us, at most a second, and then calls @show for each
 * sample. It stops early if a signal comes or its buffer fills. Returns the total weight of the
 * samples that were lost.
 */
int libkjvm_profile(struct libkjvm *kjvm, uint32_t id, unsigned int flags, uint32_t period_us,
		    uint32_t duration_us, libkjvm_sample_fn show, void *context);

/*
 * Reads a VM's counters, which enum kjvm_stat of the device's header indexes, and returns its
 * enum libkjvm_state. Those of the @count that the module does not have are 0.
 */
int libkjvm_stats(struct libkjvm *kjvm, uint32_t id, uint64_t *values, size_t count);

/* Something that a VM has attached to the kernel: a packet filter, a probe, a device, a timer. */
struct libkjvm_hook {
	uint32_t id;			/* within its VM */
	uint32_t is_daemon;		/* it does not keep the VM alive */
	const char *kind;		/* such as "netfilter"; both are printable ASCII */
	const char *name;
	uint64_t calls;
	uint64_t parks;			/* calls that slept, and ended on a kernel thread */
	uint64_t drops;			/* packets dropped */
	uint64_t failures;		/* calls that threw or took too long */
	uint64_t time_ns;		/* in the handler */
	uint64_t lost;			/* events that never reached the handler */
	uint32_t is_guard;		/* its VM is down, and it gives its failure verdict */
};

/* Returns the number of a VM's hooks, and a list of them, oldest first. Never pauses the VM. */
int libkjvm_hooks(struct libkjvm *kjvm, uint32_t id, const struct libkjvm_hook *const **hooks);

/* Leave out the packets that their handler has accepted. */
#define LIBKJVM_CAPTURE_DROPPED (1U << 0)

/*
 * Begins to capture the packets that a VM's filters see, until the handle is closed. A handle can
 * do so only once. The two sizes are in bytes; 0 gives whole packets and a buffer of 8 MiB.
 */
int libkjvm_capture(struct libkjvm *kjvm, uint32_t id, unsigned int flags, uint32_t snap_length,
		    uint32_t buffer_size);

/* kjvm_capture.h defines this. */
struct kjvm_captured_packet;

struct libkjvm_captured {
	const struct kjvm_captured_packet *const *packets;	/* in the order of their verdicts */
	uint32_t nr_packets;
	uint32_t has_ended;		/* by a stop or with the script; no packet will follow */
	uint64_t missed;		/* packets that have found the buffer full, in all */
};

/* Capture nothing more. Read on until @has_ended to get the rest. */
#define LIBKJVM_CAPTURE_STOP (1U << 0)

/* Waits for packets, but for no more than a fifth of a second. So it may give none. */
int libkjvm_read_capture(struct libkjvm *kjvm, unsigned int flags,
			 const struct libkjvm_captured **captured);

/*
 * Ends a VM without running its shutdown hooks. Does not wait. For a resident VM this is a crash:
 * its filters stay closed, and it is restarted. libkjvm_stop() ends that too.
 */
int libkjvm_kill(struct libkjvm *kjvm, uint32_t id);

/*
 * Controlling a VM by its ID. As an exception to the rule of one thread for each handle, another
 * thread may call libkjvm_stop(), libkjvm_pause(), libkjvm_resume() and libkjvm_send() while one is
 * in libkjvm_serve(). A signal ends any wait with -EINTR.
 */

/* Returns the ID of the caller's own VM of that --name; fails with -ESRCH if there is none. */
int libkjvm_find_own(struct libkjvm *kjvm, const char *name);

enum libkjvm_phase {
	LIBKJVM_PHASE_BOOTING,
	LIBKJVM_PHASE_MAIN,		/* the main class has been loaded */
	LIBKJVM_PHASE_READY,		/* it called Script.ready(), or outlives main() */
	LIBKJVM_PHASE_FAILED,		/* main() threw before that */
};

#define LIBKJVM_VM_RESIDENT	(1U << 0)
#define LIBKJVM_VM_PAUSED	(1U << 1)
#define LIBKJVM_VM_STOPPING	(1U << 2)

/*
 * The script has crashed, and its filters give their failure verdict. Its state is LIBKJVM_RUNNING
 * while it is being restarted. Every change of this flag adds a line to the VM's log, so a caller
 * can wait for one with LIBKJVM_LOG_WAIT.
 */
#define LIBKJVM_VM_DOWN		(1U << 3)
/* It is resident, and has ended neither with status 0 nor by a stop. */
#define LIBKJVM_VM_CRASHED	(1U << 4)

struct libkjvm_vm_status {
	uint32_t state;			/* an enum libkjvm_state */
	int status;			/* the exit status, in LIBKJVM_EXITED */
	uint32_t phase;			/* an enum libkjvm_phase */
	uint32_t flags;			/* LIBKJVM_VM_* */
	uint32_t hooks;			/* how many handlers it has attached */
	uint64_t cpu_ns;
	const char *name;		/* empty if it has none */
	const char *cause;		/* why it last crashed or was killed; or empty */
	uint32_t restarts;
};

int libkjvm_status(struct libkjvm *kjvm, uint32_t id, const struct libkjvm_vm_status **status);

/* Like libkjvm_status(), but first waits up to @wait_ms for the VM to reach @phase or to end. */
int libkjvm_await(struct libkjvm *kjvm, uint32_t id, enum libkjvm_phase phase, uint32_t wait_ms,
		  const struct libkjvm_vm_status **status);

struct libkjvm_health {
	uint32_t successor;		/* the VM that has replaced it, or 0 */
	uint32_t is_host_network;	/* the namespace below is the machine's own */
	uint64_t net_namespace;		/* the inode of the one that it may filter, or 0 */
	const char *state_problem;	/* why its state cannot be handed over, or empty */
};

/* If @check_ms is not 0, the VM first tries to serialize its state, for at most so long. */
int libkjvm_health(struct libkjvm *kjvm, uint32_t id, uint32_t check_ms,
		   const struct libkjvm_health **health);

#define LIBKJVM_STOP_NONBLOCK	(1U << 0)

/**
 * libkjvm_stop() - run a VM's shutdown hooks and wait for its end; a resident one is then removed
 * @kjvm: any handle
 * @id: which
 * @grace_ms: it is killed after this long, even if the caller has gone
 * @status: its exit status; or 0, and it counts as killed
 * @flags: LIBKJVM_STOP_NONBLOCK neither waits nor removes
 *
 * Return: 1 if it had to be killed, else 0.
 */
int libkjvm_stop(struct libkjvm *kjvm, uint32_t id, uint32_t grace_ms, int status,
		 unsigned int flags);

/* libkjvm_pause() returns once all of the VM's Java threads have stopped. */
int libkjvm_pause(struct libkjvm *kjvm, uint32_t id);
int libkjvm_resume(struct libkjvm *kjvm, uint32_t id);

/*
 * Resident VMs: libkjvm_create(), libkjvm_prepare(), libkjvm_run(), libkjvm_await(), and then
 * libkjvm_commit() in place of libkjvm_serve().
 */

/*
 * Prepares the handle's VM to be resident: its output goes to a log, and libkjvm_run() will submit
 * its whole class path. @replaces is 0, or a resident VM of the same user. In that case the new
 * VM's hooks stay inactive until libkjvm_commit().
 */
int libkjvm_prepare(struct libkjvm *kjvm, uint32_t replaces);

/*
 * Lets the VM outlive the handle. If it replaces another VM, that one is told to stop, and this
 * does not wait for it to end. Fails with -EAGAIN if a replacement, or a VM with the grant "net",
 * has not yet reached LIBKJVM_PHASE_READY.
 */
int libkjvm_commit(struct libkjvm *kjvm, uint32_t grace_ms);

/*
 * Adds up to 16 KiB to a resident VM's input. If not all of it fits, adds none and gives -EAGAIN.
 */
int libkjvm_send(struct libkjvm *kjvm, uint32_t id, const void *bytes, size_t size);

/*
 * Chooses the VM whose log libkjvm_read_log() reads. A handle can choose only once. The log stays
 * readable through the handle even after that VM has been stopped.
 */
int libkjvm_follow(struct libkjvm *kjvm, uint32_t id);

/* A position counts the bytes that a VM has written. */
struct libkjvm_log_piece {
	const char *bytes;
	size_t size;			/* 0 at the end of the log */
	uint64_t next;			/* the position after these bytes */
	uint64_t dropped;		/* how many before them had been overwritten */
	uint64_t end;			/* the position after all that there is now */
	int stream;			/* 1 for stdout, 2 for stderr */
	uint32_t state;			/* these three are as in struct libkjvm_vm_status */
	int status;
	const char *cause;
};

/* Waits until there is more, or the VM has ended. */
#define LIBKJVM_LOG_WAIT	(1U << 0)

int libkjvm_read_log(struct libkjvm *kjvm, uint64_t position, unsigned int flags,
		     const struct libkjvm_log_piece **piece);

/*
 * Asking a script. These functions wait for the reply, for at most @timeout_ms unless that is 0.
 * The three share one result in the handle. Each fails with
 *
 *	-ESRCH		if the VM has ended, is down, is being stopped or has been replaced
 *	-EAGAIN		if it is still booting
 *	-EBUSY		if it is paused, or has no thread to spare
 *	-ECONNRESET	if it ended while it was answering
 *	-ETIMEDOUT	or -EINTR after a signal; the VM goes on, and its reply is discarded
 *
 * After the first three, the VM has not seen the question, so it is safe to ask again.
 */

#define LIBKJVM_INPUT_MAX	(64U << 20)

struct libkjvm_reply {
	const char *bytes;		/* a NUL follows them */
	size_t size;
};

/**
 * libkjvm_call() - run a command that a script has added with Script.onCommand()
 * @kjvm: any handle
 * @id: which VM
 * @words: the command's name, and then its arguments
 * @input: for a command that takes input; or NULL
 * @size: of @input, at most LIBKJVM_INPUT_MAX
 * @timeout_ms: 0 for no limit
 * @reply: out, always: the reply. After the errors below it is the script's own explanation, and
 *	after any other it is empty.
 *
 * Return: 0; -EREMOTEIO if the command threw, and @reply is the stack trace; -ENOENT if there is no
 * such command; -ENODATA if it needs input and @input is NULL; or -EMSGSIZE if its reply has more
 * than 64 MiB.
 */
int libkjvm_call(struct libkjvm *kjvm, uint32_t id, const char *const *words, const void *input,
		 size_t size, uint32_t timeout_ms, const struct libkjvm_reply **reply);

/* Returns the number of a script's commands, and their names in order. */
int libkjvm_commands(struct libkjvm *kjvm, uint32_t id, uint32_t timeout_ms,
		     const char *const **names);

/* Like libkjvm_call(), but @words[0] names any service of the device's header kjvm_questions.h. */
int libkjvm_ask(struct libkjvm *kjvm, uint32_t id, const char *const *words, const void *data,
		size_t size, uint32_t timeout_ms, const struct libkjvm_reply **reply);

/* Looking into a VM. The device's header kjvm_inspect.h has the kinds, flags and formats. */

/*
 * A report opens a handle of its own, so @id cannot be 0. The VM may stay paused until the report
 * has been read or closed.
 */
struct libkjvm_report;

int libkjvm_report_open(uint32_t id, uint32_t kind, uint32_t flags, uint32_t patience_ms,
			struct libkjvm_report **report);
void libkjvm_report_close(struct libkjvm_report *report);

struct libkjvm_report_piece {
	const void *bytes;
	size_t size;			/* 0 at the end */
	uint64_t done, total;		/* how far a dump has come */
	const char *shortage;		/* the OutOfMemoryError that caused a dump, or "" */
};

/* Waits for the next piece. A record may go on in the one after. */
int libkjvm_report_read(struct libkjvm_report *report, const struct libkjvm_report_piece **piece);

struct kjvm_native_memory;

/* @size is that of each structure. Fails with -ENODATA unless the VM has tracking on. */
int libkjvm_native_memory(struct libkjvm *kjvm, uint32_t id, uint32_t flags,
			  struct kjvm_native_memory *now, struct kjvm_native_memory *baseline,
			  size_t size);

#ifdef __cplusplus
}
#endif

#endif
