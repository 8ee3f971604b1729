// SPDX-License-Identifier: GPL-2.0
/* com.sun.management: the natives of kjvm's own classes in userspace/java/jdk.management/. */
#include <linux/cpumask.h>
#include <linux/mm.h>

#include "natives/io/files.h"
#include "natives/management/memory.h"
#include "natives/string_array.h"
#include "options/flags.h"

#define PACKAGE "com/sun/management/internal/"

static int committed_memory(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, atomic64_read(&thread->vm->account->total));
}

static int cpu_time(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, kjvm_sandbox_cpu_ns(thread->vm->sandbox));
}

static int available_memory(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, (u64)si_mem_available() * PAGE_SIZE);
}

static int total_memory(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, (u64)totalram_pages() * PAGE_SIZE);
}

static int open_files(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, kjvm_fd_count(thread->vm));
}

static int most_files(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, kjvm_fd_limit());
}

static int online_cpus(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, num_online_cpus());
}

static const struct kjvm_native system_methods[] = {
	{ "getCommittedVirtualMemorySize", "()J", committed_memory },
	{ "getFreeMemorySize", "()J", available_memory },
	{ "getMaxFileDescriptorCount", "()J", most_files },
	{ "getOpenFileDescriptorCount", "()J", open_files },
	{ "getProcessCpuTime", "()J", cpu_time },
	{ "getTotalMemorySize", "()J", total_memory },
	{ "onlineCpus", "()I", online_cpus },
};

KJVM_NATIVES(OperatingSystemImpl, PACKAGE "OperatingSystemImpl", system_methods);

/* Returns the name of a VMOption.Origin. */
static const char *origin_of(const struct kjvm_options *options, enum kjvm_flag flag)
{
	if (options->given[flag])
		return "VM_CREATION";
	return kjvm_flag_get(options, flag) == kjvm_flags[flag].initial ? "DEFAULT" : "ERGONOMIC";
}

static int list_flags(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const jref *array = kjvm_string_array(thread, 3 * KJVM_NR_FLAGS);
	const struct kjvm_options *options = thread->vm->options;
	int err = PTR_ERR_OR_ZERO(array);
	u32 index = 0;

	for (enum kjvm_flag flag = 0; flag < KJVM_NR_FLAGS && !err; flag++) {
		struct kjvm_amount digits;
		const char * const texts[] = {
			kjvm_flags[flag].name, kjvm_flag_text(options, flag, &digits),
			origin_of(options, flag),
		};

		for (u32 i = 0; i < ARRAY_SIZE(texts) && !err; i++)
			err = kjvm_string_array_set(thread, array, index++, kjvm_name_of(texts[i]));
	}
	return err ?: kjvm_return_ref(thread, *array);
}

static const struct kjvm_native diagnostic_methods[] = {
	{ "flags", "()[Ljava/lang/String;", list_flags },
};

KJVM_NATIVES(HotSpotDiagnostic, PACKAGE "HotSpotDiagnostic", diagnostic_methods);

/* The ID and two times, and then four figures for each pool, before and after. */
#define RECORD_LENGTH (3 + 2 * KJVM_NR_POOLS * 4)

static s64 *write_usages(s64 *numbers, const struct kjvm_pool_usage *usages)
{
	for (int pool = 0; pool < KJVM_NR_POOLS; pool++) {
		struct kjvm_pool_usage usage = kjvm_usage_for_java(usages[pool]);

		*numbers++ = usage.init;
		*numbers++ = usage.used;
		*numbers++ = usage.committed;
		*numbers++ = usage.max;
	}
	return numbers;
}

/* (boolean young, long id, long[] numbers) */
static int read_record(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_collection record;
	s64 *numbers;

	if (!args[3].ref || kjvm_length(thread, args[3].ref) < RECORD_LENGTH)
		return kjvm_throw_bare(thread, KJVM_IllegalArgumentException);
	if (!kjvm_collection_read(&thread->vm->heap, args[0].i, args[1].j, &record))
		return kjvm_return_ref(thread, KJVM_NULL);
	numbers = kjvm_elements(thread, args[3].ref);
	*numbers++ = record.id;
	*numbers++ = record.start_ns / NSEC_PER_MSEC;
	*numbers++ = record.end_ns / NSEC_PER_MSEC;
	write_usages(write_usages(numbers, record.before), record.after);
	return kjvm_return_new(thread, kjvm_new_string(thread, kjvm_name_of(record.cause)));
}

/* (boolean young, long id) */
static int await_record(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_collection_await(&thread->mutator, args[0].i, args[1].j);
}

static const struct kjvm_native collector_methods[] = {
	{ "awaitRecord", "(ZJ)V", await_record },
	{ "readRecord", "(ZJ[J)Ljava/lang/String;", read_record },
};

KJVM_NATIVES(KernelCollector, KJVM_COLLECTOR_BEAN, collector_methods);
