// SPDX-License-Identifier: GPL-2.0
/* java.lang.Throwable and StackTraceElement. */
#include "natives/class/class.h"
#include "natives/lang/stack_trace.h"

#define NATIVE_LINE (-2)

static int fill_in_stack_trace(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_fill_backtrace(thread, &args[0].ref) ?: kjvm_return_ref(thread, args[0].ref);
}

/* Leaves the field null if there is no such @text. */
static int store_text(struct kjvm_thread *thread, const jref *element, u32 offset,
		      struct kjvm_name text)
{
	if (!text.bytes)
		return 0;
	return kjvm_store_new(thread, element, offset, kjvm_intern_name(thread, text));
}

static void describe_origin(struct kjvm_thread *thread, jref element, jref mirror)
{
	jref loader = kjvm_get_ref(thread, mirror, Class_classLoader);
	jref module = kjvm_get_ref(thread, mirror, Class_module);

	kjvm_set_ref(thread, element, StackTraceElement_declaringClassObject, mirror);
	if (loader)
		kjvm_set_ref(thread, element, StackTraceElement_classLoaderName,
			     kjvm_get_ref(thread, loader, ClassLoader_name));
	if (module)
		kjvm_set_ref(thread, element, StackTraceElement_moduleName,
			     kjvm_get_ref(thread, module, Module_name));
}

int kjvm_describe_frame(struct kjvm_thread *thread, const jref *element,
			struct kjvm_trace_entry frame)
{
	const struct kjvm_known_offsets *offsets = &thread->vm->offsets;
	const struct kjvm_method_info *info = frame.method->info;
	const struct kjvm_class *class = frame.method->class;
	const struct kjvm_classfile *file = class->file;
	int line = info->code && frame.bci >= 0 ? kjvm_method_line(file, info, frame.bci) : -1;

	kjvm_set(thread, s32, *element, StackTraceElement_lineNumber,
		 info->access & ACC_NATIVE ? NATIVE_LINE : line);
	describe_origin(thread, *element, class->mirror);
	return kjvm_set_new(thread, element, StackTraceElement_declaringClass,
			    kjvm_class_name(thread, class)) ?:
	       store_text(thread, element, offsets->StackTraceElement_methodName, info->name) ?:
	       store_text(thread, element, offsets->StackTraceElement_fileName,
			  kjvm_attribute_name(file, file->attributes, KJVM_ATTR_SOURCE_FILE)) ?:
	       store_text(thread, element, offsets->StackTraceElement_moduleVersion,
			  kjvm_module_of(class)->version) ?:
	       kjvm_reschedule(thread) ?: kjvm_work(thread, 100);
}

static int fill_elements(struct kjvm_thread *thread, const jref *elements, const jref *backtrace)
{
	jref *element = kjvm_handle(thread, KJVM_NULL);
	struct kjvm_trace_entry frame;
	int status = 0;
	u32 depth;

	if (!*elements)
		return kjvm_throw_null(thread);
	depth = kjvm_length(thread, *elements);

	for (u32 i = 0; i < depth && !status; i++) {
		*element = kjvm_get_element(thread, *elements, i);
		if (!*element)
			return kjvm_throw_null(thread);
		if (!kjvm_backtrace_entry(thread, *backtrace, i, &frame))
			return kjvm_throw_bare(thread, KJVM_IndexOutOfBoundsException);
		status = kjvm_describe_frame(thread, element, frame);
	}
	return status;
}

/* Java 17 passes the Throwable in place of its backtrace. */
static int init_elements_of_throwable(struct kjvm_thread *thread, union kjvm_slot *args)
{
	jref *backtrace;

	if (!args[1].ref)
		return kjvm_throw_null(thread);
	backtrace = kjvm_handle(thread, kjvm_get_ref(thread, args[1].ref, Throwable_backtrace));
	return fill_elements(thread, &args[0].ref, backtrace);
}

/* (StackTraceElement[] elements, Object backtrace, int depth) */
static int init_elements(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return fill_elements(thread, &args[0].ref, &args[1].ref);
}

static const struct kjvm_native throwable_methods[] = {
	{ "fillInStackTrace", "(I)Ljava/lang/Throwable;", fill_in_stack_trace },
};

KJVM_NATIVES(Throwable, "java/lang/Throwable", throwable_methods);

static const struct kjvm_native element_methods[] = {
	{ "initStackTraceElements", "([Ljava/lang/StackTraceElement;Ljava/lang/Throwable;)V",
	  init_elements_of_throwable },
	{ "initStackTraceElements", "([Ljava/lang/StackTraceElement;Ljava/lang/Object;I)V",
	  init_elements },
};

KJVM_NATIVES(StackTraceElement, "java/lang/StackTraceElement", element_methods);
