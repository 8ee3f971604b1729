// SPDX-License-Identifier: GPL-2.0
/* What java.lang.ScopedValue needs of a thread. The bindings are in a field of Java's own. */
#include "natives/natives.h"

static int get_cache(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_ref(thread,
			       kjvm_get_ref(thread, thread->object, Thread_scopedValueCache));
}

static int set_cache(struct kjvm_thread *thread, union kjvm_slot *args)
{
	kjvm_set_ref(thread, thread->object, Thread_scopedValueCache, args[0].ref);
	return 0;
}

/*
 * The library searches the stack for its bindings only after the VM has cleared that field, which
 * kjvm never does.
 */
static const struct kjvm_native methods[] = {
	{ "ensureMaterializedForStackWalk", "(Ljava/lang/Object;)V", kjvm_native_nothing,
	  KJVM_NATIVE_LEAF },
	{ "findScopedValueBindings", "()Ljava/lang/Object;", kjvm_native_zero, KJVM_NATIVE_LEAF },
	{ "scopedValueCache", "()[Ljava/lang/Object;", get_cache, KJVM_NATIVE_LEAF },
	{ "setScopedValueCache", "([Ljava/lang/Object;)V", set_cache, KJVM_NATIVE_LEAF },
};

KJVM_NATIVES(ThreadScopedValues, "java/lang/Thread", methods);
