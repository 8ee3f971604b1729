// SPDX-License-Identifier: GPL-2.0
/*
 * ScopedMemoryAccess: closing a scope that threads share. Memory safety does
 * not rest on this, since Unsafe checks each access by itself.
 */
#include "natives/natives.h"
#include "runtime/thread/threads.h"

/* A @Scoped method is never further from the top of a stack than this. */
#define MAX_SCOPED_DEPTH 10

static bool is_using(const struct kjvm_thread *thread, jref scope)
{
	struct kjvm_walk walk;
	u32 depth = 0;

	kjvm_for_each_frame(&walk, thread) {
		const struct kjvm_method *method = walk.method;

		if (++depth > MAX_SCOPED_DEPTH)
			break;
		if (!(method->class->flags & KJVM_CLASS_TRUSTED) ||
		    !(method->info->hints & KJVM_HINT_SCOPED))
			continue;
		for (u32 i = 0; i < method->arg_slots; i++) {
			if (scope && walk.fp[i].ref == scope)
				return true;
		}
	}
	return false;
}

/* Returns false if another thread has checked the scope and not yet finished its access. */
static int close_scope(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_mutator *mutator;
	bool in_use = false;
	int status = kjvm_pause_begin(&thread->mutator);

	if (status)
		return status;
	list_for_each_entry(mutator, &thread->vm->heap.safepoint.mutators, node)
		in_use |= is_using(container_of(mutator, struct kjvm_thread, mutator), args[1].ref);
	kjvm_pause_end(&thread->mutator);
	return kjvm_return_int(thread, !in_use);
}

/*
 * Java 25 has marked the scope as closed already, so no new access can begin. It expects those in
 * progress to be over when this returns.
 */
static int close_and_wait(struct kjvm_thread *thread, union kjvm_slot *args)
{
	static const bool never;
	int status;

	while (!(status = close_scope(thread, args)) && !thread->result.i) {
		status = kjvm_sleep(thread, &never, kjvm_deadline(1, NSEC_PER_MSEC), false);
		if (status)
			break;
	}
	return status;
}

#define SESSION "Ljdk/internal/foreign/MemorySessionImpl;"
#define SCOPE "Ljdk/internal/misc/ScopedMemoryAccess$Scope"

static const struct kjvm_native methods[] = {
	{ "closeScope0", "(" SCOPE ";" SCOPE "$ScopedAccessError;)Z", close_scope },
	{ "closeScope0", "(" SESSION ")Z", close_scope },
	{ "closeScope0", "(" SESSION "Ljdk/internal/misc/ScopedMemoryAccess$ScopedAccessError;)V",
	  close_and_wait },
};

KJVM_NATIVES(ScopedMemory, "jdk/internal/misc/ScopedMemoryAccess", methods);
