// SPDX-License-Identifier: GPL-2.0
/* kjvm.trace.Tracer: making the rings, and reading them, all CPUs merged in order of time. */
#include <linux/log2.h>
#include <linux/sizes.h>
#include <linux/ktime.h>

#include "hooks/grant.h"
#include "hooks/trace/hit.h"
#include "hooks/trace/tracer.h"
#include "natives/natives.h"

#define MIN_RING_SIZE	SZ_8K
#define MAX_RING_SIZE	SZ_256M
#define MAX_PATIENCE_MS	600000
#define HEADS_SIZE	(nr_cpu_ids * sizeof(struct kjvm_event_ring))

/* After the first event, the reader waits this long for more, or until a ring is a quarter full. */
#define GATHER_JIFFIES	msecs_to_jiffies(2)
#define IDLE_JIFFIES	(HZ / 4)

/* In the result of drain(), as in Tracer: there are more events. */
#define MORE		BIT(30)

static struct kjvm_tracer *tracer_of(struct kjvm_hook *hook)
{
	return container_of(hook, struct kjvm_tracer, hook);
}

static void wake_reader(struct irq_work *work)
{
	wake_up(&container_of(work, struct kjvm_tracer, waker)->wait);
}

static int make_rings(struct kjvm_thread *thread, struct kjvm_hook *hook)
{
	struct kjvm_account *account = thread->vm->account;
	struct kjvm_tracer *tracer = tracer_of(hook);
	int cpu;

	if (!tracer->brake || kjvm_charge(account, KJVM_USE_INTERNAL, HEADS_SIZE))
		return -ENOMEM;
	tracer->rings = alloc_percpu_gfp(struct kjvm_event_ring,
					 GFP_KERNEL_ACCOUNT | __GFP_NORETRY | __GFP_NOWARN);
	if (!tracer->rings) {
		kjvm_uncharge(account, KJVM_USE_INTERNAL, HEADS_SIZE);
		return -ENOMEM;
	}
	for_each_possible_cpu(cpu) {
		u64 *words = kjvm_alloc_array(account, KJVM_USE_INTERNAL,
					      tracer->size + 2 * KJVM_EVENT_MAX_WORDS, sizeof(u64));

		if (!words)
			return kjvm_throw(thread, KJVM_OutOfMemoryError,
					  "no room for a ring of %u KiB for each CPU (-Dkjvm.trace.ringKiB): %s",
					  tracer->size / (u32)(SZ_1K / sizeof(u64)),
					  kjvm_why_no_memory(account));
		per_cpu_ptr(tracer->rings, cpu)->words = words;
		per_cpu_ptr(tracer->rings, cpu)->scratch = words + tracer->size +
							   KJVM_EVENT_MAX_WORDS;
	}
	return 0;
}

static struct kjvm_event *event_at(const struct kjvm_tracer *tracer,
				   const struct kjvm_event_ring *ring, u32 position)
{
	return (struct kjvm_event *)&ring->words[position & (tracer->size - 1)];
}

/* Context: Nothing writes or reads the rings any more. */
static u64 count_waiting(const struct kjvm_tracer *tracer)
{
	u64 count = tracer->taken;
	int cpu;

	for_each_possible_cpu(cpu) {
		const struct kjvm_event_ring *ring = per_cpu_ptr(tracer->rings, cpu);

		for (u32 at = ring->tail; (s32)(ring->head - at) > 0; count++) {
			at += event_at(tracer, ring, at)->words ?: 1;
			cond_resched();
		}
	}
	return count;
}

static void free_tracer(struct kjvm_hook *hook)
{
	struct kjvm_tracer *tracer = tracer_of(hook);
	int cpu;

	kjvm_brake_destroy(tracer->brake);
	irq_work_sync(&tracer->waker);
	kjvm_losses_end(&tracer->losses,
			tracer->rings && !tracer->abandoned ? count_waiting(tracer) : 0);
	kjvm_free(tracer->functions);
	if (tracer->rings) {
		for_each_possible_cpu(cpu)
			kjvm_free(per_cpu_ptr(tracer->rings, cpu)->words);
		free_percpu(tracer->rings);
		kjvm_uncharge(&hook->sandbox->account, KJVM_USE_INTERNAL, HEADS_SIZE);
	}
	kjvm_free(tracer);
}

static const struct kjvm_hook_type tracer_type = {
	.kind = "tracer",
	.is_support = true,
	.plug = make_rings,
	.free = free_tracer,
};

struct kjvm_tracer *kjvm_tracer_find(struct kjvm_thread *thread, u32 id)
{
	struct kjvm_hook *hook = kjvm_hook_find(thread->vm->sandbox, id, &tracer_type);

	if (hook)
		return tracer_of(hook);
	kjvm_throw(thread, KJVM_IllegalStateException, "there is no such tracer");
	return NULL;
}

/*
 * Building the index is slow, so it runs in a safe region. If two threads build one at once, the
 * first to finish wins.
 */
int kjvm_tracer_index_functions(struct kjvm_thread *thread, struct kjvm_tracer *tracer)
{
	struct kjvm_function_index *index;

	if (READ_ONCE(tracer->functions))
		return 0;
	kjvm_enter_safe_region(&thread->mutator);
	index = kjvm_index_functions(thread->vm->sandbox);
	if (index && cmpxchg(&tracer->functions, NULL, index))
		kjvm_free(index);
	return kjvm_leave_safe_region(&thread->mutator) ?: index ? 0 : -ENOMEM;
}

/*
 * The arguments are each ring's size in KiB, or 0 for one that suits the number of CPUs, and the
 * brake's patience in milliseconds.
 */
static int create(struct kjvm_thread *thread, union kjvm_slot *args)
{
	u64 size = (u64)(u32)args[0].i * SZ_1K ?: clamp_t(u32, SZ_16M / nr_cpu_ids, SZ_64K, SZ_1M);
	int result = kjvm_require_grant(thread, KJVM_GRANT_TRACE, "tracing");
	struct kjvm_tracer *tracer;

	if (result)
		return result;
	if (size < MIN_RING_SIZE || size > MAX_RING_SIZE)
		return kjvm_throw(thread, KJVM_IllegalArgumentException,
				  "kjvm.trace.ringKiB must be from %d to %d, not %d",
				  MIN_RING_SIZE / SZ_1K, MAX_RING_SIZE / SZ_1K, args[0].i);
	if (args[1].u > MAX_PATIENCE_MS)
		return kjvm_throw(thread, KJVM_IllegalArgumentException,
				  "kjvm.trace.waitMillis must be from 0 to %d, not %d",
				  MAX_PATIENCE_MS, args[1].i);
	tracer = kjvm_alloc(thread->vm->account, KJVM_USE_INTERNAL, sizeof(*tracer));
	if (!tracer)
		return -ENOMEM;
	tracer->size = rounddown_pow_of_two(size) / sizeof(u64);
	tracer->wake_level = KJVM_TRACER_AWAKE;
	tracer->brake = kjvm_brake_create(thread->vm->sandbox, args[1].u);
	init_irq_work(&tracer->waker, wake_reader);
	init_waitqueue_head(&tracer->wait);
	kjvm_losses_start(&tracer->losses, thread->vm->sandbox);
	result = kjvm_hook_attach(thread, &tracer->hook, &tracer_type, "rings");
	return result < 0 ? result : kjvm_return_int(thread, result);
}

static bool has_ring_filled_to(const struct kjvm_tracer *tracer, u32 level)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		const struct kjvm_event_ring *ring = per_cpu_ptr(tracer->rings, cpu);

		if (READ_ONCE(ring->head) - ring->tail >= level)
			return true;
	}
	return false;
}

static bool is_wanted(struct kjvm_tracer *tracer, u32 level)
{
	return has_ring_filled_to(tracer, level) || READ_ONCE(tracer->hurry) ||
	       kjvm_killed(tracer->hook.sandbox);
}

static bool doze(struct kjvm_tracer *tracer, u32 level, long timeout)
{
	WRITE_ONCE(tracer->wake_level, level);
	timeout = wait_event_idle_timeout(tracer->wait, is_wanted(tracer, level), timeout);
	WRITE_ONCE(tracer->wake_level, KJVM_TRACER_AWAKE);
	return timeout;
}

static int await_events(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_tracer *tracer = kjvm_tracer_find(thread, args[0].i);

	if (!tracer)
		return -KJVM_THROWN;
	WRITE_ONCE(tracer->reader, task_pid_nr(current));
	kjvm_enter_safe_region(&thread->mutator);
	if (doze(tracer, 1, IDLE_JIFFIES))
		doze(tracer, tracer->size / 4, GATHER_JIFFIES);
	/*
	 * During a swap, wait until the previous VM's state has been merged, so that no handler
	 * uses it half updated.
	 */
	while (kjvm_is_taking_over(tracer->hook.sandbox) && !kjvm_killed(tracer->hook.sandbox))
		schedule_timeout_idle(1);
	/*
	 * Clear the flag before Java reads the clock for its next batch. A flush that sets the flag
	 * after that reading is not covered by the batch. Without the full barrier, this store
	 * could come late and erase that flush's request.
	 */
	smp_store_mb(tracer->hurry, false);
	kjvm_hook_put(&tracer->hook);
	return kjvm_leave_safe_region(&thread->mutator);
}

static int hurry(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_tracer *tracer = kjvm_tracer_find(thread, args[0].i);

	if (!tracer)
		return -KJVM_THROWN;
	WRITE_ONCE(tracer->hurry, true);
	wake_up(&tracer->wait);
	kjvm_hook_put(&tracer->hook);
	return 0;
}

static struct kjvm_event *first_event(const struct kjvm_tracer *tracer,
				      const struct kjvm_event_ring *ring)
{
	return ring->tail == ring->limit ? NULL : event_at(tracer, ring, ring->tail);
}

/*
 * Returns the ring whose first event is the oldest, if that is no later than *@until. Lowers
 * *@until to the oldest event of the other rings, which is how far the returned ring can be read in
 * order.
 */
static struct kjvm_event_ring *oldest_ring(const struct kjvm_tracer *tracer, u64 *until)
{
	struct kjvm_event_ring *oldest = NULL;
	u64 oldest_time = *until;
	int cpu;

	for_each_possible_cpu(cpu) {
		struct kjvm_event_ring *ring = per_cpu_ptr(tracer->rings, cpu);
		const struct kjvm_event *event = first_event(tracer, ring);

		if (!event || event->time > *until)
			continue;
		*until = max(oldest_time, event->time);
		if (event->time <= oldest_time) {
			oldest_time = event->time;
			oldest = ring;
		}
	}
	return oldest;
}

/* Like kjvm_new_array(), whose usual case this has inline, since it runs for each event. */
static __always_inline jref new_words(struct kjvm_thread *thread, u32 length)
{
	const struct kjvm_class *class = thread->vm->arrays[KJVM_T_LONG];
	jref array = kjvm_heap_bump(thread->vm->heap.buffer, kjvm_array_size(class, length));
	struct kjvm_object *object = kjvm_object(kjvm_objects(thread), array);

	if (unlikely(!array))
		return kjvm_new_array(thread, class, length);
	object->length = length;
	kjvm_set_header(object, class);
	return array;
}

/*
 * Copies the events up to the time @until into *@batch, starting at the index *@count. Returns
 * false if the batch or the heap is full first.
 */
static bool take_events(struct kjvm_thread *thread, const struct kjvm_tracer *tracer,
			struct kjvm_event_ring *ring, u64 until, const jref *batch, u32 *count)
{
	const struct kjvm_event *event;

	while ((event = first_event(tracer, ring)) && event->time <= until) {
		u32 length = event->words;
		jref copy;

		if (*count == kjvm_length(thread, *batch))
			return false;
		copy = new_words(thread, length);
		if (!copy)
			return false;
		kjvm_copy_words(kjvm_at(thread, copy, KJVM_ELEMENTS_OFFSET), (const u64 *)event,
				length, KJVM_EVENT_HEADER_WORDS + KJVM_PROBE_ARGS);
		kjvm_set_element(thread, *batch, (*count)++, copy);
		/*
		 * record() in fire.c reads the tail with an acquire. This release keeps the
		 * writer from overwriting the event before we have finished copying it.
		 */
		smp_store_release(&ring->tail, ring->tail + length);
	}
	return true;
}

/*
 * This reads the clock before the rings' heads, and leaves later events in the rings. So if event A
 * was written before event B happened, B is never taken before A, even from another CPU's ring. For
 * example, the exit of a system call never comes before its entry.
 */
static int drain(struct kjvm_thread *thread, union kjvm_slot *args)
{
	u64 now = ktime_get_mono_fast_ns();
	struct kjvm_tracer *tracer;
	bool complete = true;
	u32 count = 0;
	int cpu;

	if (!args[1].ref || !kjvm_length(thread, args[1].ref))
		return kjvm_throw_null(thread);
	tracer = kjvm_tracer_find(thread, args[0].i);
	if (!tracer)
		return -KJVM_THROWN;
	for_each_possible_cpu(cpu) {
		struct kjvm_event_ring *ring = per_cpu_ptr(tracer->rings, cpu);

		/*
		 * record() in fire.c stores the head with a release, so this acquire makes all
		 * events before the head completely visible.
		 */
		ring->limit = smp_load_acquire(&ring->head);
	}
	while (complete) {
		u64 until = now;
		struct kjvm_event_ring *ring = oldest_ring(tracer, &until);

		if (!ring)
			break;
		complete = take_events(thread, tracer, ring, until, &args[1].ref, &count);
	}
	tracer->taken = count;
	/* A batch that a full heap has cut short is no progress that is worth waiting for. */
	if (complete || count == kjvm_length(thread, args[1].ref))
		kjvm_brake_note_progress(tracer->brake,
					 !has_ring_filled_to(tracer, tracer->size / 4));
	kjvm_hook_put(&tracer->hook);
	if (kjvm_killed(thread->vm->sandbox))
		return -EINTR;
	if (!complete && !count)
		return -KJVM_THROWN;
	/*
	 * If the heap ran out, return the events that were copied. Handling them may free memory.
	 */
	kjvm_clear_exception(thread);
	return kjvm_return_int(thread, count | (complete ? 0 : MORE));
}

/* The reader is done with its batch. The second argument is how many events it had to drop. */
static int handled(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_tracer *tracer = kjvm_tracer_find(thread, args[0].i);

	if (!tracer)
		return -KJVM_THROWN;
	tracer->taken = 0;
	if (args[1].i > 0)
		kjvm_losses_add_undelivered(&tracer->losses, args[1].i);
	kjvm_hook_put(&tracer->hook);
	return 0;
}

/*
 * No more events are written after this returns. The second argument is the value for the tracer's
 * @abandoned.
 */
static int stop_recording(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_tracer *tracer = kjvm_tracer_find(thread, args[0].i);

	if (!tracer)
		return -KJVM_THROWN;
	tracer->abandoned = args[1].i;
	WRITE_ONCE(tracer->stopped, true);
	kjvm_hook_put(&tracer->hook);
	kjvm_enter_safe_region(&thread->mutator);
	synchronize_rcu();
	return kjvm_leave_safe_region(&thread->mutator);
}

static int kill_time(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, READ_ONCE(thread->vm->sandbox->script.kill_ns));
}

/*
 * Registers an action that runs before the program's shutdown hooks. java.lang.Shutdown runs its
 * numbered slots in order, and the program's hooks are all in slot 1. Slot 0 is meant for the
 * console, which a VM does not have, so the action goes there.
 */
static int add_first_hook(struct kjvm_thread *thread, struct kjvm_task *task)
{
	struct kjvm_method *method;
	union kjvm_slot *args;

	if (task->step)
		return kjvm_task_return(thread, (union kjvm_slot){});
	method = kjvm_known_method(thread, KJVM_Shutdown, "add", "(IZLjava/lang/Runnable;)V");
	if (IS_ERR(method))
		return PTR_ERR(method);
	task->step = 1;
	args = kjvm_push_call(thread, method);
	args[0].i = 0;
	args[1].i = false;
	args[2] = kjvm_ref_slot(task->refs[0]);
	return -KJVM_PENDING;
}

static const struct kjvm_task_type first_hook_task = { .run = add_first_hook };

static int before_shutdown_hooks(struct kjvm_thread *thread, union kjvm_slot *args)
{
	jref action = args[0].ref;

	kjvm_push_task(thread, &first_hook_task)->refs[0] = action;
	return -KJVM_PENDING;
}

static const struct kjvm_native methods[] = {
	{ "awaitEvents", "(I)V", await_events },
	{ "beforeShutdownHooks", "(Ljava/lang/Runnable;)V", before_shutdown_hooks },
	{ "create", "(II)I", create },
	{ "drain", "(I[[J)I", drain },
	{ "handled", "(II)V", handled },
	{ "hurry", "(I)V", hurry },
	{ "killTime", "()J", kill_time },
	{ "stopRecording", "(IZ)V", stop_recording },
};

KJVM_NATIVES(Tracer, "kjvm/trace/Tracer", methods);
