// SPDX-License-Identifier: GPL-2.0
/* kjvm.trace.Words: turning parts of a recorded event into strings, arrays and names. */
#include <linux/kallsyms.h>

#include "hooks/trace/probe.h"

/*
 * Returns how many bytes the event in @args[0] has at the offset @args[1], up to @args[2] and up to
 * the size of a value.
 */
static u32 size_within(struct kjvm_thread *thread, const union kjvm_slot *args)
{
	u64 end = kjvm_length(thread, args[0].ref) * sizeof(u64);

	if (args[1].u >= end)
		return 0;
	return min3(end - args[1].u, (u64)args[2].u, (u64)KJVM_MAX_VALUE_SIZE);
}

/* Copies @size bytes from that offset, which size_within() has checked. */
static void copy_out(struct kjvm_thread *thread, const union kjvm_slot *args, void *to, u32 size)
{
	u64 offset = (u64)kjvm_offset_of(args[0].ref) + KJVM_ELEMENTS_OFFSET + args[1].u;
	const void *from = kjvm_caged_range(kjvm_objects(thread), offset, size);

	if (from)
		memcpy(to, from, size);
}

static int text(struct kjvm_thread *thread, union kjvm_slot *args)
{
	char small[KJVM_STRING_SIZE], *copy = small;
	jref string;
	u32 size;

	if (!args[0].ref)
		return kjvm_throw_null(thread);
	size = size_within(thread, args);
	if (size >= sizeof(small))
		copy = kjvm_alloc(thread->vm->account, KJVM_USE_INTERNAL, size + 1);
	if (!copy)
		return -ENOMEM;
	copy_out(thread, args, copy, size);
	copy[size] = '\0';
	string = kjvm_new_string(thread, kjvm_name_of(copy));
	if (copy != small)
		kjvm_free(copy);
	return kjvm_return_new(thread, string);
}

static int bytes(struct kjvm_thread *thread, union kjvm_slot *args)
{
	jref array;

	if (!args[0].ref)
		return kjvm_throw_null(thread);
	array = kjvm_new_array(thread, thread->vm->arrays[KJVM_T_BYTE], size_within(thread, args));
	if (array)
		copy_out(thread, args, kjvm_elements(thread, array), kjvm_length(thread, array));
	return kjvm_return_new(thread, array);
}

static int symbol(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int status = kjvm_check_tracing(thread);
	char *name;
	jref string;

	if (status)
		return status;
	name = kjvm_alloc(thread->vm->account, KJVM_USE_INTERNAL, KSYM_SYMBOL_LEN);
	if (!name)
		return -ENOMEM;
	sprint_symbol_no_offset(name, args[0].j);
	string = kjvm_new_string(thread, kjvm_name_of(name));
	kjvm_free(name);
	return kjvm_return_new(thread, string);
}

static const struct kjvm_native methods[] = {
	{ "bytes", "([JII)[B", bytes },
	{ "symbol", "(J)Ljava/lang/String;", symbol },
	{ "text", "([JII)Ljava/lang/String;", text },
};

KJVM_NATIVES(TraceWords, "kjvm/trace/Words", methods);
