// SPDX-License-Identifier: GPL-2.0
/*
 * JMX's beans for the memory, its pools and its collectors. A bean is known by
 * its name, so any number of them can be made.
 */
#include "natives/management/memory.h"

#define MANAGEMENT	"Ljava/lang/management/"
#define POOL		MANAGEMENT "MemoryPoolMXBean;"
#define MANAGER		MANAGEMENT "MemoryManagerMXBean;"
#define COLLECTOR	MANAGEMENT "GarbageCollectorMXBean;"

#define UNDEFINED	(-1LL)

/* The pools, by enum kjvm_pool_id, and then their managers. */
enum { YOUNG_COLLECTOR = KJVM_NR_POOLS, OLD_COLLECTOR, METASPACE_MANAGER, NR_BEANS };

#define POOLS		(BIT(KJVM_NR_POOLS) - 1)
#define MANAGERS	(BIT(NR_BEANS) - 1 - POOLS)
#define HEAP_POOLS	(KJVM_YOUNG_POOLS | BIT(KJVM_POOL_OLD))

static const char *name_of(const struct kjvm_thread *thread, u32 bean)
{
	static const enum kjvm_heap_bean heap_beans[] = {
		[KJVM_POOL_EDEN]	= KJVM_BEAN_EDEN,
		[KJVM_POOL_SURVIVOR]	= KJVM_BEAN_SURVIVOR,
		[KJVM_POOL_OLD]		= KJVM_BEAN_OLD,
		[YOUNG_COLLECTOR]	= KJVM_BEAN_YOUNG_COLLECTOR,
		[OLD_COLLECTOR]		= KJVM_BEAN_FULL_COLLECTOR,
	};

	if (bean == KJVM_POOL_METASPACE)
		return "Metaspace";
	if (bean == METASPACE_MANAGER)
		return "Metaspace Manager";
	return kjvm_heap_bean_name(&thread->vm->heap, heap_beans[bean]);
}

/* Returns the bean from @bean to @last whose name is @string; @last if none has that name. */
static u32 bean_named(struct kjvm_thread *thread, jref string, u32 bean, u32 last)
{
	char name[32] = "";

	if (string)
		kjvm_encode_string(thread, string, name, sizeof(name));
	while (bean < last && strcmp(name_of(thread, bean), name))
		bean++;
	return bean;
}

enum kjvm_pool_id kjvm_pool_of(struct kjvm_thread *thread, jref bean)
{
	return bean_named(thread, kjvm_get_ref(thread, bean, MemoryPoolImpl_name), 0,
			  KJVM_NR_POOLS - 1);
}

static u32 manager_of(struct kjvm_thread *thread, jref bean)
{
	return bean_named(thread, kjvm_get_ref(thread, bean, MemoryManagerImpl_name),
			  KJVM_NR_POOLS, NR_BEANS - 1);
}

static u32 pools_managed_by(const struct kjvm_thread *thread, u32 manager)
{
	if (manager == METASPACE_MANAGER)
		return BIT(KJVM_POOL_METASPACE);
	if (manager == YOUNG_COLLECTOR && !kjvm_young_collector_is_mixed(&thread->vm->heap))
		return KJVM_YOUNG_POOLS;
	return HEAP_POOLS;
}

/* Returns NULL if the JDK lacks the module jdk.management. */
static struct kjvm_method *extended_collector_factory(struct kjvm_thread *thread)
{
	struct kjvm_class *class = kjvm_find_boot_class(thread, KJVM_NAME(KJVM_COLLECTOR_BEAN));
	int status;

	if (IS_ERR_OR_NULL(class))
		return ERR_CAST(class);
	status = kjvm_initialize(thread, class);
	if (status)
		return ERR_PTR(status);
	return kjvm_declared_method(class, KJVM_NAME("create"),
				    KJVM_NAME("(Ljava/lang/String;Z)" COLLECTOR));
}

static struct kjvm_method *factory_of(struct kjvm_thread *thread, u32 bean)
{
	if (bean < KJVM_NR_POOLS)
		return kjvm_known_method(thread, KJVM_ManagementFactoryHelper, "createMemoryPool",
					 "(Ljava/lang/String;ZJJ)" POOL);
	if (bean == METASPACE_MANAGER)
		return kjvm_known_method(thread, KJVM_ManagementFactoryHelper,
					 "createMemoryManager", "(Ljava/lang/String;)" MANAGER);
	return extended_collector_factory(thread) ?:
	       kjvm_known_method(thread, KJVM_ManagementFactoryHelper, "createGarbageCollector",
				 "(Ljava/lang/String;Ljava/lang/String;)" COLLECTOR);
}

static int call_factory(struct kjvm_thread *thread, struct kjvm_task *task, u32 bean)
{
	struct kjvm_method *factory = factory_of(thread, bean);
	bool in_heap = BIT(bean) & HEAP_POOLS;
	union kjvm_slot *args;
	jref name;

	if (IS_ERR(factory))
		return PTR_ERR(factory);
	name = kjvm_new_string(thread, kjvm_name_of(name_of(thread, bean)));
	if (!name)
		return -KJVM_THROWN;

	task->number &= ~BIT(bean);
	task->step = true;
	args = kjvm_push_call(thread, factory);
	args[0].ref = name;
	if (bean < KJVM_NR_POOLS) {
		args[1].bits = in_heap;
		/* Eden and the survivors fill up all the time, so they have no usage threshold. */
		args[2].j = BIT(bean) & KJVM_YOUNG_POOLS ? UNDEFINED : 0;
		args[4].j = in_heap ? 0 : UNDEFINED;
	} else if (bean != METASPACE_MANAGER) {
		/* kjvm's factory takes a boolean here, and the JDK's a null. */
		args[1].bits = bean == YOUNG_COLLECTOR &&
			       kjvm_name_is(factory->class->name, KJVM_COLLECTOR_BEAN);
	}
	return -KJVM_PENDING;
}

/* The task's @number has a bit for each bean still to make. @step is set if one was just made. */
static int fill_beans(struct kjvm_thread *thread, struct kjvm_task *task)
{
	u32 made = kjvm_length(thread, task->refs[0]) - hweight32(task->number);

	if (task->step)
		kjvm_set_element(thread, task->refs[0], made - 1, task->result.ref);
	task->step = false;
	if (task->number)
		return call_factory(thread, task, __ffs(task->number));
	return kjvm_task_return(thread, (union kjvm_slot){ .ref = task->refs[0] });
}

static const struct kjvm_task_type fill_beans_task = { .run = fill_beans };

static int return_beans(struct kjvm_thread *thread, enum kjvm_known_class type, u32 set)
{
	struct kjvm_class *class = kjvm_known_class(thread, type);
	struct kjvm_task *task;
	jref array;

	if (!IS_ERR(class))
		class = kjvm_array_class(thread, class);
	if (IS_ERR(class))
		return PTR_ERR(class);
	array = kjvm_new_array(thread, class, hweight32(set));
	if (!array)
		return -KJVM_THROWN;
	task = kjvm_push_task(thread, &fill_beans_task);
	task->refs[0] = array;
	task->number = set;
	return -KJVM_PENDING;
}

static int all_pools(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return return_beans(thread, KJVM_MemoryPoolMXBean, POOLS);
}

static int all_managers(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return return_beans(thread, KJVM_MemoryManagerMXBean, MANAGERS);
}

static int pools_of_manager(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return return_beans(thread, KJVM_MemoryPoolMXBean,
			    pools_managed_by(thread, manager_of(thread, args[0].ref)));
}

static int managers_of_pool(struct kjvm_thread *thread, union kjvm_slot *args)
{
	u32 pool = kjvm_pool_of(thread, args[0].ref), set = 0;

	for (u32 manager = KJVM_NR_POOLS; manager < NR_BEANS; manager++)
		if (pools_managed_by(thread, manager) & BIT(pool))
			set |= BIT(manager);
	return return_beans(thread, KJVM_MemoryManagerMXBean, set);
}

/* The figures are not read at one instant, so enforce MemoryUsage's used <= committed <= max. */
struct kjvm_pool_usage kjvm_usage_for_java(struct kjvm_pool_usage usage)
{
	usage.committed = max(usage.committed, usage.used);
	usage.max = usage.max ? max(usage.max, usage.committed) : UNDEFINED;
	return usage;
}

jref kjvm_new_memory_usage(struct kjvm_thread *thread, struct kjvm_pool_usage usage)
{
	jref object = kjvm_new_known(thread, KJVM_MemoryUsage);

	if (!object)
		return KJVM_NULL;
	usage = kjvm_usage_for_java(usage);
	kjvm_set(thread, s64, object, MemoryUsage_init, usage.init);
	kjvm_set(thread, s64, object, MemoryUsage_used, usage.used);
	kjvm_set(thread, s64, object, MemoryUsage_committed, usage.committed);
	kjvm_set(thread, s64, object, MemoryUsage_max, usage.max);
	return object;
}

static int return_usage(struct kjvm_thread *thread, struct kjvm_pool_usage usage)
{
	return kjvm_initialize_known(thread, KJVM_MemoryUsage) ?:
	       kjvm_return_new(thread, kjvm_new_memory_usage(thread, usage));
}

/* (boolean heap) */
static int total_usage(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_heap *heap = &thread->vm->heap;
	struct kjvm_pool_usage usage = {
		0, kjvm_heap_used(heap), kjvm_heap_capacity(heap), kjvm_heap_max(heap)
	};

	if (!args[1].i)
		return return_usage(thread,
				    kjvm_pool_usage(heap, KJVM_POOL_METASPACE, KJVM_POOL_NOW));
	for (int pool = 0; pool <= KJVM_POOL_OLD; pool++)
		usage.init += kjvm_pool_usage(heap, pool, KJVM_POOL_NOW).init;
	return return_usage(thread, usage);
}

static int usage_at(struct kjvm_thread *thread, jref bean, enum kjvm_pool_moment moment)
{
	enum kjvm_pool_id pool = kjvm_pool_of(thread, bean);

	if (pool == KJVM_POOL_METASPACE && moment == KJVM_POOL_COLLECTED)
		return kjvm_return_ref(thread, KJVM_NULL);
	return return_usage(thread, kjvm_pool_usage(&thread->vm->heap, pool, moment));
}

static int current_usage(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return usage_at(thread, args[0].ref, KJVM_POOL_NOW);
}

static int peak_usage(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return usage_at(thread, args[0].ref, KJVM_POOL_PEAK);
}

static int collection_usage(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return usage_at(thread, args[0].ref, KJVM_POOL_COLLECTED);
}

static int reset_peak(struct kjvm_thread *thread, union kjvm_slot *args)
{
	kjvm_pool_reset_peak(&thread->vm->heap, kjvm_pool_of(thread, args[0].ref));
	return 0;
}

static int collection_count(struct kjvm_thread *thread, union kjvm_slot *args)
{
	bool young = manager_of(thread, args[0].ref) == YOUNG_COLLECTOR;

	return kjvm_return_long(thread, kjvm_collector_count(&thread->vm->heap, young));
}

static int collection_time(struct kjvm_thread *thread, union kjvm_slot *args)
{
	bool young = manager_of(thread, args[0].ref) == YOUNG_COLLECTOR;

	return kjvm_return_long(thread,
				kjvm_collector_time(&thread->vm->heap, young) / NSEC_PER_MSEC);
}

/* Changes the option in a pause, so that a collection never logs only half of its line. */
static int set_verbose_gc(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int err = kjvm_pause_begin(&thread->mutator);

	if (err)
		return err;
	WRITE_ONCE(thread->vm->sandbox->options.print_gc, args[1].i);
	kjvm_pause_end(&thread->mutator);
	return 0;
}

static const struct kjvm_native memory_methods[] = {
	{ "getMemoryManagers0", "()[" MANAGER, all_managers },
	{ "getMemoryPools0", "()[" POOL, all_pools },
	{ "getMemoryUsage0", "(Z)" KJVM_MEMORY_USAGE, total_usage },
	{ "setVerboseGC", "(Z)V", set_verbose_gc },
};

KJVM_NATIVES(MemoryImpl, "sun/management/MemoryImpl", memory_methods);

static const struct kjvm_native pool_methods[] = {
	{ "getCollectionUsage0", "()" KJVM_MEMORY_USAGE, collection_usage },
	{ "getMemoryManagers0", "()[" MANAGER, managers_of_pool },
	{ "getPeakUsage0", "()" KJVM_MEMORY_USAGE, peak_usage },
	{ "getUsage0", "()" KJVM_MEMORY_USAGE, current_usage },
	{ "resetPeakUsage0", "()V", reset_peak },
};

KJVM_NATIVES(MemoryPoolImpl, "sun/management/MemoryPoolImpl", pool_methods);

static const struct kjvm_native manager_methods[] = {
	{ "getMemoryPools0", "()[" POOL, pools_of_manager },
};

KJVM_NATIVES(MemoryManagerImpl, "sun/management/MemoryManagerImpl", manager_methods);

static const struct kjvm_native collector_methods[] = {
	{ "getCollectionCount", "()J", collection_count },
	{ "getCollectionTime", "()J", collection_time },
};

KJVM_NATIVES(GarbageCollectorImpl, "sun/management/GarbageCollectorImpl", collector_methods);
