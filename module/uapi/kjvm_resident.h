/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * Resident VMs, which outlive their file; and naming, pausing and stopping any
 * VM. The rules of kjvm.h hold. A launcher leaves a VM behind in these steps:
 *
 *	KJVM_IOC_CREATE
 *	KJVM_IOC_PREPARE	its output goes to a log from now on
 *	KJVM_IOC_SUBMIT_FILES	all of the class path: nobody will fill a stub
 *	KJVM_IOC_RUN
 *	KJVM_IOC_STATUS		wait until it is ready
 *	KJVM_IOC_COMMIT		closing the file no longer kills it
 *
 * A resident VM crashes if it ends otherwise than with status 0 or by a stop. If it
 * has packet filters, it is then down (KJVM_VM_DOWN): the filters stay, and give
 * their failure verdict. The kernel restarts the program under the same ID, and
 * the VM counts as running meanwhile. After --cpu-limit, or with --restart=no, it
 * counts as ended, and stays down until it is replaced or stopped. Each of these
 * changes adds a line to its log, so KJVM_LOG_WAIT also waits for them.
 *
 * To use the ID of a VM that has grants, the caller must be root, or must be the VM's owner and
 * have the capabilities that those grants need. Requests through the VM's own file need those
 * capabilities too, so passing the descriptor to another process gives that process no extra
 * rights.
 */
#ifndef _UAPI_KJVM_RESIDENT_H
#define _UAPI_KJVM_RESIDENT_H

#include "kjvm.h"

#define KJVM_FEATURE_RESIDENT	(1ULL << 0)

#define KJVM_VM_NAME_SIZE	64	/* with a NUL */

/**
 * struct kjvm_ioc_find - KJVM_IOC_FIND: the VM that has a name
 * @request: KJVM_FIND_OWN looks only among the caller's own VMs, even for root
 * @name: a string, as in the option "--name=NAME"
 * @id: out: the VM
 * @reserved: zero
 *
 * Each user has names of their own. A VM takes its name at KJVM_IOC_RUN (EEXIST if a running VM has
 * it), or at KJVM_IOC_COMMIT from the VM that it replaces. If root has no VM of that name, it finds
 * another user's; if several users have one, that gives ENOTUNIQ. Gives ESRCH if there is none.
 */
struct kjvm_ioc_find {
	struct kjvm_request request;
	struct kjvm_buffer name;
	__u32 id;
	__u32 reserved;
};

#define KJVM_FIND_OWN		(1U << 0)

/**
 * struct kjvm_ioc_prepare - KJVM_IOC_PREPARE: this file's VM is to be resident
 * @request: no flags
 * @replaces: the ID of a resident VM of the same owner that it is to replace, or 0
 * @reserved: zero
 *
 * Comes before KJVM_IOC_RUN. The VM's later output goes to its log, and never
 * waits. A VM can have one successor at a time (EBUSY). A successor's hooks do
 * nothing until KJVM_IOC_COMMIT. A VM that has filters can only be replaced from
 * the network namespace that they are in (EXDEV).
 */
struct kjvm_ioc_prepare {
	struct kjvm_request request;
	__u32 replaces;
	__u32 reserved;
};

/**
 * struct kjvm_ioc_commit - KJVM_IOC_COMMIT: let this file's VM outlive the file
 * @request: no flags
 * @grace_ms: for the VM that it replaces; as in struct kjvm_ioc_stop
 * @reserved: zero
 *
 * The VM stays until KJVM_IOC_STOP, and KJVM_IOC_DESCRIBE gives it no pid.
 *
 * A successor, and any VM with the grant "net", must be in KJVM_PHASE_READY (EAGAIN).
 *
 * A successor's filters hold packets back while it merges the latest state of the VM that it
 * replaces. Then the old VM's hooks go off duty. It gets 5 s to finish with its held packets, and
 * is then stopped; the request does not wait for it to end. A successor that has ended (ESRCH) or
 * cannot take the state (EIO) replaces nothing, and is killed.
 */
struct kjvm_ioc_commit {
	struct kjvm_request request;
	__u32 grace_ms;
	__u32 reserved;
};

/* How far a program has come. */
enum kjvm_phase {
	KJVM_PHASE_BOOTING,
	KJVM_PHASE_MAIN,	/* its main class has been loaded */
	KJVM_PHASE_READY,	/* it called Script.ready(), or outlives its main() */
	KJVM_PHASE_FAILED,	/* main() threw before that, and the exception has been printed */
};

#define KJVM_VM_RESIDENT	(1U << 0)	/* after KJVM_IOC_COMMIT */
#define KJVM_VM_PAUSED		(1U << 1)
#define KJVM_VM_STOPPING	(1U << 2)
#define KJVM_VM_DOWN		(1U << 3)	/* its filters give their failure verdict */
#define KJVM_VM_CRASHED		(1U << 4)	/* it has ended in a crash, not by a stop */

/**
 * struct kjvm_ioc_status - KJVM_IOC_STATUS: how a VM is doing
 * @request: no flags
 * @id: which
 * @wait_ms: wait at most this long, until it has ended or has come to @phase
 * @phase: an enum kjvm_phase; out: where it is
 * @state: out: an enum kjvm_state
 * @status: out: the exit status, in KJVM_STATE_EXITED
 * @flags: out: KJVM_VM_*
 * @hooks: out: how many handlers it has attached
 * @restarts: out: how often the kernel has restarted it
 * @cpu_ns: out: the CPU time that it has used
 * @name: out: a string; empty if it has none
 * @cause: out: a string, which may be empty. While it runs or is down, why it last crashed;
 *	and otherwise, in KJVM_STATE_KILLED, the limit that killed it.
 */
struct kjvm_ioc_status {
	struct kjvm_request request;
	__u32 id;
	__u32 wait_ms;
	__u32 phase;
	__u32 state;
	__s32 status;
	__u32 flags;
	__u32 hooks;
	__u32 restarts;
	__aligned_u64 cpu_ns;
	struct kjvm_answer name;
	struct kjvm_answer cause;
};

/**
 * struct kjvm_ioc_health - KJVM_IOC_HEALTH: where a VM filters, and whether it can be replaced
 * @request: no flags
 * @id: which
 * @check_ms: if not 0, the VM tries to serialize the state that it keeps, and this waits
 *	at most so long for the result
 * @successor: out: the VM that has replaced it, or 0
 * @flags: out: KJVM_HEALTH_*
 * @net_namespace: out: the inode of the network namespace that it may filter, or 0
 * @state_problem: out: a string that says why its state could not be handed over when
 *	that was last tried, or is empty. The program chooses its text.
 */
struct kjvm_ioc_health {
	struct kjvm_request request;
	__u32 id;
	__u32 check_ms;
	__u32 successor;
	__u32 flags;
	__aligned_u64 net_namespace;
	struct kjvm_answer state_problem;
};

#define KJVM_HEALTH_HOST_NETWORK	(1U << 0)	/* that namespace is the initial one */

/**
 * struct kjvm_ioc_stop - KJVM_IOC_STOP: run a VM's shutdown hooks, and end it
 * @request: KJVM_STOP_NONBLOCK does not wait for the end
 * @id: which
 * @grace_ms: the VM is killed if it has not ended after this long. If there are several stops, the
 *	earliest deadline applies.
 * @status: its exit status, from 1 to 255, if the hooks finish; or 0, and it ends
 *	in KJVM_STATE_KILLED either way
 * @overdue: out: 1 if it had to be killed, else 0
 *
 * A paused VM is resumed first. A signal interrupts the wait (EINTR), but the stop continues. A
 * resident VM that has ended keeps its ID, log and status until a stop has waited for it. Only the
 * last 16 such VMs of each user are kept.
 */
struct kjvm_ioc_stop {
	struct kjvm_request request;
	__u32 id;
	__u32 grace_ms;
	__u32 status;
	__u32 overdue;
};

#define KJVM_STOP_NONBLOCK	(1U << 0)

/**
 * struct kjvm_ioc_pause - KJVM_IOC_PAUSE: suspend a VM's Java threads at a safepoint
 * @request: KJVM_PAUSE_RESUME lets them go on instead
 * @id: which
 * @reserved: zero
 *
 * Waits until all of them have stopped; a signal interrupts that (EINTR), and the VM stays paused.
 * Pauses do not nest. Gives ESRCH unless the VM runs.
 */
struct kjvm_ioc_pause {
	struct kjvm_request request;
	__u32 id;
	__u32 reserved;
};

#define KJVM_PAUSE_RESUME	(1U << 0)

/**
 * struct kjvm_ioc_follow - KJVM_IOC_FOLLOW: choose the log that this file reads
 * @request: no flags
 * @id: a VM that has had KJVM_IOC_PREPARE (else ENODATA)
 * @reserved: zero
 *
 * Once for each file. The log stays readable through it after the VM's ID has gone.
 */
struct kjvm_ioc_follow {
	struct kjvm_request request;
	__u32 id;
	__u32 reserved;
};

/**
 * struct kjvm_ioc_read_log - KJVM_IOC_READ_LOG: read on in the followed log
 * @request: KJVM_LOG_WAIT sleeps until there is more, or the VM has ended
 * @position: how many of the VM's bytes come before the first that is wanted;
 *	out: the same for the next request
 * @dropped: out: how many bytes from @position on have been overwritten, and were skipped
 * @end: out: how many bytes the VM has written
 * @stream: out: KJVM_STREAM_STDOUT, which includes the collector's log, or KJVM_STREAM_STDERR
 * @state: out: an enum kjvm_state, from before the reading
 * @status: out: the exit status, in KJVM_STATE_EXITED
 * @reserved: zero
 * @bytes: out: some of that one stream. Its size never exceeds its capacity, and
 *	is 0 at the end.
 * @cause: out: as in struct kjvm_ioc_status, once the VM has ended
 *
 * The log holds the last -XX:LogSize bytes. Reading takes nothing out of it.
 */
struct kjvm_ioc_read_log {
	struct kjvm_request request;
	__aligned_u64 position;
	__aligned_u64 dropped;
	__aligned_u64 end;
	__u32 stream;
	__u32 state;
	__s32 status;
	__u32 reserved;
	struct kjvm_answer bytes;
	struct kjvm_answer cause;
};

#define KJVM_LOG_WAIT		(1U << 0)

/**
 * struct kjvm_ioc_send - KJVM_IOC_SEND: add to a resident VM's stdin
 * @request: no flags
 * @id: which
 * @reserved: zero
 * @data: at most KJVM_INPUT_MAX bytes (E2BIG)
 *
 * Takes all of them or, if the VM has too much unread, none (EAGAIN). Gives
 * ENODATA for a VM that is not resident, and EPIPE for one that has ended, is down
 * or has been replaced.
 */
struct kjvm_ioc_send {
	struct kjvm_request request;
	__u32 id;
	__u32 reserved;
	struct kjvm_buffer data;
};

#define KJVM_IOC_FIND		KJVM_IOC(0x50, find)
#define KJVM_IOC_PREPARE	KJVM_IOC(0x51, prepare)
#define KJVM_IOC_COMMIT		KJVM_IOC(0x52, commit)
#define KJVM_IOC_STATUS		KJVM_IOC(0x53, status)
#define KJVM_IOC_STOP		KJVM_IOC(0x54, stop)
#define KJVM_IOC_PAUSE		KJVM_IOC(0x55, pause)
#define KJVM_IOC_FOLLOW		KJVM_IOC(0x56, follow)
#define KJVM_IOC_READ_LOG	KJVM_IOC(0x57, read_log)
#define KJVM_IOC_SEND		KJVM_IOC(0x58, send)
#define KJVM_IOC_HEALTH		KJVM_IOC(0x59, health)

#endif
