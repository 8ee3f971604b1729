// SPDX-License-Identifier: GPL-2.0
/* java.lang.Runtime. */
#include "natives/natives.h"

static int available_processors(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, thread->vm->sandbox->placement.nr_cpus);
}

static int free_memory(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_heap *heap = &thread->vm->heap;

	return kjvm_return_long(thread, kjvm_heap_capacity(heap) - kjvm_heap_used(heap));
}

static int total_memory(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, kjvm_heap_capacity(&thread->vm->heap));
}

static int max_memory(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, kjvm_heap_max(&thread->vm->heap));
}

static int gc(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_heap_collect(&thread->mutator, KJVM_GC_SYSTEM_GC);
}

static const struct kjvm_native methods[] = {
	{ "availableProcessors", "()I", available_processors, KJVM_NATIVE_LEAF },
	{ "freeMemory", "()J", free_memory },
	{ "gc", "()V", gc },
	{ "maxMemory", "()J", max_memory },
	{ "totalMemory", "()J", total_memory },
};

KJVM_NATIVES(Runtime, "java/lang/Runtime", methods);
