// SPDX-License-Identifier: GPL-2.0
/*
 * The concurrent threads, which live from the first cycle until the VM ends. An abort does not wait
 * for them. It happens in a pause, so each of them is at a yield, and on returning from there it
 * finds that the cycle it works for is over.
 */
#include "gc/concurrent/concurrent.h"

#include <linux/jiffies.h>
#include <linux/kernel.h>

#include "gc/concurrent/concurrent_mark.h"

int kjvm_concurrent_init(struct kjvm_collector *gc, const char *name,
			 int (*run)(struct kjvm_concurrent_thread *self))
{
	u32 parallel = gc->options->parallel_gc_threads ?: gc->sandbox->placement.nr_cpus;
	struct kjvm_concurrent *concurrent;

	concurrent = kjvm_alloc(&gc->sandbox->account, KJVM_USE_GC, sizeof(*concurrent));
	if (!concurrent)
		return -ENOMEM;
	gc->concurrent = concurrent;
	concurrent->name = name;
	concurrent->run = run;
	concurrent->wanted = gc->options->conc_gc_threads ?:
			     min_t(u32, DIV_ROUND_UP(parallel, 4), KJVM_MAX_GC_THREADS);
	init_waitqueue_head(&concurrent->changed);
	mutex_init(&concurrent->lock);
	kjvm_memory_add_table(&gc->memory, KJVM_TABLE_CYCLE_MARKS, KJVM_MARKS_SHIFT);
	concurrent->threads = kjvm_alloc_array(&gc->sandbox->account, KJVM_USE_GC,
					       concurrent->wanted, sizeof(*concurrent->threads));
	return concurrent->threads ? kjvm_cycle_marking_init(gc) : -ENOMEM;
}

void kjvm_concurrent_destroy(struct kjvm_collector *gc)
{
	if (!gc->concurrent)
		return;
	kjvm_cycle_marking_destroy(gc);
	kjvm_free(gc->concurrent->threads);
	kjvm_free(gc->concurrent);
}

bool kjvm_concurrent_is_busy(const struct kjvm_collector *gc)
{
	return READ_ONCE(gc->concurrent->busy);
}

static bool is_over(const struct kjvm_collector *gc, u64 cycle)
{
	return !kjvm_concurrent_is_busy(gc) || READ_ONCE(gc->concurrent->cycle) != cycle;
}

bool kjvm_concurrent_must_stop(const struct kjvm_concurrent_thread *self)
{
	return is_over(self->gc, self->cycle) || kjvm_killed(self->gc->sandbox);
}

static int unless_aborted(const struct kjvm_concurrent_thread *self)
{
	return is_over(self->gc, self->cycle) ? -ECANCELED : 0;
}

int kjvm_concurrent_resume(struct kjvm_concurrent_thread *self)
{
	return kjvm_leave_safe_region(&self->mutator) ?: unless_aborted(self);
}

/* A thread that has to give up its CPU does so in a safe region, so that no pause waits for it. */
int kjvm_concurrent_yield(struct kjvm_concurrent_thread *self)
{
	kjvm_enter_safe_region(&self->mutator);
	cond_resched();
	return kjvm_concurrent_resume(self);
}

int kjvm_concurrent_sleep(struct kjvm_concurrent_thread *self, u32 ms)
{
	kjvm_enter_safe_region(&self->mutator);
	wait_event_idle_timeout(self->gc->concurrent->changed, kjvm_concurrent_must_stop(self),
				msecs_to_jiffies(ms));
	return kjvm_concurrent_resume(self);
}

int kjvm_concurrent_phase(struct kjvm_concurrent_thread *self)
{
	u32 ms = self->gc->options->conc_gc_phase_delay_millis;

	return ms ? kjvm_concurrent_sleep(self, ms) : kjvm_concurrent_yield(self);
}

int kjvm_concurrent_pause_begin(struct kjvm_concurrent_thread *self)
{
	int err = kjvm_pause_begin(&self->mutator);

	if (err)
		return err;
	err = unless_aborted(self);
	if (err)
		kjvm_pause_end(&self->mutator);
	return err;
}

static void end_cycle(struct kjvm_concurrent *concurrent, u64 cycle)
{
	mutex_lock(&concurrent->lock);
	if (concurrent->cycle == cycle)
		WRITE_ONCE(concurrent->busy, false);
	mutex_unlock(&concurrent->lock);
	wake_up_all(&concurrent->changed);
}

/* Waits for a request and runs that cycle. Returns -EINTR on a kill. */
static int lead(struct kjvm_concurrent_thread *self)
{
	struct kjvm_collector *gc = self->gc;
	struct kjvm_concurrent *concurrent = gc->concurrent;
	int err;

	kjvm_enter_safe_region(&self->mutator);
	wait_event_idle(concurrent->changed,
			kjvm_concurrent_is_busy(gc) || kjvm_killed(gc->sandbox));
	if (kjvm_leave_safe_region(&self->mutator))
		return -EINTR;

	mutex_lock(&concurrent->lock);
	self->cycle = concurrent->cycle;
	err = unless_aborted(self);
	mutex_unlock(&concurrent->lock);
	err = err ?: concurrent->run(self);
	end_cycle(concurrent, self->cycle);
	return err;
}

static void run_thread(void *arg)
{
	struct kjvm_concurrent_thread *self = arg;

	if (kjvm_mutator_attach(self->gc->heap, &self->mutator))
		return;
	while ((self->index ? kjvm_help_marking(self) : lead(self)) != -EINTR)
		;
	kjvm_mutator_detach(&self->mutator);
}

static int add_thread(struct kjvm_collector *gc)
{
	struct kjvm_concurrent *concurrent = gc->concurrent;
	struct kjvm_concurrent_thread *thread = &concurrent->threads[concurrent->started];
	char name[TASK_COMM_LEN + 8];
	int err;

	thread->mutator.rootless = true;
	thread->gc = gc;
	thread->index = concurrent->started;
	snprintf(name, sizeof(name), "%s#%u", concurrent->name, thread->index);
	err = kjvm_spawn(gc->sandbox, run_thread, thread, name);
	if (!err)
		WRITE_ONCE(concurrent->started, concurrent->started + 1);
	return err;
}

bool kjvm_concurrent_request(struct kjvm_collector *gc)
{
	struct kjvm_concurrent *concurrent = gc->concurrent;
	bool possible;

	mutex_lock(&concurrent->lock);
	while (concurrent->started < concurrent->wanted && !add_thread(gc))
		cond_resched();
	possible = concurrent->started;
	if (possible && !concurrent->busy) {
		WRITE_ONCE(concurrent->cycle, concurrent->cycle + 1);
		WRITE_ONCE(concurrent->busy, true);
	}
	mutex_unlock(&concurrent->lock);
	wake_up_all(&concurrent->changed);
	return possible;
}

int kjvm_concurrent_await(struct kjvm_mutator *self)
{
	struct kjvm_collector *gc = self->heap->collector;
	u64 cycle = READ_ONCE(gc->concurrent->cycle);

	kjvm_enter_safe_region(self);
	wait_event_idle(gc->concurrent->changed, is_over(gc, cycle) || kjvm_killed(gc->sandbox));
	return kjvm_leave_safe_region(self);
}

int kjvm_concurrent_abort(struct kjvm_collector *gc)
{
	if (gc->concurrent->busy)
		end_cycle(gc->concurrent, gc->concurrent->cycle);
	return kjvm_cycle_marking_abandon(gc);
}
