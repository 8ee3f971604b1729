// SPDX-License-Identifier: GPL-2.0
/* Handing a VM that is out of memory to whoever waits to dump it. */
#include "sandbox/sandbox.h"

static bool is_dumping(const struct kjvm_oom_watch *watch)
{
	/*
	 * kjvm_oom_announce() sets this state with a release, so a caller that gets true also sees
	 * @vm and @shortage.
	 */
	return smp_load_acquire(&watch->state) == KJVM_OOM_DUMPING;
}

void kjvm_oom_announce(struct kjvm_sandbox *sandbox, struct kjvm_vm *vm, const char *shortage)
{
	struct kjvm_oom_watch *watch = &sandbox->oom_watch;
	enum kjvm_oom_state found;

	spin_lock(&watch->changed.lock);
	found = watch->state;
	if (found == KJVM_OOM_WATCHED) {
		watch->vm = vm;
		watch->shortage = shortage;
		/*
		 * The watcher tests the state in is_dumping(), without the lock, and then reads the
		 * two fields above. This release keeps it from reading stale values.
		 */
		smp_store_release(&watch->state, KJVM_OOM_DUMPING);
	} else if (found == KJVM_OOM_UNWATCHED) {
		WRITE_ONCE(watch->state, KJVM_OOM_OVER);
	}
	spin_unlock(&watch->changed.lock);

	if (found == KJVM_OOM_UNWATCHED)
		kjvm_log(sandbox, KJVM_STREAM_STDOUT, "java.lang.OutOfMemoryError: %s\n%s\n",
			 shortage, "Unable to dump the heap: no launcher is attached to write it");
	wake_up_all(&watch->changed);
	/*
	 * Other threads that run out of memory wait here too. Otherwise their errors could end the
	 * VM before the dump is written.
	 */
	wait_event_idle(watch->changed, !is_dumping(watch) || kjvm_killed(sandbox));
}

int kjvm_oom_watch_begin(struct kjvm_oom_watch *watch)
{
	int err = 0;

	spin_lock(&watch->changed.lock);
	if (watch->state == KJVM_OOM_UNWATCHED)
		WRITE_ONCE(watch->state, KJVM_OOM_WATCHED);
	else
		err = watch->state == KJVM_OOM_WATCHED ? -EBUSY : -EALREADY;
	spin_unlock(&watch->changed.lock);
	return err;
}

struct kjvm_vm *kjvm_oom_watch_wait(struct kjvm_sandbox *sandbox, const bool *cancelled)
{
	struct kjvm_oom_watch *watch = &sandbox->oom_watch;

	wait_event_idle(watch->changed,
			is_dumping(watch) || READ_ONCE(*cancelled) || kjvm_killed(sandbox));
	return is_dumping(watch) ? watch->vm : NULL;
}

void kjvm_oom_watch_end(struct kjvm_oom_watch *watch)
{
	spin_lock(&watch->changed.lock);
	WRITE_ONCE(watch->state,
		   watch->state == KJVM_OOM_WATCHED ? KJVM_OOM_UNWATCHED : KJVM_OOM_OVER);
	spin_unlock(&watch->changed.lock);
	wake_up_all(&watch->changed);
}
