// SPDX-License-Identifier: GPL-2.0
/* Remembering a LinkageError, because the next attempt must fail the same way (JVMS 5.4). */

#include <linux/overflow.h>

#include "runtime/class/link/linkage.h"
#include "runtime/stack/stack.h"
#include "runtime/thread/shortage.h"

/* Holds the exception object if it had been created, and otherwise its class and message. */
struct kjvm_failure {
	jref *cell;		/* the exception, or else its cause */
	bool made;
	enum kjvm_known_class class;
	char message[];
};

static bool is_linkage_error(const struct kjvm_thread *thread)
{
	if (thread->thrown.object)
		return kjvm_is_instance(thread, thread->thrown.object, KJVM_LinkageError);

	switch (thread->thrown.class) {
	case KJVM_ClassCircularityError:
	case KJVM_ClassFormatError:
	case KJVM_IllegalAccessError:
	case KJVM_IncompatibleClassChangeError:
	case KJVM_LinkageError:
	case KJVM_NoClassDefFoundError:
	case KJVM_UnsupportedClassVersionError:
	case KJVM_VerifyError:
		return true;
	default:
		return false;
	}
}

/*
 * Might the error be due to a transient shortage? Not if C code threw it with no cause from Java:
 * such an error is about the class itself.
 */
static bool is_transient(const struct kjvm_thread *thread)
{
	return (thread->thrown.object || thread->thrown.cause) && kjvm_failure_is_transient(thread);
}

struct kjvm_failure *kjvm_record_failure(struct kjvm_thread *thread, struct kjvm_class *class)
{
	const struct kjvm_thrown *thrown = &thread->thrown;
	size_t length = !thrown->object && thrown->has_message ? strlen(thrown->message.text) : 0;
	struct kjvm_failure *failure;

	if (!is_linkage_error(thread) || (kjvm_in_task(thread) && is_transient(thread)))
		return NULL;
	failure = kjvm_class_alloc(thread->vm, class, struct_size(failure, message, length + 1));
	if (!failure)
		return NULL;
	failure->cell = kjvm_class_cell(thread->vm, class);
	if (!failure->cell)
		return NULL;

	kjvm_store_static_ref(&thread->mutator, failure->cell, thrown->object ?: thrown->cause);
	failure->made = thrown->object;
	failure->class = thrown->class;
	memcpy(failure->message, thrown->message.text, length);
	return failure;
}

int kjvm_fail_again(struct kjvm_thread *thread, const struct kjvm_failure *failure)
{
	if (failure->made)
		return kjvm_throw_object(thread, *failure->cell);
	kjvm_throw(thread, failure->class, "%s", failure->message);
	return kjvm_caused_by(thread, *failure->cell);
}
