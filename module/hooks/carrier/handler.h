/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A hook whose Java handler decides on an event where it happens, in softirq context. The handler
 * runs on a carrier: a Java thread that the hook borrows (runtime/borrow.h) while the carrier's own
 * task sleeps. If the call has to sleep, it is parked: the event is held, and the carrier's task
 * finishes the call. An event is also held, before its call starts, during a collection pause,
 * while the VM is suspended, and behind a held event of its flow.
 *
 * A verdict is any number from 0 up; each kind of hook defines what it means.
 */
#ifndef KJVM_HOOKS_CARRIER_HANDLER_H
#define KJVM_HOOKS_CARRIER_HANDLER_H

#include "hooks/carrier/crowd.h"
#include "hooks/hook.h"
#include "runtime/thread.h"

#define KJVM_MAX_HANDLERS	1024
#define KJVM_MAX_QUEUE_LIMIT	65536

/* Results that are not verdicts. */
enum {
	KJVM_NO_VERDICT = -1,
	KJVM_EVENT_HELD = -2,		/* it will be released later */
	KJVM_EVENT_IGNORED = -3,	/* let it pass, as if there were no handler */
};

/* Problems that have yet to be written to the script's log; as in kjvm.net.Filter. */
enum kjvm_notice {
	KJVM_NOTICE_OVERFLOW,
	KJVM_NOTICE_TIMEOUT,
	KJVM_NOTICE_ORPHANED,		/* what it was attached to has gone */
};

/**
 * struct kjvm_event_type - how to hold one kind of event
 * @held_size: of a held event
 * @view_at: the offset of the words for struct kjvm_event_view, in a held event too; 0 for none
 * @flow: a keyed hash; events for which it is equal are handled and released in order
 * @traits: what a flood of such events may have in common
 * @pinned: the memory that holding it would keep in use
 * @hold: copies the event to @held, with references that keep it valid after the hook returns.
 *	Returns false if that is not possible.
 * @release: carries out a verdict, or lets the event pass for %KJVM_EVENT_IGNORED, and
 *	undoes @hold. In a task, under no spinlock.
 */
struct kjvm_event_type {
	size_t held_size;
	u32 view_at;
	u32 (*flow)(const void *event);
	void (*traits)(const void *event, struct kjvm_traits *traits);
	u32 (*pinned)(const void *event);
	bool (*hold)(void *held, const void *event);
	void (*release)(void *held, int verdict);
};

/**
 * struct kjvm_handler - one attached handler
 * @pool: the VM's carriers; NULL in a guard whose VM has been destroyed
 * @open: the handler accepts events
 * @slot: the index by which Java finds the handler
 * @fallback: the failure verdict, for an event on which the handler gives none
 * @queue_limit: how many events may be held, apart from the reserve (crowd.h)
 * @outlasts_pauses: events that wait for a collection do not count against @queue_limit
 * @time_limit_ms: for one call
 * @backlog_until: in jiffies, or 0. Until then, the queue has the larger limits of a swap.
 * @type: of its events
 * @hook: in the registry
 * @nr_held: how many events are held; changes under the pool's lock
 * @held_size: the bytes that they use; changes under the pool's lock
 * @nr_excused: how many of them do not count against the limit; likewise
 * @excused_size: the bytes that those use; likewise
 * @jobs: the held events, oldest first; under the pool's lock
 * @crowd: their traits; changes under the pool's lock
 * @notices: atomic bits, by enum kjvm_notice
 * @lingering: in the pool, while it is detached but has events held
 */
struct kjvm_handler {
	struct kjvm_carriers *pool;
	bool open;
	u32 slot;
	int fallback;
	u32 queue_limit;
	bool outlasts_pauses;
	u32 time_limit_ms;
	unsigned long backlog_until;
	const struct kjvm_event_type *type;
	struct kjvm_hook hook;
	u32 nr_held;
	u64 held_size;
	u32 nr_excused;
	u64 excused_size;
	struct list_head jobs;
	struct kjvm_crowd crowd;
	unsigned long notices;
	struct list_head lingering;
};

/*
 * The caller must have filled in the fields from @slot to @type, and the VM must have carriers.
 * Returns false if the slot is taken.
 */
bool kjvm_handler_init(struct kjvm_handler *handler, struct kjvm_vm *vm);

/* Frees the slot and forgets the pool. No event may be held. Calling it again is harmless. */
void kjvm_handler_destroy(struct kjvm_handler *handler);

/* Whether a handler that had @slot can still be called. */
bool kjvm_slot_is_taken(const struct kjvm_vm *vm, u32 slot);

/* For struct kjvm_hook_type. Events that are held still get the handler's verdict. */
int kjvm_handler_plug(struct kjvm_thread *thread, struct kjvm_hook *hook);
void kjvm_handler_unplug(struct kjvm_hook *hook);
void kjvm_handler_wait(struct kjvm_hook *hook);
bool kjvm_handler_is_busy(struct kjvm_hook *hook);
bool kjvm_handler_is_plugged(struct kjvm_hook *hook);

/*
 * The VM whose held event this CPU is sending on, or NULL; set with bottom halves off. That VM's
 * later handlers see the event even if they have gone off duty since it was held, because it has
 * already passed the handlers that replace them.
 */
DECLARE_PER_CPU(const struct kjvm_sandbox *, kjvm_resuming);

/**
 * kjvm_handler_call() - have the handler decide on an event
 * @handler: which
 * @event: need not outlast this call
 *
 * Context: A task or a softirq, under rcu_read_lock(). Never sleeps.
 * Return: A verdict, %KJVM_EVENT_HELD or %KJVM_EVENT_IGNORED.
 */
int kjvm_handler_call(struct kjvm_handler *handler, void *event);

/* Called under a spinlock. */
typedef bool kjvm_event_test(const void *held, const void *data);

/*
 * Releases the held events that pass @test, or all of them if @test is NULL, with @verdict. May
 * sleep.
 */
void kjvm_handler_dismiss(struct kjvm_handler *handler, kjvm_event_test *test, const void *data,
			  int verdict);

/* Asks the steward to log @notice for the handler. A task or a softirq may call this. */
void kjvm_handler_report(struct kjvm_handler *handler, enum kjvm_notice notice);

#endif
