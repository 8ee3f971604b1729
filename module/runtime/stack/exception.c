// SPDX-License-Identifier: GPL-2.0
/* Recording an exception, building its message, and creating the object. */
#include <linux/kernel.h>

#include "runtime/class/classes.h"
#include "runtime/class/loader.h"
#include "runtime/objects/allocate.h"
#include "runtime/objects/instances.h"
#include "runtime/objects/strings.h"
#include "runtime/stack/backtrace.h"
#include "runtime/stack/exception.h"
#include "runtime/thread/shortage.h"

int kjvm_throw_bare(struct kjvm_thread *thread, enum kjvm_known_class class)
{
	kjvm_clear_exception(thread);
	thread->thrown.class = class;
	thread->thrown.has_message = false;
	return -KJVM_THROWN;
}

int kjvm_throw_object(struct kjvm_thread *thread, jref exception)
{
	thread->thrown.object = exception;
	return -KJVM_THROWN;
}

static __printf(2, 0) void append(struct kjvm_thrown *thrown, const char *format, va_list args)
{
	char *text = thrown->message.text;
	size_t length = thrown->has_message ? strlen(text) : 0;

	vsnprintf(text + length, sizeof(thrown->message.text) - length, format, args);
	thrown->has_message = true;
}

int kjvm_throw(struct kjvm_thread *thread, enum kjvm_known_class class, const char *format, ...)
{
	va_list args;

	kjvm_throw_bare(thread, class);
	va_start(args, format);
	append(&thread->thrown, format, args);
	va_end(args);
	return -KJVM_THROWN;
}

int kjvm_say(struct kjvm_thread *thread, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	append(&thread->thrown, format, args);
	va_end(args);
	return -KJVM_THROWN;
}

int kjvm_say_name(struct kjvm_thread *thread, struct kjvm_name name)
{
	char *text = thread->thrown.message.text;

	text += thread->thrown.has_message ? strlen(text) : 0;
	/* A name can be longer than the largest precision that the kernel's printf() accepts. */
	kjvm_say(thread, "%.*s", (int)min_t(u32, name.length, KJVM_ERROR_SIZE), name.bytes);
	for (; *text; text++)
		*text = kjvm_external_char(*text);
	return -KJVM_THROWN;
}

int kjvm_say_type(struct kjvm_thread *thread, struct kjvm_name descriptor)
{
	u32 dimensions = kjvm_descriptor_dimensions(descriptor);
	struct kjvm_name element = kjvm_name_slice(descriptor, dimensions, descriptor.length);

	if (kjvm_descriptor_type(element) == KJVM_T_REF)
		kjvm_say_name(thread, kjvm_descriptor_class_name(element));
	else
		kjvm_say(thread, "%s", kjvm_type_name(kjvm_descriptor_type(element)));
	while (dimensions--)
		kjvm_say(thread, "[]");
	return -KJVM_THROWN;
}

int kjvm_say_method(struct kjvm_thread *thread, struct kjvm_name class, struct kjvm_name name,
		    struct kjvm_name descriptor)
{
	struct kjvm_name parameter;
	const char *separator = "";

	kjvm_say_type(thread, kjvm_return_descriptor(descriptor));
	kjvm_say(thread, " ");
	kjvm_say_name(thread, class);
	kjvm_say(thread, "%s%.*s(", class.length ? "." : "", KJVM_NAME_ARG(name));
	kjvm_for_each_parameter(parameter, descriptor) {
		kjvm_say(thread, "%s", separator);
		kjvm_say_type(thread, parameter);
		separator = ", ";
	}
	return kjvm_say(thread, ")");
}

static jref throwable_static(struct kjvm_thread *thread, const char *name, const char *descriptor)
{
	const struct kjvm_class *class = thread->vm->known[KJVM_Throwable];
	const struct kjvm_field *field;

	field = kjvm_declared_field(class, kjvm_name_of(name), kjvm_name_of(descriptor));
	return field ? *(jref *)(class->statics + field->offset) : KJVM_NULL;
}

/* Does what Throwable's constructors do. */
static void construct(struct kjvm_thread *thread, jref exception, jref message, jref cause)
{
	jref no_trace = throwable_static(thread, "UNASSIGNED_STACK",
					 "[Ljava/lang/StackTraceElement;");
	jref none = throwable_static(thread, "SUPPRESSED_SENTINEL", "Ljava/util/List;");

	kjvm_set_ref(thread, exception, Throwable_detailMessage, message);
	kjvm_set_ref(thread, exception, Throwable_cause, cause ?: exception);
	kjvm_set_ref(thread, exception, Throwable_stackTrace, no_trace);
	kjvm_set_ref(thread, exception, Throwable_suppressedExceptions, none);
	/*
	 * State 1 tells the library that the backtrace is the original, from which the helpful
	 * message can be computed.
	 */
	if (kjvm_is_instance(thread, exception, KJVM_NullPointerException))
		kjvm_set(thread, s32, exception, NullPointerException_extendedMessageState, 1);
}

/*
 * Creates the exception that @thread->thrown describes. Each step here may itself throw, which
 * overwrites @thread->thrown, so everything is read from there first.
 */
static jref make_noted(struct kjvm_thread *thread)
{
	struct kjvm_thrown *thrown = &thread->thrown;
	jref *cause = kjvm_handle(thread, thrown->cause), *message = kjvm_handle(thread, KJVM_NULL);
	enum kjvm_known_class id = thrown->class;
	struct kjvm_class *class;
	jref *exception;

	if (thrown->has_message) {
		*message = kjvm_new_string(thread, kjvm_name_of(thrown->message.text));
		if (!*message)
			return KJVM_NULL;
	}
	class = kjvm_known_class(thread, id);
	if (IS_ERR(class))
		return KJVM_NULL;
	exception = kjvm_handle(thread, kjvm_new_instance(thread, class));
	if (!*exception)
		return KJVM_NULL;
	construct(thread, *exception, *message, *cause);
	/* If the heap has no room for a stack trace, throw the exception without one. */
	kjvm_fill_backtrace(thread, exception);
	return *exception;
}

/* A spare error is thrown many times, so it has no stack trace, cause or suppressed exceptions. */
static int make_spare_error(struct kjvm_thread *thread, enum kjvm_limit limit)
{
	jref *error = kjvm_handle(thread, kjvm_new_known(thread, KJVM_OutOfMemoryError));
	struct kjvm_name text = kjvm_name_of(kjvm_full_heap_message(limit));
	jref message = *error ? kjvm_new_string(thread, text) : KJVM_NULL;

	if (!message)
		return -KJVM_THROWN;
	kjvm_set_ref(thread, *error, Throwable_detailMessage, message);
	thread->vm->roots[KJVM_ROOT_HEAP_ERROR + limit] = kjvm_release(thread, error);
	return 0;
}

int kjvm_reserve_errors(struct kjvm_thread *thread)
{
	for (int limit = 0; limit <= KJVM_ROOT_LAST_HEAP_ERROR - KJVM_ROOT_HEAP_ERROR; limit++)
		if (make_spare_error(thread, limit))
			return -KJVM_THROWN;

	for (int i = KJVM_ROOT_TRACED_ERRORS; i <= KJVM_ROOT_LAST_TRACED_ERROR; i++) {
		jref *error = kjvm_handle(thread, kjvm_new_known(thread, KJVM_OutOfMemoryError));

		if (!*error || kjvm_reserve_backtrace(thread, error))
			return -KJVM_THROWN;
		construct(thread, *error, KJVM_NULL, KJVM_NULL);
		thread->vm->roots[i] = kjvm_release(thread, error);
	}
	return 0;
}

static jref take_reserved_error(struct kjvm_thread *thread)
{
	jref *roots = thread->vm->roots;
	jref spare = roots[KJVM_ROOT_HEAP_ERROR + thread->shortage.heap_limit];

	for (int i = KJVM_ROOT_TRACED_ERRORS; i <= KJVM_ROOT_LAST_TRACED_ERROR; i++) {
		jref error = xchg(&roots[i], KJVM_NULL);

		if (error) {
			kjvm_set_ref(thread, error, Throwable_detailMessage,
				     kjvm_get_ref(thread, spare, Throwable_detailMessage));
			kjvm_fill_reserved_backtrace(thread, error);
			return error;
		}
	}
	return spare;
}

static jref make_noted_or_shortage(struct kjvm_thread *thread)
{
	enum kjvm_known_class class = thread->thrown.class;
	jref exception = make_noted(thread);

	/*
	 * If creating the exception failed, @thread->thrown now describes an OutOfMemoryError. Try
	 * to create that one: the heap may well have room, if it was Metaspace that ran out.
	 */
	if (!exception && class != KJVM_OutOfMemoryError && !kjvm_killed(thread->vm->sandbox))
		exception = thread->thrown.object ?: make_noted(thread);
	return exception;
}

int kjvm_make_exception(struct kjvm_thread *thread, int status)
{
	struct kjvm_vm *vm = thread->vm;
	u32 nr_handles = thread->nr_handles;
	jref exception;

	if (status == -ENOMEM && kjvm_throw_no_memory(thread) == -EINTR)
		return -EINTR;
	if (status != -ENOMEM && status != -KJVM_THROWN)
		kjvm_throw(thread, KJVM_InternalError, "unexpected status %d", status);
	if (thread->thrown.object)
		return 0;

	/* Before the first classes are there, no object can be made. */
	exception = vm->heap.filler ? make_noted_or_shortage(thread) : KJVM_NULL;
	thread->nr_handles = nr_handles;
	if (kjvm_killed(vm->sandbox))
		return -EINTR;
	exception = exception ?: take_reserved_error(thread);
	if (!exception) {
		kjvm_log(vm->sandbox, KJVM_STREAM_STDERR,
			 "Error occurred during initialization of VM\n%s\n",
			 thread->thrown.message.text);
		kjvm_sandbox_exit(vm->sandbox, 1);
		return -EINTR;
	}
	if (kjvm_is_instance(thread, exception, KJVM_OutOfMemoryError) ||
	    kjvm_is_instance(thread, exception, KJVM_StackOverflowError))
		thread->shortage.transient_errors++;
	kjvm_clear_exception(thread);
	thread->thrown.object = exception;
	return 0;
}
