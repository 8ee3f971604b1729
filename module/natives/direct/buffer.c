// SPDX-License-Identifier: GPL-2.0
/* Wraps a block of direct memory in a ByteBuffer, as JNI's NewDirectByteBuffer() does. */
#include "natives/direct/direct.h"
#include "natives/natives.h"

static struct kjvm_method *constructor(struct kjvm_thread *thread)
{
	return kjvm_known_method(thread, KJVM_DirectByteBuffer, "<init>",
				 thread->vm->java < 21 ? "(JI)V" : "(JJ)V");
}

/* The task's @number is the number of the block. */
static int construct(struct kjvm_thread *thread, struct kjvm_task *task)
{
	u64 address = (u64)task->number << KJVM_DIRECT_BLOCK_SHIFT;
	const struct kjvm_direct_block *block;
	struct kjvm_method *method;
	union kjvm_slot *args;

	if (task->refs[0])
		return kjvm_task_return(thread, (union kjvm_slot){ .ref = task->refs[0] });

	method = constructor(thread);
	if (IS_ERR(method))
		return PTR_ERR(method);
	task->refs[0] = kjvm_new_instance(thread, method->class);
	if (!task->refs[0])
		return -KJVM_THROWN;
	block = kjvm_direct_block(thread->vm, address);
	args = kjvm_push_call(thread, method);
	args[0].ref = task->refs[0];
	args[1].j = address;
	/* The capacity is an int or a long. A slot that holds a small long holds that int too. */
	args[3].j = block ? min_t(u32, block->size, S32_MAX) : 0;
	return -KJVM_PENDING;
}

static const struct kjvm_task_type construct_task = { .run = construct };

int kjvm_prepare_direct_buffer(struct kjvm_thread *thread)
{
	return PTR_ERR_OR_ZERO(constructor(thread));
}

int kjvm_return_direct_buffer(struct kjvm_thread *thread, u64 address)
{
	kjvm_push_task(thread, &construct_task)->number = address >> KJVM_DIRECT_BLOCK_SHIFT;
	return -KJVM_PENDING;
}
