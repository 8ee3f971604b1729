/* SPDX-License-Identifier: GPL-2.0 */
/*
 * All that a VM gets from outside: memory, options, files, streams and threads.
 * The device owns the sandbox, which outlives the VM and all of its threads.
 */
#ifndef KJVM_SANDBOX_SANDBOX_H
#define KJVM_SANDBOX_SANDBOX_H

#include <linux/cpumask.h>
#include <linux/ktime.h>
#include <linux/list.h>
#include <linux/sched.h>
#include <linux/spinlock.h>
#include <linux/wait.h>

#include "lib/error.h"
#include "lib/strings.h"
#include "options/options.h"
#include "sandbox/io/desks.h"
#include "sandbox/io/files.h"
#include "sandbox/io/library.h"
#include "sandbox/io/streams.h"
#include "sandbox/memory/account.h"
#include "sandbox/oom_watch.h"
#include "sandbox/script.h"
#include "sandbox/stats.h"
#include "sandbox/threads/placement.h"
#include "sandbox/threads/spawn.h"

#define KJVM_CAUSE_OF_DEATH_SIZE 160

/* The memory that the kernel uses for a thread. */
#define KJVM_KTHREAD_SIZE (THREAD_SIZE + sizeof(struct task_struct))

/**
 * struct kjvm_launch - what to run
 * @main_class: as the user typed it, such as "org.example.Main"
 * @arguments: for main()
 * @properties: the user's, each "key=value" with a key that is not empty. Of two
 *	with one key, the later counts.
 * @vm_properties: the same form, and to be set after those: java.home,
 *	jdk.module.limitmods and, if its flag was given, sun.nio.MaxDirectMemorySize
 */
struct kjvm_launch {
	const char *main_class;
	struct kjvm_strings arguments;
	struct kjvm_strings properties;
	struct kjvm_strings vm_properties;
};

/**
 * struct kjvm_exit - how a VM has ended; constant while it is killed
 * @by_itself: it has exited, and was not killed from outside
 * @status: its exit status
 * @cause: the limit that killed it, or empty
 */
struct kjvm_exit {
	bool by_itself;
	int status;
	char cause[KJVM_CAUSE_OF_DEATH_SIZE];
};

/**
 * struct kjvm_sandbox - the resources and limits of one VM
 * @killed: the VM is to end; set under @lock, and cleared only for a restart, when no
 *	thread and no VM is left. Use kjvm_killed().
 * @id: what the tools call it
 * @start_ns: ktime_get_ns() at its creation
 * @start_real_ns: ktime_get_real_ns() then
 * @library: its class library
 * @options: its options
 * @launch: its program
 * @account: its memory
 * @stats: its counters
 * @files: its file tree
 * @host: the host's files that it has been granted, or NULL if there are none
 * @sockets: its sockets and selectors, or NULL without --allow socket
 * @file_rights: those that its files and sockets are used with, or NULL; set once
 * @output: its stdout, stderr and log
 * @input: its stdin
 * @desks: the questions that it is answering
 * @hooks: what it has attached to the kernel; the device sets this up
 * @script: the state that the tools control, such as a suspension or a stop
 * @oom_watch: who dumps its heap when that is full
 * @events: the launcher waits here
 * @placement: where its threads run
 * @lock: guards @killed, @exit and @threads, and parts of @script
 * @exit: how the VM has ended
 * @threads: its kernel threads
 * @reaper: the thread that joins and restarts the VM waits here
 *
 * The fields from @id to @launch, and @placement, are constant while the VM exists.
 */
struct kjvm_sandbox {
	bool killed;
	u32 id;
	u64 start_ns, start_real_ns;
	struct kjvm_library *library;
	struct kjvm_options options;
	struct kjvm_launch launch;

	struct kjvm_account account;
	struct kjvm_stats stats;
	struct kjvm_files files;
	struct kjvm_host *host;
	struct kjvm_sockets *sockets;
	struct kjvm_file_rights *file_rights;
	struct kjvm_output output;
	struct kjvm_input input;
	struct kjvm_desks desks;
	struct kjvm_hooks *hooks;
	struct kjvm_script script;
	struct kjvm_oom_watch oom_watch;
	wait_queue_head_t events;

	struct kjvm_placement placement;
	spinlock_t lock;
	struct kjvm_exit exit;
	struct kjvm_kthreads threads;
	wait_queue_head_t reaper;
};

/* Every wait and every long loop must test this. Any context. */
static inline bool kjvm_killed(const struct kjvm_sandbox *sandbox)
{
	return READ_ONCE(sandbox->killed);
}

/* Whether the VM has crashed, so that its filters must give their failure verdict. Any context. */
static inline bool kjvm_has_crashed(const struct kjvm_sandbox *sandbox)
{
	/*
	 * end() sets @crashed, and then @killed with a release. Without this acquire, a filter
	 * could see the kill but not the crash, and would let a packet pass.
	 */
	return smp_load_acquire(&sandbox->killed) && READ_ONCE(sandbox->script.crashed);
}

/* The inline functions below may be called in any context. */
static inline bool kjvm_granted(const struct kjvm_sandbox *sandbox, enum kjvm_grant grant)
{
	return sandbox->options.grants & BIT(grant);
}

/*
 * Whether the VM is suspended, by "kjvm pause" or by a frozen cgroup. No Java may start to run
 * then.
 */
static inline bool kjvm_is_suspended(const struct kjvm_sandbox *sandbox)
{
	return READ_ONCE(sandbox->script.suspended);
}

/* Whether the VM's probes record events, and its devices accept opens. */
static inline bool kjvm_on_duty(const struct kjvm_sandbox *sandbox)
{
	return !READ_ONCE(sandbox->script.off_duty);
}

/* Whether events must wait, because the VM is still receiving its predecessor's last state. */
static inline bool kjvm_is_taking_over(const struct kjvm_sandbox *sandbox)
{
	return READ_ONCE(sandbox->script.is_taking_over);
}

/*
 * Whether the VM is, or is about to be, resident. No launcher then serves its streams or fills its
 * file stubs.
 */
static inline bool kjvm_is_unattended(const struct kjvm_sandbox *sandbox)
{
	return READ_ONCE(sandbox->output.journal);
}

/* Whether @new was started to replace @old, and so may share what only one VM can have. */
static inline bool kjvm_succeeds(const struct kjvm_sandbox *new, const struct kjvm_sandbox *old)
{
	return new->script.replaces == old->id;
}

/* Counts time that the VM has run outside its own threads toward --cpu-limit. */
static inline void kjvm_charge_cpu(struct kjvm_sandbox *sandbox, u64 ns)
{
	this_cpu_add(*sandbox->script.inline_ns, ns);
}

/* All the CPU time that the VM has used. Any task; does not sleep. */
u64 kjvm_sandbox_cpu_ns(struct kjvm_sandbox *sandbox);

static inline u64 kjvm_uptime_ns(const struct kjvm_sandbox *sandbox)
{
	return ktime_get_ns() - sandbox->start_ns;
}

/**
 * kjvm_sandbox_exit() - end the VM
 * @sandbox: which
 * @status: its exit status, unless it has exited or been killed before
 *
 * Makes kjvm_killed() true, then wakes each thread with wake_up_process(), so
 * that any wait_event() whose condition includes it ends. What the VM writes
 * after this may be lost.
 *
 * Context: Any task, the VM's own too. Does not sleep.
 */
void kjvm_sandbox_exit(struct kjvm_sandbox *sandbox, int status);

/* Like kjvm_sandbox_exit(), but the VM counts as killed, and has no exit status. */
void kjvm_sandbox_kill(struct kjvm_sandbox *sandbox);

/**
 * kjvm_spawn() - start a kernel thread of the VM
 * @sandbox: the VM's sandbox
 * @fn: what the thread runs. It must return once the VM is killed.
 * @arg: for @fn
 * @name: for ps and top; it is copied, cut and made printable
 *
 * The thread has the starter's limits, nice value and CPU mask, and its kernel
 * stack is counted. Nobody needs to join it. Its task_struct may go at any time
 * after @fn has returned.
 *
 * Context: Any task, after kjvm_sandbox_adopt(). May sleep.
 * Return: 0, and @fn will run, even if the VM is killed first; or -ENOMEM,
 * -EAGAIN beyond -XX:ThreadLimit or the kernel's own, or -EINTR if killed.
 */
int kjvm_spawn(struct kjvm_sandbox *sandbox, void (*fn)(void *arg), void *arg, const char *name);

/*
 * For the reaper: forgets a running thread, which is then not waited for. The thread must never
 * return from its function, nor touch the sandbox again.
 */
void kjvm_disown_thread(struct kjvm_sandbox *sandbox, struct task_struct *task);

#define KJVM_MAX_VISITORS 16

/*
 * Starts a visitor: a thread that inspects or watches the VM, and must be able to start when the VM
 * is at its limits. It works like kjvm_spawn(), but the thread counts against none of those limits.
 * Returns -EAGAIN beyond KJVM_MAX_VISITORS.
 */
int kjvm_spawn_visitor(struct kjvm_sandbox *sandbox, void (*fn)(void *arg), void *arg,
		       const char *name);

/* Takes a reference to each of the oldest @most threads, and returns their number. */
u32 kjvm_sandbox_get_tasks(struct kjvm_sandbox *sandbox, struct task_struct **tasks, u32 most);

/* Warns of ignored options, and prints the flags for -XX:+PrintFlagsFinal. May sleep, briefly. */
void kjvm_options_report(struct kjvm_sandbox *sandbox);

/* Fills in every counter, in @sandbox->stats. Never waits for the VM. May sleep. */
void kjvm_sandbox_update_stats(struct kjvm_sandbox *sandbox);

/* Fills in only those that the sandbox knows without the VM. Any context. */
void kjvm_sandbox_update_own_stats(struct kjvm_sandbox *sandbox);

/*
 * The rest is for device/, and may sleep. kjvm_sandbox_init() initialises a zeroed sandbox for the
 * calling task, and takes a reference to @library. The list in @options, and @quota, must outlive
 * the sandbox.
 */
int kjvm_sandbox_init(struct kjvm_sandbox *sandbox, const struct kjvm_options *options,
		      struct kjvm_library *library, struct kjvm_quota *quota);
void kjvm_sandbox_destroy(struct kjvm_sandbox *sandbox);

/*
 * Makes the calling task the starter, whose limits, nice value and CPU mask all threads get from
 * now on, whoever starts them. It may succeed only once, so a restart does not call it again.
 */
int kjvm_sandbox_adopt(struct kjvm_sandbox *sandbox, struct kjvm_error *error);

/*
 * Joins threads as they finish. Returns true when the VM is killed and has none left, or
 * false as soon as it has reached @phase, an enum kjvm_phase; U32_MAX is never reached.
 */
bool kjvm_sandbox_join(struct kjvm_sandbox *sandbox, u32 phase);

#endif
