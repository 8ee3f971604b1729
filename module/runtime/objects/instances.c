// SPDX-License-Identifier: GPL-2.0
/* Instances and arrays of the library's known classes. */
#include "runtime/class/classes.h"
#include "runtime/objects/allocate.h"
#include "runtime/objects/instances.h"
#include "runtime/stack/exception.h"
#include "runtime/thread/shortage.h"

int kjvm_initialize_known(struct kjvm_thread *thread, enum kjvm_known_class id)
{
	struct kjvm_class *class = kjvm_known_class(thread, id);

	return IS_ERR(class) ? PTR_ERR(class) : kjvm_initialize(thread, class);
}

jref kjvm_null_for(struct kjvm_thread *thread, int status)
{
	WARN_ON_ONCE(status == -KJVM_PENDING);
	if (status == -ENOMEM)
		kjvm_make_exception(thread, status);
	return KJVM_NULL;
}

jref kjvm_new_known(struct kjvm_thread *thread, enum kjvm_known_class id)
{
	struct kjvm_class *class = kjvm_known_class(thread, id);
	int status;

	if (IS_ERR(class))
		return kjvm_null_for(thread, PTR_ERR(class));
	status = kjvm_is_initialized(class) ? 0 :
		 kjvm_with_room(thread, kjvm_link_class(thread, class));
	return status ? kjvm_null_for(thread, status) : kjvm_new_instance(thread, class);
}

jref kjvm_new_known_array(struct kjvm_thread *thread, enum kjvm_known_class component, s32 length)
{
	struct kjvm_class *class = kjvm_known_class(thread, component);

	if (!IS_ERR(class))
		class = kjvm_array_class(thread, class);
	if (IS_ERR(class))
		return kjvm_null_for(thread, PTR_ERR(class));
	return kjvm_new_array(thread, class, length);
}
