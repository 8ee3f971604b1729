// SPDX-License-Identifier: GPL-2.0
/* Filling a String[] for a native to return. */
#include "natives/string_array.h"

const jref *kjvm_string_array(struct kjvm_thread *thread, u32 length)
{
	struct kjvm_class *class = kjvm_array_class(thread, thread->vm->known[KJVM_String]);
	jref array;

	if (IS_ERR(class))
		return ERR_CAST(class);
	array = kjvm_new_array(thread, class, length);
	return array ? kjvm_handle(thread, array) : ERR_PTR(-KJVM_THROWN);
}

int kjvm_string_array_set(struct kjvm_thread *thread, const jref *array, u32 index,
			  struct kjvm_name text)
{
	jref string = kjvm_new_string(thread, text);

	if (!string)
		return -KJVM_THROWN;
	kjvm_set_element(thread, *array, index, string);
	return kjvm_work(thread, 16 + text.length);
}

int kjvm_return_string_list(struct kjvm_thread *thread, const struct kjvm_strings *list)
{
	const jref *array = kjvm_string_array(thread, list->count);
	const char *string;
	u32 index = 0;

	if (IS_ERR(array))
		return PTR_ERR(array);
	kjvm_strings_for_each(string, list) {
		int err = kjvm_string_array_set(thread, array, index++, kjvm_name_of(string));

		if (err)
			return err;
	}
	return kjvm_return_ref(thread, *array);
}
