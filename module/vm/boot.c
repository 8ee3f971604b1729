// SPDX-License-Identifier: GPL-2.0
/*
 * The main thread's task, as a list of steps. If a step pushes another task, it is run again when
 * that task ends. If it pushes a call of a Java method, it is finished, and the next step gets the
 * method's result.
 */
#include <linux/mm.h>

#include "natives/natives.h"
#include "natives/reflect/members.h"
#include "natives/string_array.h"
#include "runtime/class/resolve.h"
#include "runtime/objects/box.h"
#include "runtime/objects/instances.h"
#include "runtime/stack/backtrace.h"
#include "runtime/stack/code.h"
#include "runtime/stack/stack.h"
#include "runtime/thread/fields.h"
#include "runtime/thread/threads.h"
#include "sandbox/resident/control.h"
#include "vm/boot.h"

#define NORMAL_PRIORITY		5
#define LAUNCH_MODE_CLASS	1	/* LauncherHelper.LM_CLASS */

/* In the task's refs. */
enum { UNCAUGHT, SYSTEM_GROUP, MAIN_GROUP, MAIN_CLASS, MAIN_OBJECT };

typedef int step_fn(struct kjvm_thread *thread, struct kjvm_task *task);

static int initialize(struct kjvm_thread *thread, const char *name, struct kjvm_class **class)
{
	*class = kjvm_load_class(thread, thread->vm->boot_loader, kjvm_name_of(name));
	return IS_ERR(*class) ? PTR_ERR(*class) : kjvm_initialize(thread, *class);
}

static int call_static(struct kjvm_thread *thread, enum kjvm_known_class class, const char *name,
		       const char *descriptor)
{
	struct kjvm_method *method = kjvm_known_method(thread, class, name, descriptor);

	if (IS_ERR(method))
		return PTR_ERR(method);
	kjvm_push_call(thread, method);
	return -KJVM_PENDING;
}

int kjvm_construct(struct kjvm_thread *thread, enum kjvm_known_class class, jref *object,
		   const jref *group, const char *name)
{
	struct kjvm_method *method;
	union kjvm_slot *args;
	jref string;

	method = kjvm_known_method(thread, class, "<init>",
				   group ? "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V" : "()V");
	if (IS_ERR(method))
		return PTR_ERR(method);
	*object = kjvm_new_instance(thread, method->class);
	string = *object ? kjvm_new_string(thread, kjvm_name_of(name)) : KJVM_NULL;
	if (!string)
		return -KJVM_THROWN;

	/* Thread's constructor copies the priority of the current thread, which is this one. */
	if (class == KJVM_Thread) {
		kjvm_thread_set(thread, s32, *object, Thread_priority, NORMAL_PRIORITY);
		kjvm_adopt_thread_object(thread, *object);
	}
	args = kjvm_push_call(thread, method);
	args[0].ref = *object;
	if (group) {
		args[1].ref = *group;
		args[2].ref = string;
	}
	return -KJVM_PENDING;
}

static int define_first_classes(struct kjvm_thread *thread, struct kjvm_task *task)
{
	return kjvm_classes_bootstrap(thread);
}

static int initialize_first_classes(struct kjvm_thread *thread, struct kjvm_task *task)
{
	return kjvm_initialize_known(thread, KJVM_String) ?:
	       kjvm_initialize_known(thread, KJVM_System) ?:
	       kjvm_initialize_known(thread, KJVM_Class);
}

static int make_system_group(struct kjvm_thread *thread, struct kjvm_task *task)
{
	return kjvm_construct(thread, KJVM_ThreadGroup, &task->refs[SYSTEM_GROUP], NULL, "");
}

static int make_main_group(struct kjvm_thread *thread, struct kjvm_task *task)
{
	return kjvm_construct(thread, KJVM_ThreadGroup, &task->refs[MAIN_GROUP],
			      &task->refs[SYSTEM_GROUP], "main");
}

static int make_main_thread(struct kjvm_thread *thread, struct kjvm_task *task)
{
	return kjvm_construct(thread, KJVM_Thread, kjvm_handle(thread, KJVM_NULL),
			      &task->refs[MAIN_GROUP], "main");
}

/* From Java 21 on, a thread has no field for its state until its constructor has run. */
static int mark_running(struct kjvm_thread *thread, struct kjvm_task *task)
{
	kjvm_set_thread_status(thread, KJVM_THREAD_RUNNABLE);
	return 0;
}

static void set_constant(struct kjvm_class *class, const char *name, const char *descriptor,
			 s32 value)
{
	const struct kjvm_field *field;

	field = kjvm_declared_field(class, kjvm_name_of(name), kjvm_name_of(descriptor));
	if (field)
		kjvm_store_value(field->type, class->statics + field->offset,
				 (union kjvm_slot){ .i = value });
}

static int describe_platform(struct kjvm_thread *thread, struct kjvm_task *task)
{
	struct kjvm_class *class;
	int status = initialize(thread, "jdk/internal/misc/UnsafeConstants", &class);

	if (status)
		return status;
	set_constant(class, "ADDRESS_SIZE0", "I", sizeof(u64));
	set_constant(class, "PAGE_SIZE", "I", PAGE_SIZE);
	set_constant(class, "UNALIGNED_ACCESS", "Z", true);
	return 0;
}

static int initialize_core_classes(struct kjvm_thread *thread, struct kjvm_task *task)
{
	struct kjvm_class *class;

	return kjvm_initialize_known(thread, KJVM_Module) ?:
	       initialize(thread, "java/lang/reflect/Method", &class) ?:
	       kjvm_initialize_known(thread, KJVM_Finalizer) ?:
	       kjvm_initialize_known(thread, KJVM_Throwable);
}

static int reserve_errors(struct kjvm_thread *thread, struct kjvm_task *task)
{
	return kjvm_initialize_known(thread, KJVM_StackOverflowError) ?:
	       kjvm_initialize_known(thread, KJVM_OutOfMemoryError) ?: kjvm_reserve_errors(thread);
}

static int set_up_system(struct kjvm_thread *thread, struct kjvm_task *task)
{
	return call_static(thread, KJVM_System, "initPhase1", "()V");
}

/* Runs a class that kjvm adds to java.base. It comes with the script API, which may be absent. */
static int run_addition(struct kjvm_thread *thread, const char *name)
{
	struct kjvm_class *class = kjvm_find_boot_class(thread, kjvm_name_of(name));

	return IS_ERR_OR_NULL(class) ? PTR_ERR_OR_ZERO(class) : kjvm_initialize(thread, class);
}

/* From Java 21 on, reflection refuses to work on fields until this class is initialised. */
static int enable_method_handles(struct kjvm_thread *thread, struct kjvm_task *task)
{
	return thread->vm->java < 21 ? 0 : kjvm_initialize_known(thread, KJVM_MethodHandleNatives);
}

static int prepare_modules(struct kjvm_thread *thread, struct kjvm_task *task)
{
	return run_addition(thread, "jdk/internal/module/KernelModules");
}

static int boot_modules(struct kjvm_thread *thread, struct kjvm_task *task)
{
	int status = call_static(thread, KJVM_System, "initPhase2", "(ZZ)I");

	/* Set initPhase2()'s first argument, which makes it report a failure on stderr. */
	if (status == -KJVM_PENDING && !kjvm_in_task(thread))
		thread->fp[0].i = true;
	return status;
}

static int end_vm(struct kjvm_thread *thread, int status)
{
	kjvm_sandbox_exit(thread->vm->sandbox, status);
	return -EINTR;
}

static int set_up_loaders(struct kjvm_thread *thread, struct kjvm_task *task)
{
	if (task->result.i)
		return end_vm(thread, 1);
	return call_static(thread, KJVM_System, "initPhase3", "()V");
}

/*
 * A resident script opens every entry of its class path now, because the JDK forgets an entry for
 * good if memory runs out while it opens it. Other VMs do not pay for jars that they never use.
 */
static int open_class_path(struct kjvm_thread *thread, struct kjvm_task *task)
{
	if (!kjvm_is_unattended(thread->vm->sandbox))
		return 0;
	return run_addition(thread, "jdk/internal/loader/WholeClassPath");
}

/* The JDK's own launcher code prints any error, and then exits. */
static int load_main_class(struct kjvm_thread *thread, struct kjvm_task *task)
{
	struct kjvm_method *method;
	union kjvm_slot *args;
	jref name;

	method = kjvm_known_method(thread, KJVM_LauncherHelper, "checkAndLoadMain",
				   "(ZILjava/lang/String;)Ljava/lang/Class;");
	if (IS_ERR(method))
		return PTR_ERR(method);
	name = kjvm_new_string(thread, kjvm_name_of(thread->vm->sandbox->launch.main_class));
	if (!name)
		return -KJVM_THROWN;
	args = kjvm_push_call(thread, method);
	args[0].i = true;
	args[1].i = LAUNCH_MODE_CLASS;
	args[2].ref = name;
	return -KJVM_PENDING;
}

static int discard_boot_code(struct kjvm_thread *thread, struct kjvm_task *task)
{
	task->refs[MAIN_CLASS] = task->result.ref;
	return kjvm_discard_boot_code(thread);
}

/*
 * From Java 25 on, main() may be an instance method, and may take no arguments. The launcher code
 * has chosen one, and describes it in two static fields. Returns @otherwise if there is no @field.
 */
static bool launcher_says(struct kjvm_thread *thread, const char *field, bool otherwise)
{
	const struct kjvm_class *launcher = thread->vm->known[KJVM_LauncherHelper];
	const struct kjvm_field *found;

	found = kjvm_declared_field(launcher, kjvm_name_of(field), KJVM_NAME("Z"));
	return found ? *(u8 *)(launcher->statics + found->offset) : otherwise;
}

/* Initialises the main class, and makes an instance of it if main() needs one. */
static int prepare_main(struct kjvm_thread *thread, struct kjvm_task *task)
{
	struct kjvm_class *class = kjvm_mirrored(thread, task->refs[MAIN_CLASS]);
	struct kjvm_method *constructor;
	int status;

	thread->vm->roots[KJVM_ROOT_SYSTEM_GROUP] = task->refs[SYSTEM_GROUP];
	kjvm_reach_phase(thread->vm->sandbox, KJVM_PHASE_MAIN);
	if (launcher_says(thread, "isStaticMain", true))
		return kjvm_initialize(thread, class);

	status = kjvm_prepare_instantiation(thread, class);
	if (status)
		return status;
	constructor = kjvm_declared_method(class, KJVM_NAME("<init>"), KJVM_NAME("()V"));
	if (!constructor)
		return kjvm_throw(thread, KJVM_NoSuchMethodError, "<init>");
	task->refs[MAIN_OBJECT] = kjvm_new_instance(thread, class);
	if (!task->refs[MAIN_OBJECT])
		return -KJVM_THROWN;
	kjvm_push_call(thread, constructor)[0].ref = task->refs[MAIN_OBJECT];
	return -KJVM_PENDING;
}

static int run_main(struct kjvm_thread *thread, struct kjvm_task *task)
{
	struct kjvm_class *class = kjvm_mirrored(thread, task->refs[MAIN_CLASS]);
	bool takes_arguments = !launcher_says(thread, "noArgMain", false);
	bool is_static = !task->refs[MAIN_OBJECT];
	struct kjvm_method *method;
	union kjvm_slot *args;
	int status;

	method = kjvm_lookup_method(thread, NULL, class, KJVM_NAME("main"),
				    takes_arguments ? KJVM_NAME("([Ljava/lang/String;)V") :
						      KJVM_NAME("()V"));
	if (IS_ERR(method))
		return PTR_ERR(method);
	if (kjvm_method_is_static(method) != is_static)
		return kjvm_throw(thread, KJVM_NoSuchMethodError, "main");
	status = kjvm_return_string_list(thread, &thread->vm->sandbox->launch.arguments);
	if (status)
		return status;

	args = kjvm_push_call(thread, is_static ? method : kjvm_select_method(class, method));
	if (!is_static)
		args++->ref = task->refs[MAIN_OBJECT];
	if (takes_arguments)
		*args = thread->result;
	task->refs[MAIN_OBJECT] = KJVM_NULL;
	return -KJVM_PENDING;
}

static int await_others(struct kjvm_thread *thread, struct kjvm_task *task)
{
	struct kjvm_vm *vm = thread->vm;

	/*
	 * Report READY only if something keeps the VM alive. Otherwise it is about to end, and
	 * whoever waits for it to start should get its exit status instead.
	 */
	if (task->refs[UNCAUGHT])
		kjvm_reach_phase(vm->sandbox, KJVM_PHASE_FAILED);
	else if (READ_ONCE(vm->threads->nr_keepers) > 1)
		kjvm_reach_phase(vm->sandbox, KJVM_PHASE_READY);
	return kjvm_await_other_threads(thread);
}

/* The main Thread is dead by now, and starting the shutdown hooks needs a live one. */
static int become_last_thread(struct kjvm_thread *thread, struct kjvm_task *task)
{
	return kjvm_construct(thread, KJVM_Thread, kjvm_handle(thread, KJVM_NULL),
			      &task->refs[MAIN_GROUP], "DestroyJavaVM");
}

static int run_shutdown_hooks(struct kjvm_thread *thread, struct kjvm_task *task)
{
	return call_static(thread, KJVM_Shutdown, "shutdown", "()V");
}

static int finish(struct kjvm_thread *thread, struct kjvm_task *task)
{
	kjvm_heap_report_exit(&thread->mutator);
	return end_vm(thread, !!task->refs[UNCAUGHT]);
}

static step_fn * const boot_steps[] = {
	define_first_classes,
	initialize_first_classes,
	make_system_group,
	make_main_group,
	make_main_thread,
	mark_running,
	describe_platform,
	initialize_core_classes,
	reserve_errors,
	set_up_system,
	enable_method_handles,
	prepare_modules,
	boot_modules,
	set_up_loaders,
	open_class_path,
	load_main_class,
	discard_boot_code,
	prepare_main,
	run_main,
	kjvm_end_thread,
	await_others,
	become_last_thread,
	mark_running,
	run_shutdown_hooks,
	finish,
};

static u32 step_number(step_fn *step)
{
	u32 i = 0;

	while (boot_steps[i] != step)
		i++;
	return i;
}

static int run_steps(struct kjvm_thread *thread, struct kjvm_task *task)
{
	for (;; task->step++) {
		step_fn *step = boot_steps[task->step];
		int status = step(thread, task);

		if (status == -KJVM_PENDING && !kjvm_in_task(thread) && step != kjvm_end_thread)
			task->step++;
		if (status)
			return status;
	}
}

static void log_string(struct kjvm_thread *thread, const char *before, jref string)
{
	char *text = thread->thrown.message.text;

	if (!string)
		return;
	kjvm_encode_string(thread, string, text, KJVM_ERROR_SIZE);
	kjvm_log(thread->vm->sandbox, KJVM_STREAM_STDERR, "%s%s", before, text);
}

/* Prints the stack trace from C, because the library may not have booted far enough to do it. */
static void report_boot_failure(struct kjvm_thread *thread, jref exception)
{
	struct kjvm_sandbox *sandbox = thread->vm->sandbox;
	const char *heading = "Error occurred during initialization of VM\n";
	struct kjvm_trace_entry frame;

	for (u32 causes = 0; exception && causes < 8; causes++) {
		jref backtrace = kjvm_get_ref(thread, exception, Throwable_backtrace);
		jref cause = kjvm_get_ref(thread, exception, Throwable_cause);

		kjvm_throw(thread, KJVM_Throwable, "%s", heading);
		kjvm_say_name(thread, kjvm_class(thread, exception)->name);
		kjvm_log(sandbox, KJVM_STREAM_STDERR, "%s", thread->thrown.message.text);
		log_string(thread, ": ", kjvm_get_ref(thread, exception, Throwable_detailMessage));
		for (u32 i = 0; kjvm_backtrace_entry(thread, backtrace, i, &frame); i++) {
			const struct kjvm_method *method = frame.method;

			kjvm_throw(thread, KJVM_Throwable, "\n\tat ");
			kjvm_say_name(thread, method->class->name);
			kjvm_log(sandbox, KJVM_STREAM_STDERR, "%s.%.*s(line %d)",
				 thread->thrown.message.text, KJVM_NAME_ARG(method->info->name),
				 kjvm_method_line(method->class->file, method->info, frame.bci));
		}
		kjvm_log(sandbox, KJVM_STREAM_STDERR, "\n");
		exception = cause == exception ? KJVM_NULL : cause;
		heading = "Caused by: ";
	}
}

static int handle_failure(struct kjvm_thread *thread, struct kjvm_task *task)
{
	u32 ending = step_number(kjvm_end_thread);

	if (task->step < step_number(prepare_main)) {
		report_boot_failure(thread, kjvm_caught(thread));
		return end_vm(thread, 1);
	}
	if (task->step <= ending) {
		task->step = ending;
		return kjvm_keep_uncaught(thread, task);
	}
	task->step = step_number(finish);
	return 0;
}

const struct kjvm_task_type kjvm_main_task = { run_steps, handle_failure };
