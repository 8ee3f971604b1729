// SPDX-License-Identifier: GPL-2.0
/*
 * Killing a resident VM whose memory stays full. Such a VM gives all packets their failure verdict,
 * and has no memory to log why. The kill makes the failure visible, and gets the program restarted.
 */
#include <linux/jiffies.h>

#include "hooks/hook.h"
#include "natives/natives.h"
#include "sandbox/resident/control.h"

/*
 * The heap counts as full if a collection cannot make room for 1/ROOM_DIVISOR of its maximum size,
 * or for MOST_ROOM if that is less.
 */
#define ROOM_DIVISOR	64
#define MOST_ROOM	SZ_256K

static bool has_room(struct kjvm_vm *vm)
{
	u32 size = min_t(u64, vm->options->max_heap_size / ROOM_DIVISOR, MOST_ROOM);
	struct kjvm_mutator self = {};
	bool found;

	if (kjvm_mutator_attach(&vm->heap, &self))
		return true;
	found = kjvm_heap_allocate(&self, vm->arrays[KJVM_T_BYTE], size);
	kjvm_mutator_detach(&self);
	return found;
}

/* This runs as a visitor, because the VM may have no memory for a thread of its own. */
static void watch_heap(void *argument)
{
	struct kjvm_vm *vm = argument;
	struct kjvm_sandbox *sandbox = vm->sandbox;
	char cause[KJVM_CAUSE_OF_DEATH_SIZE];
	u32 seconds = 0;

	/*
	 * expect_room() may shorten the time limit while this waits. Time for which the VM is
	 * suspended does not count.
	 */
	while (!kjvm_killed(sandbox) && seconds < atomic_read(&vm->full_heap_patience)) {
		wait_event_idle_timeout(sandbox->script.resumed, kjvm_killed(sandbox), HZ);
		seconds += !kjvm_is_suspended(sandbox);
	}
	if (has_room(vm)) {
		atomic_set(&vm->full_heap_patience, 0);
		return;
	}
	snprintf(cause, sizeof(cause),
		 "out of memory: the heap has stayed full for %u s; it may grow to %llu KiB (-Xmx)",
		 seconds, vm->options->max_heap_size / SZ_1K);
	kjvm_sandbox_kill_for(sandbox, cause);
}

/* The argument is for how many seconds the heap may stay full. */
static int expect_room(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_vm *vm = thread->vm;
	int seconds = args[0].i, before = atomic_read(&vm->full_heap_patience);

	if (!kjvm_is_unattended(vm->sandbox) || seconds <= 0 || (before && before <= seconds) ||
	    !atomic_try_cmpxchg(&vm->full_heap_patience, &before, seconds))
		return 0;
	if (!before && kjvm_spawn_visitor(vm->sandbox, watch_heap, vm, "kjvm-full-heap"))
		atomic_set(&vm->full_heap_patience, 0);
	return 0;
}

/* The argument is the OutOfMemoryError that a filter's handler has thrown again and again. */
static int give_up(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_sandbox *sandbox = thread->vm->sandbox;
	char cause[KJVM_CAUSE_OF_DEATH_SIZE] = "out of memory: a filter keeps failing: ";
	size_t length = strlen(cause);
	jref message;

	if (!args[0].ref)
		return kjvm_throw_null(thread);
	if (!kjvm_is_unattended(sandbox))
		return 0;
	message = kjvm_get_ref(thread, args[0].ref, Throwable_detailMessage);
	if (message)
		kjvm_encode_string(thread, message, cause + length, sizeof(cause) - length);
	kjvm_make_printable(cause);
	kjvm_sandbox_kill_for(sandbox, cause);
	return -EINTR;
}

static const struct kjvm_native methods[] = {
	{ "expectRoom", "(I)V", expect_room },
	{ "giveUp", "(Ljava/lang/OutOfMemoryError;)V", give_up },
};

KJVM_NATIVES(FullHeap, "kjvm/internal/FullHeap", methods);
