// SPDX-License-Identifier: GPL-2.0
/* JMX's beans for the runtime and for class loading, and the counts of its threads. */
#include "natives/string_array.h"

static int get_version(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_new(thread, kjvm_new_string(thread, KJVM_NAME("3.0")));
}

static int get_process_id(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, thread->vm->sandbox->id);
}

static int get_arguments(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_string_list(thread, &thread->vm->options->list);
}

static int get_startup_time(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, thread->vm->sandbox->start_real_ns / NSEC_PER_MSEC);
}

static int get_uptime(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, kjvm_uptime_ns(thread->vm->sandbox) / NSEC_PER_MSEC);
}

static int get_compile_time(struct kjvm_thread *thread, union kjvm_slot *args)
{
	u64 ns = kjvm_stat_get(&thread->vm->sandbox->stats, KJVM_STAT_COMPILE_NS);

	return kjvm_return_long(thread, ns / NSEC_PER_MSEC);
}

static int get_processors(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, thread->vm->sandbox->placement.nr_cpus);
}

static int get_verbose_class(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, thread->vm->options->trace_class_loading);
}

static int get_verbose_gc(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, thread->vm->options->print_gc);
}

static int set_verbose_class(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_options *options = &thread->vm->sandbox->options;

	WRITE_ONCE(options->trace_class_loading, args[0].i);
	WRITE_ONCE(options->trace_class_unloading, args[0].i);
	return 0;
}

static int times_waits(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, READ_ONCE(thread->vm->times_waits));
}

static int always(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, true);
}

/*
 * One feature is left out. Allocation buffers belong to CPUs, so it is not known how many bytes
 * each thread has allocated.
 */
static int declare_support(struct kjvm_thread *thread, union kjvm_slot *args)
{
	static const char *const supported[] = {
		"compTimeMonitoringSupport", "currentThreadCpuTimeSupport",
		"objectMonitorUsageSupport", "otherThreadCpuTimeSupport",
		"synchronizerUsageSupport", "threadContentionMonitoringSupport",
	};
	const struct kjvm_class *class = kjvm_frame_of(args)->method->class;

	for (u32 i = 0; i < ARRAY_SIZE(supported); i++) {
		const struct kjvm_field *field =
			kjvm_declared_field(class, kjvm_name_of(supported[i]), KJVM_NAME("Z"));

		if (field && kjvm_field_is_static(field))
			class->statics[field->offset] = true;
	}
	return 0;
}

/* X(method, result, counter). An int is the low half of a slot, so all can return a long. */
#define COUNTERS(X) \
	X(getDaemonThreadCount, "I", THREADS_DAEMON) \
	X(getLiveThreadCount, "I", THREADS_LIVE) \
	X(getPeakThreadCount, "I", THREADS_PEAK) \
	X(getTotalClassCount, "J", CLASSES_LOADED) \
	X(getTotalThreadCount, "J", THREADS_STARTED) \
	X(getUnloadedClassCount, "J", CLASSES_UNLOADED)

#define DEFINE_COUNTER(method, result, counter) \
static int method(struct kjvm_thread *thread, union kjvm_slot *args) \
{ \
	return kjvm_return_long(thread, \
				kjvm_stat_get(&thread->vm->sandbox->stats, KJVM_STAT_##counter)); \
}

COUNTERS(DEFINE_COUNTER)

#define COUNTER_ROW(method, result, counter) { #method, "()" result, method },

static const struct kjvm_native methods[] = {
	{ "getAvailableProcessors", "()I", get_processors },
	{ "getProcessId", "()I", get_process_id },
	{ "getStartupTime", "()J", get_startup_time },
	{ "getTotalCompileTime", "()J", get_compile_time },
	{ "getUptime0", "()J", get_uptime },
	{ "getVerboseClass", "()Z", get_verbose_class },
	{ "getVerboseGC", "()Z", get_verbose_gc },
	{ "getVersion0", "()Ljava/lang/String;", get_version },
	{ "getVmArguments0", "()[Ljava/lang/String;", get_arguments },
	{ "initOptionalSupportFields", "()V", declare_support },
	{ "isThreadAllocatedMemoryEnabled", "()Z", kjvm_native_zero },
	{ "isThreadContentionMonitoringEnabled", "()Z", times_waits },
	{ "isThreadCpuTimeEnabled", "()Z", always },
	COUNTERS(COUNTER_ROW)
};

KJVM_NATIVES(VMManagementImpl, "sun/management/VMManagementImpl", methods);

static const struct kjvm_native class_loading_methods[] = {
	{ "setVerboseClass", "(Z)V", set_verbose_class },
};

KJVM_NATIVES(ClassLoadingImpl, "sun/management/ClassLoadingImpl", class_loading_methods);
