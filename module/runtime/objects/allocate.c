// SPDX-License-Identifier: GPL-2.0
/* Making objects from C. */
#include <linux/limits.h>

#include "runtime/borrow.h"
#include "runtime/class/classes.h"
#include "runtime/objects/access.h"
#include "runtime/objects/allocate.h"
#include "runtime/objects/instances.h"
#include "runtime/stack/exception.h"
#include "runtime/task.h"
#include "runtime/thread/shortage.h"

/* HotSpot's limit, which the library's collections assume. */
#define MAX_ARRAY_LENGTH (S32_MAX - 2)

static jref allocate_or_park(struct kjvm_thread *thread, const struct kjvm_class *class, u32 length)
{
	struct kjvm_vm *vm = thread->vm;
	jref object = KJVM_NULL;

	if (!vm->options->gc_alot_interval)
		object = kjvm_heap_try_allocate(&vm->heap, class, length);
	if (!object)
		kjvm_park(thread);
	return object;
}

static jref allocate(struct kjvm_thread *thread, const struct kjvm_class *class, u32 length,
		     u64 size)
{
	thread->budget -= size / 32;
	if (kjvm_is_borrowed(thread))
		return allocate_or_park(thread, class, length);
	for (u32 failures = 0;; failures++) {
		int refusals = atomic_read(&thread->vm->account->refusals);
		jref object = kjvm_heap_allocate(&thread->mutator, class, length);

		if (object || kjvm_make_heap_room(thread, failures, refusals))
			return object;
	}
}

jref kjvm_new_instance(struct kjvm_thread *thread, const struct kjvm_class *class)
{
	return allocate(thread, class, 0, class->instance_size);
}

jref kjvm_new_array(struct kjvm_thread *thread, const struct kjvm_class *class, s32 length)
{
	if (length < 0)
		kjvm_throw(thread, KJVM_NegativeArraySizeException, "%d", length);
	else if (length > MAX_ARRAY_LENGTH && kjvm_is_borrowed(thread))
		kjvm_park(thread);
	else if (length > MAX_ARRAY_LENGTH)
		kjvm_throw_shortage(thread, "Requested array size exceeds VM limit");
	else
		return allocate(thread, class, length, kjvm_array_size(class, length));
	return KJVM_NULL;
}

/* The array that @path leads to from @array in @depth steps. */
static jref descend(const struct kjvm_thread *thread, jref array, const u32 *path, u32 depth)
{
	for (u32 i = 0; i < depth; i++)
		array = kjvm_get_element(thread, array, path[i]);
	return array;
}

/* Fills the arrays depth first, without recursion. @path has the current index at each depth. */
static int fill_dimensions(struct kjvm_thread *thread, const jref *outermost, const s32 *lengths,
			   u32 count, u32 *path)
{
	for (u32 depth = 0;;) {
		const struct kjvm_class *class;
		jref outer, inner;
		int status;

		if (depth == count - 1 || path[depth] == lengths[depth]) {
			if (!depth)
				return 0;
			path[depth--] = 0;
			path[depth]++;
			continue;
		}
		status = kjvm_work(thread, 8 + depth);
		if (status)
			return status;
		class = kjvm_class(thread, descend(thread, *outermost, path, depth))->component;
		inner = kjvm_new_array(thread, class, lengths[depth + 1]);
		if (!inner)
			return -KJVM_THROWN;
		outer = descend(thread, *outermost, path, depth);
		kjvm_set_element(thread, outer, path[depth], inner);
		depth++;
	}
}

static int new_path(struct kjvm_thread *thread, u32 count, u32 **path)
{
	*path = kjvm_alloc_array(thread->vm->account, KJVM_USE_SCRATCH, count, sizeof(**path));
	return *path ? 0 : -ENOMEM;
}

jref kjvm_new_multi_array(struct kjvm_thread *thread, const struct kjvm_class *class,
			  const s32 *lengths, u32 count)
{
	int status = -KJVM_THROWN;
	jref *array;
	u32 *path;

	for (u32 i = 0; i < count; i++)
		if (lengths[i] < 0)
			return kjvm_new_array(thread, class, lengths[i]);

	if (kjvm_with_room(thread, new_path(thread, count, &path)))
		return KJVM_NULL;
	array = kjvm_handle(thread, kjvm_new_array(thread, class, lengths[0]));
	if (*array)
		status = fill_dimensions(thread, array, lengths, count, path);
	kjvm_free(path);
	if (status)
		*array = KJVM_NULL;
	return kjvm_release(thread, array);
}

jref kjvm_new_bytes(struct kjvm_thread *thread, const void *bytes, u32 length)
{
	jref array = kjvm_new_array(thread, thread->vm->arrays[KJVM_T_BYTE], length);

	if (array && length)
		memcpy(kjvm_elements(thread, array), bytes, length);
	return array;
}

int kjvm_call_register_finalizer(struct kjvm_thread *thread, const jref *object)
{
	/* Booting has initialised the class, so this is not pending. */
	struct kjvm_method *method = kjvm_known_method(thread, KJVM_Finalizer, "register",
						       "(Ljava/lang/Object;)V");

	if (IS_ERR(method))
		return PTR_ERR(method);
	kjvm_push_call(thread, method)[0].ref = *object;
	return -KJVM_PENDING;
}
