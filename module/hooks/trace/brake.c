// SPDX-License-Identifier: GPL-2.0
/*
 * Making traced tasks wait for the reader. A tracepoint's callback may not sleep, so it gives the
 * task a ticket, which is an anonymous file, and drops the last reference to it. The kernel then
 * releases the file on the task's way back to user space, and the release function does the
 * waiting. The file also keeps the module loaded until that function has returned.
 */
#include <linux/anon_inodes.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/hash.h>
#include <linux/kref.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/tracepoint.h>

#include "hooks/trace/brake.h"

#define DEBT_BITS	13

/* A task replaces its ticket before it sleeps, so a few tickets serve any number of tasks. */
#define NR_TICKETS	8

/* A sleeping task checks this often whether it should give up. */
#define CHECK_JIFFIES	msecs_to_jiffies(20)

/**
 * struct kjvm_brake - outlives its VM while a task still has one of its tickets
 * @applied: tasks with a debt must wait
 * @disabled: the reader has been too slow
 * @patience: in jiffies; constant
 * @since: when the brake was applied, or the reader last took a batch
 * @last_batch: when the reader last took a batch; only the reader uses this
 * @debts: a bit for each task, by a hash. Two tasks may share a bit, and the wrong one then waits
 *	once.
 * @tickets: taken with xchg(), and put back under @lock
 * @wait: where the tasks sleep
 * @refs: one for the tracer, and one for each ticket
 * @lock: guards the rest
 * @sandbox: NULL once the tracer has gone. A probe may read this without the lock.
 * @users: how many probes need the brake
 * @was_used: a probe has needed it at some time
 * @exit: the tracepoint at the exit of system calls, or NULL if the kernel has none
 * @fault: the same for page faults in user space
 *
 * The first four fields have no lock. After a race on them, a task waits for one batch more or
 * less than it should.
 */
struct kjvm_brake {
	bool applied, disabled;
	unsigned long patience, since, last_batch;
	DECLARE_BITMAP(debts, 1 << DEBT_BITS);
	struct file *tickets[NR_TICKETS];
	wait_queue_head_t wait;
	struct kref refs;
	struct mutex lock;
	struct kjvm_sandbox *sandbox;
	u32 users;
	bool was_used;
	struct tracepoint *exit, *fault;
};

struct search {
	const char *name;
	struct tracepoint *found;
};

static void match_tracepoint(struct tracepoint *tracepoint, void *data)
{
	struct search *search = data;

	if (!strcmp(tracepoint->name, search->name))
		search->found = tracepoint;
}

struct tracepoint *kjvm_find_tracepoint(const char *name)
{
	struct search search = { name };

	for_each_kernel_tracepoint(match_tracepoint, &search);
	return search.found;
}

static void free_brake(struct kref *refs)
{
	kfree(container_of(refs, struct kjvm_brake, refs));
}

static void let_go(struct kjvm_brake *brake)
{
	WRITE_ONCE(brake->applied, false);
	wake_up_all(&brake->wait);
}

static bool can_read(const struct kjvm_sandbox *sandbox)
{
	return sandbox && !kjvm_is_suspended(sandbox) && !kjvm_killed(sandbox);
}

static const struct file_operations ticket_operations;

static bool add_tickets(struct kjvm_brake *brake)
{
	lockdep_assert_held(&brake->lock);
	for (u32 i = 0; i < NR_TICKETS; i++) {
		struct file *ticket;

		if (READ_ONCE(brake->tickets[i]))
			continue;
		ticket = anon_inode_getfile("[kjvm-brake]", &ticket_operations, brake, O_RDONLY);
		if (IS_ERR(ticket))
			return false;
		kref_get(&brake->refs);
		/* The xchg() in kjvm_brake_collect() must see a complete file. */
		smp_store_release(&brake->tickets[i], ticket);
	}
	return true;
}

static bool must_wait(struct kjvm_brake *brake)
{
	bool reads;

	mutex_lock(&brake->lock);
	if (brake->sandbox)
		add_tickets(brake);
	reads = can_read(brake->sandbox);
	mutex_unlock(&brake->lock);
	if (!READ_ONCE(brake->applied))
		return false;
	if (reads && time_before(jiffies, READ_ONCE(brake->since) + brake->patience))
		return true;
	if (reads)
		WRITE_ONCE(brake->disabled, true);
	let_go(brake);
	return false;
}

static u32 debt_of_current(void)
{
	return hash_ptr(current, DEBT_BITS);
}

/*
 * A signal ends the wait. The system call is over by now, so its result does not change. The task
 * keeps its debt then, or one that has a signal after each call would never wait.
 */
static int pay_debt(struct inode *inode, struct file *ticket)
{
	struct kjvm_brake *brake = ticket->private_data;
	long woken = 0;

	while (!woken && must_wait(brake))
		woken = wait_event_interruptible_timeout(brake->wait, !READ_ONCE(brake->applied),
							 CHECK_JIFFIES);
	if (woken < 0)
		set_bit(debt_of_current(), brake->debts);
	kref_put(&brake->refs, free_brake);
	return 0;
}

static const struct file_operations ticket_operations = {
	.owner = THIS_MODULE,
	.release = pay_debt,
};

void kjvm_brake_collect(struct kjvm_brake *brake)
{
	if (likely(!READ_ONCE(brake->applied)) || !test_bit(debt_of_current(), brake->debts))
		return;
	for (u32 i = 0; i < NR_TICKETS; i++) {
		struct file *ticket = xchg(&brake->tickets[i], NULL);

		if (ticket) {
			clear_bit(debt_of_current(), brake->debts);
			fput(ticket);
			return;
		}
	}
}

static void on_exit(void *brake, struct pt_regs *regs, long result)
{
	kjvm_brake_collect(brake);
}

static void on_fault(void *brake, unsigned long address, struct pt_regs *regs, unsigned long code)
{
	kjvm_brake_collect(brake);
}

void kjvm_brake_apply(struct kjvm_brake *brake)
{
	if (!brake->patience || READ_ONCE(brake->disabled) || !can_read(brake->sandbox))
		return;
	set_bit(debt_of_current(), brake->debts);
	if (!READ_ONCE(brake->applied)) {
		WRITE_ONCE(brake->since, jiffies);
		/* A task that sees the flag must not judge the reader by an older time. */
		smp_store_release(&brake->applied, true);
	}
}

void kjvm_brake_note_progress(struct kjvm_brake *brake, bool has_room)
{
	unsigned long now = jiffies;

	WRITE_ONCE(brake->since, now);
	if (has_room || time_before(now, brake->last_batch + brake->patience / 2))
		WRITE_ONCE(brake->disabled, false);
	brake->last_batch = now;
	if (has_room && READ_ONCE(brake->applied))
		let_go(brake);
}

static bool start_watching(struct kjvm_brake *brake)
{
	if (!brake->exit)
		return true;
	if (!add_tickets(brake) || tracepoint_probe_register(brake->exit, on_exit, brake))
		return false;
	if (!brake->fault || !tracepoint_probe_register(brake->fault, on_fault, brake))
		return true;
	tracepoint_probe_unregister(brake->exit, on_exit, brake);
	return false;
}

int kjvm_brake_add_user(struct kjvm_brake *brake)
{
	int err = 0;

	mutex_lock(&brake->lock);
	if (!brake->users && !start_watching(brake))
		err = -ENOMEM;
	else
		brake->users++;
	brake->was_used = true;
	mutex_unlock(&brake->lock);
	return err;
}

void kjvm_brake_remove_user(struct kjvm_brake *brake)
{
	mutex_lock(&brake->lock);
	if (!--brake->users && brake->exit) {
		tracepoint_probe_unregister(brake->exit, on_exit, brake);
		if (brake->fault)
			tracepoint_probe_unregister(brake->fault, on_fault, brake);
	}
	mutex_unlock(&brake->lock);
}

struct kjvm_brake *kjvm_brake_create(struct kjvm_sandbox *sandbox, u32 patience_ms)
{
	struct kjvm_brake *brake = kzalloc(sizeof(*brake), GFP_KERNEL_ACCOUNT | __GFP_NORETRY);

	if (!brake)
		return NULL;
	brake->patience = msecs_to_jiffies(patience_ms);
	brake->last_batch = jiffies;
	brake->sandbox = sandbox;
	brake->exit = patience_ms ? kjvm_find_tracepoint("sys_exit") : NULL;
	brake->fault = kjvm_find_tracepoint("page_fault_user");
	init_waitqueue_head(&brake->wait);
	kref_init(&brake->refs);
	mutex_init(&brake->lock);
	return brake;
}

/*
 * For a kernel thread, fput() would release the file only some time later, and the module could not
 * be unloaded just after the VM has gone.
 */
static void discard_ticket(struct file *ticket)
{
	if (current->flags & PF_KTHREAD)
		__fput_sync(ticket);
	else
		fput(ticket);
}

void kjvm_brake_destroy(struct kjvm_brake *brake)
{
	if (!brake)
		return;
	mutex_lock(&brake->lock);
	brake->sandbox = NULL;
	mutex_unlock(&brake->lock);
	let_go(brake);
	if (brake->was_used)
		tracepoint_synchronize_unregister();
	for (u32 i = 0; i < NR_TICKETS; i++)
		if (brake->tickets[i])
			discard_ticket(brake->tickets[i]);
	kref_put(&brake->refs, free_brake);
}
