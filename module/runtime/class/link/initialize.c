// SPDX-License-Identifier: GPL-2.0
/* Initialisation (JVMS 5.5). The registry's lock serves as every class's initialisation lock. */

#include "runtime/class/link/linkage.h"
#include "runtime/objects/strings.h"
#include "runtime/stack/code.h"
#include "runtime/task.h"
#include "runtime/thread/shortage.h"

/*
 * In the initialisation task, @subject is the class, and @number counts the direct interfaces that
 * have been initialised.
 */
enum { MIRROR_REF, EXCEPTION_REF };
enum { STEP_CLAIM, STEP_SUPERTYPES, STEP_INITIALIZER };

static struct kjvm_method *initializer_of(const struct kjvm_class *class)
{
	return kjvm_declared_method(class, KJVM_NAME("<clinit>"), KJVM_NAME("()V"));
}

static bool is_ours(const struct kjvm_thread *thread, const struct kjvm_class *class)
{
	return READ_ONCE(class->links->initializer) == thread;
}

static int throw_erroneous(struct kjvm_thread *thread, const struct kjvm_class *class)
{
	const jref *cause = class->links->init_failure;

	kjvm_throw(thread, KJVM_NoClassDefFoundError, "Could not initialize class ");
	kjvm_say_class(thread, class);
	return kjvm_caused_by(thread, cause ? *cause : KJVM_NULL);
}

/* If @class is in the state KJVM_CLASS_LINKED, changes that to @state. Returns the old state. */
static enum kjvm_class_state claim(struct kjvm_thread *thread, struct kjvm_class *class,
				   enum kjvm_class_state state)
{
	enum kjvm_class_state found;

	kjvm_classes_lock(thread->vm);
	found = class->state;
	if (found == KJVM_CLASS_LINKED) {
		if (state == KJVM_CLASS_INITIALIZING)
			WRITE_ONCE(class->links->initializer, thread);
		kjvm_set_state(class, state);
	}
	kjvm_classes_unlock(thread->vm);
	return found;
}

static void finish(struct kjvm_vm *vm, struct kjvm_class *class, enum kjvm_class_state state)
{
	kjvm_classes_lock(vm);
	WRITE_ONCE(class->links->initializer, NULL);
	kjvm_set_state(class, state);
	kjvm_classes_unlock(vm);
	wake_up_all(&vm->classes->initialized);
}

static int wait_for_other_thread(struct kjvm_thread *thread, const struct kjvm_class *class)
{
	struct kjvm_vm *vm = thread->vm;
	int err;

	thread->waits.class = class;
	kjvm_enter_safe_region(&thread->mutator);
	wait_event_idle(vm->classes->initialized,
			kjvm_state_of(class) != KJVM_CLASS_INITIALIZING ||
			kjvm_killed(vm->sandbox));
	err = kjvm_leave_safe_region(&thread->mutator);
	thread->waits.class = NULL;
	return err;
}

static int set_constant_strings(struct kjvm_thread *thread, struct kjvm_class *class)
{
	for (u32 i = 0; class->links->has_constant_strings && i < class->nr_fields; i++) {
		const struct kjvm_field *field = &class->fields[i];
		u32 index = field->info->constant_value;
		jref string;
		int err;

		if (!index || field->type != KJVM_T_REF)
			continue;
		string = kjvm_intern_name(thread, kjvm_constant_string(class->file, index));
		if (!string)
			return -KJVM_THROWN;
		kjvm_store_static_ref(&thread->mutator, (jref *)(class->statics + field->offset),
				      string);
		/* kjvm_intern_name() has already counted the string's length as work. */
		err = kjvm_work(thread, 1);
		if (err)
			return err;
	}
	return 0;
}

/*
 * Initialises those of @direct and its superinterfaces that have default methods. Superinterfaces
 * come first.
 */
static int initialize_interfaces(struct kjvm_thread *thread, const struct kjvm_class *direct)
{
	const struct kjvm_class_links *links = direct->links;
	int err = kjvm_work(thread, links->nr_all_interfaces);

	for (u32 i = 0; !err && i < links->nr_all_interfaces; i++)
		if (links->all_interfaces[i]->links->has_defaults)
			err = kjvm_initialize(thread, links->all_interfaces[i]);
	return err;
}

static int initialize_supertypes(struct kjvm_thread *thread, struct kjvm_task *task)
{
	const struct kjvm_class *class = task->subject;
	int err;

	if (kjvm_is_interface(class) || !class->super)
		return 0;
	err = kjvm_initialize(thread, class->super);
	while (!err && task->number < class->nr_interfaces) {
		err = initialize_interfaces(thread, class->interfaces[task->number]);
		task->number += !err;
	}
	return err;
}

static int initialize(struct kjvm_thread *thread, struct kjvm_task *task)
{
	struct kjvm_class *class = task->subject;
	struct kjvm_method *initializer;
	int err;

	if (task->step == STEP_CLAIM) {
		/*
		 * If another thread has claimed the class, wait for it and end this task. The code
		 * that pushed the task then runs again, and finds the class's new state.
		 */
		if (claim(thread, class, KJVM_CLASS_INITIALIZING) != KJVM_CLASS_LINKED)
			return wait_for_other_thread(thread, class);
		task->step = STEP_SUPERTYPES;
		err = set_constant_strings(thread, class);
		if (err)
			return err;
	}
	if (task->step == STEP_SUPERTYPES) {
		err = initialize_supertypes(thread, task);
		if (err)
			return err;
		task->step = STEP_INITIALIZER;
		initializer = initializer_of(class);
		if (initializer) {
			kjvm_push_call(thread, initializer);
			return -KJVM_PENDING;
		}
	} else {
		/* The initialiser has returned and nothing else can call it, so free its code. */
		kjvm_discard_code(thread->vm, initializer_of(class));
	}
	finish(thread->vm, class, KJVM_CLASS_INITIALIZED);
	return 0;
}

static void describe_failure(struct kjvm_thread *thread, jref exception)
{
	jref message = kjvm_get_ref(thread, exception, Throwable_detailMessage);

	kjvm_throw(thread, KJVM_ExceptionInInitializerError, "Exception ");
	kjvm_say_class(thread, kjvm_class(thread, exception));
	if (message) {
		kjvm_say(thread, ": ");
		kjvm_say_string(thread, message);
	}
	if (thread->object) {
		kjvm_say(thread, " [in thread \"");
		kjvm_say_string(thread, kjvm_get_ref(thread, thread->current_object, Thread_name));
		kjvm_say(thread, "\"]");
	}
}

/*
 * Makes the error that later uses of @class get as the cause of their NoClassDefFoundError. It
 * describes *@exception, and has the same stack trace.
 */
static int remember_failure(struct kjvm_thread *thread, struct kjvm_class *class,
			    const jref *exception)
{
	jref *cell = kjvm_class_cell(thread->vm, class), cause;
	int err;

	if (!cell)
		return 0;
	describe_failure(thread, *exception);
	err = kjvm_make_exception(thread, -KJVM_THROWN);
	cause = kjvm_caught(thread);
	if (err || !kjvm_is_instance(thread, cause, KJVM_ExceptionInInitializerError))
		return err;

	kjvm_set_ref(thread, cause, Throwable_backtrace,
		     kjvm_get_ref(thread, *exception, Throwable_backtrace));
	kjvm_set(thread, s32, cause, Throwable_depth,
		 kjvm_get(thread, s32, *exception, Throwable_depth));
	kjvm_store_static_ref(&thread->mutator, cell, cause);
	class->links->init_failure = cell;
	return 0;
}

static bool is_of_library(const struct kjvm_class *class)
{
	return kjvm_is_boot_class(class) ||
	       kjvm_name_starts(kjvm_module_of(class)->location, "jrt:/");
}

/*
 * The specification has a class fail for good once its initialiser has failed, and a program's
 * own classes do. But a VM that runs for months must not lose String.format() because memory was
 * short for a moment, so the library's classes get another attempt. So does a class whose
 * initialiser has not begun.
 */
static bool deserves_another_attempt(const struct kjvm_thread *thread, const struct kjvm_task *task)
{
	return kjvm_failure_is_transient(thread) &&
	       (task->step != STEP_INITIALIZER || is_of_library(task->subject));
}

static int fail(struct kjvm_thread *thread, struct kjvm_task *task)
{
	jref *exception = &task->refs[EXCEPTION_REF];
	struct kjvm_class *class = task->subject;
	int err = 0;

	if (task->step == STEP_CLAIM)
		return -KJVM_THROWN;
	*exception = kjvm_caught(thread);
	if (deserves_another_attempt(thread, task)) {
		finish(thread->vm, class, KJVM_CLASS_LINKED);
	} else {
		err = remember_failure(thread, class, exception);
		finish(thread->vm, class, KJVM_CLASS_ERRONEOUS);
	}
	if (err)
		return err;
	if (kjvm_is_instance(thread, *exception, KJVM_Error))
		return kjvm_throw_object(thread, *exception);
	kjvm_throw_bare(thread, KJVM_ExceptionInInitializerError);
	return kjvm_caused_by(thread, *exception);
}

static const struct kjvm_task_type initialize_task = {
	.run = initialize,
	.unwind = fail,
};

static bool has_nothing_to_run(const struct kjvm_class *class)
{
	const struct kjvm_class_links *links = class->links;

	if (links->has_constant_strings || initializer_of(class))
		return false;
	if (kjvm_is_interface(class))
		return true;
	for (u32 i = 0; i < links->nr_all_interfaces; i++)
		if (links->all_interfaces[i]->links->has_defaults &&
		    !kjvm_is_initialized(links->all_interfaces[i]))
			return false;
	return !class->super || kjvm_is_initialized(class->super);
}

int kjvm_initialize_slow(struct kjvm_thread *thread, struct kjvm_class *class)
{
	int err = kjvm_link_class(thread, class);
	enum kjvm_class_state state;
	struct kjvm_task *task;

	if (err || is_ours(thread, class))
		return err;
	if (kjvm_state_of(class) == KJVM_CLASS_LINKED && has_nothing_to_run(class))
		claim(thread, class, KJVM_CLASS_INITIALIZED);

	state = kjvm_state_of(class);
	if (state == KJVM_CLASS_INITIALIZED)
		return 0;
	if (state == KJVM_CLASS_ERRONEOUS)
		return throw_erroneous(thread, class);
	task = kjvm_push_task(thread, &initialize_task);
	task->subject = class;
	task->refs[MIRROR_REF] = class->mirror;
	return -KJVM_PENDING;
}
