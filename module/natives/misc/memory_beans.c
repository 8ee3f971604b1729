// SPDX-License-Identifier: GPL-2.0
/*
 * JMX's beans for the heap, its pools and its collectors, from the counters that
 * jstat reads. A bean is known by its name, so any number of them can be made.
 */
#include "natives/natives.h"

#define MANAGEMENT	"Ljava/lang/management/"
#define POOL		MANAGEMENT "MemoryPoolMXBean;"
#define MANAGER		MANAGEMENT "MemoryManagerMXBean;"
#define USAGE		MANAGEMENT "MemoryUsage;"

#define UNDEFINED	(-1LL)

#define YOUNG_POOLS	(BIT(KJVM_BEAN_EDEN) | BIT(KJVM_BEAN_SURVIVOR))
#define POOLS		(YOUNG_POOLS | BIT(KJVM_BEAN_OLD))
#define COLLECTORS	(BIT(KJVM_BEAN_YOUNG_COLLECTOR) | BIT(KJVM_BEAN_FULL_COLLECTOR))

/* A pool's collectors, or a collector's pools. */
static const u32 related[KJVM_NR_BEANS] = {
	[KJVM_BEAN_EDEN] = COLLECTORS,
	[KJVM_BEAN_SURVIVOR] = COLLECTORS,
	[KJVM_BEAN_OLD] = BIT(KJVM_BEAN_FULL_COLLECTOR),
	[KJVM_BEAN_YOUNG_COLLECTOR] = YOUNG_POOLS,
	[KJVM_BEAN_FULL_COLLECTOR] = POOLS,
};

static const char *name_of(const struct kjvm_thread *thread, enum kjvm_heap_bean bean)
{
	return kjvm_heap_bean_name(&thread->vm->heap, bean);
}

static enum kjvm_heap_bean bean_named(struct kjvm_thread *thread, jref string)
{
	enum kjvm_heap_bean bean = 0;
	char name[32] = "";

	if (string)
		kjvm_encode_string(thread, string, name, sizeof(name));
	while (bean < KJVM_NR_BEANS - 1 && strcmp(name_of(thread, bean), name))
		bean++;
	return bean;
}

static enum kjvm_heap_bean this_pool(struct kjvm_thread *thread, const union kjvm_slot *args)
{
	return bean_named(thread, kjvm_get_ref(thread, args[0].ref, MemoryPoolImpl_name));
}

static enum kjvm_heap_bean this_collector(struct kjvm_thread *thread, const union kjvm_slot *args)
{
	return bean_named(thread, kjvm_get_ref(thread, args[0].ref, MemoryManagerImpl_name));
}

static int call_factory(struct kjvm_thread *thread, struct kjvm_task *task,
			enum kjvm_heap_bean bean)
{
	bool is_pool = BIT(bean) & POOLS;
	struct kjvm_method *factory;
	union kjvm_slot *args;
	jref name;

	if (is_pool)
		factory = kjvm_known_method(thread, KJVM_ManagementFactoryHelper,
					    "createMemoryPool", "(Ljava/lang/String;ZJJ)" POOL);
	else
		factory = kjvm_known_method(thread, KJVM_ManagementFactoryHelper,
					    "createGarbageCollector",
					    "(Ljava/lang/String;Ljava/lang/String;)"
					    MANAGEMENT "GarbageCollectorMXBean;");
	if (IS_ERR(factory))
		return PTR_ERR(factory);
	name = kjvm_new_string(thread, kjvm_name_of(name_of(thread, bean)));
	if (!name)
		return -KJVM_THROWN;

	task->number &= ~BIT(bean);
	task->step = true;
	args = kjvm_push_call(thread, factory);
	args[0].ref = name;
	args[1].bits = is_pool;		/* in the heap; or a null type */
	if (is_pool) {
		args[2].j = UNDEFINED;	/* no thresholds */
		args[4].j = UNDEFINED;
	}
	return -KJVM_PENDING;
}

/* Its number has the beans that are yet to be made; its step, whether one has just been. */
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
	return return_beans(thread, KJVM_MemoryManagerMXBean, COLLECTORS);
}

static int pools_of_manager(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return return_beans(thread, KJVM_MemoryPoolMXBean,
			    related[this_collector(thread, args)] & POOLS);
}

static int managers_of_pool(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return return_beans(thread, KJVM_MemoryManagerMXBean,
			    related[this_pool(thread, args)] & COLLECTORS);
}

static u64 counter(const struct kjvm_thread *thread, enum kjvm_stat stat)
{
	return kjvm_stat_get(&thread->vm->sandbox->stats, stat);
}

/* The counters are read one by one, but MemoryUsage promises that they are in order. */
static int return_usage(struct kjvm_thread *thread, s64 used, s64 committed, s64 most)
{
	struct kjvm_class *class = kjvm_known_class(thread, KJVM_MemoryUsage);
	int err = IS_ERR(class) ? PTR_ERR(class) : kjvm_initialize(thread, class);
	jref usage;

	if (err)
		return err;
	usage = kjvm_new_instance(thread, class);
	if (!usage)
		return -KJVM_THROWN;
	committed = max(committed, used);
	kjvm_set(thread, s64, usage, MemoryUsage_init, UNDEFINED);
	kjvm_set(thread, s64, usage, MemoryUsage_used, used);
	kjvm_set(thread, s64, usage, MemoryUsage_committed, committed);
	kjvm_set(thread, s64, usage, MemoryUsage_max, most ? max(most, committed) : UNDEFINED);
	return kjvm_return_ref(thread, usage);
}

/* (boolean heap) */
static int total_usage(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_heap *heap = &thread->vm->heap;

	if (args[1].i)
		return return_usage(thread, kjvm_heap_used(heap), kjvm_heap_capacity(heap),
				    kjvm_heap_max(heap));
	kjvm_sandbox_update_stats(thread->vm->sandbox);
	return return_usage(thread, counter(thread, KJVM_STAT_METASPACE_USED),
			    counter(thread, KJVM_STAT_METASPACE_CAPACITY),
			    thread->vm->options->max_metaspace_size);
}

static int pool_usage(struct kjvm_thread *thread, union kjvm_slot *args)
{
	kjvm_sandbox_update_stats(thread->vm->sandbox);
	switch (this_pool(thread, args)) {
	case KJVM_BEAN_EDEN:
		return return_usage(thread, counter(thread, KJVM_STAT_EDEN_USED),
				    counter(thread, KJVM_STAT_EDEN_CAPACITY),
				    counter(thread, KJVM_STAT_EDEN_MAX));
	case KJVM_BEAN_SURVIVOR:
		return return_usage(thread, counter(thread, KJVM_STAT_S0_USED) +
					    counter(thread, KJVM_STAT_S1_USED),
				    counter(thread, KJVM_STAT_S0_CAPACITY),
				    counter(thread, KJVM_STAT_S0_MAX));
	default:
		return return_usage(thread, counter(thread, KJVM_STAT_OLD_USED),
				    counter(thread, KJVM_STAT_OLD_CAPACITY),
				    counter(thread, KJVM_STAT_OLD_MAX));
	}
}

static int collection_count(struct kjvm_thread *thread, union kjvm_slot *args)
{
	bool young = this_collector(thread, args) == KJVM_BEAN_YOUNG_COLLECTOR;

	return kjvm_return_long(thread, counter(thread, young ? KJVM_STAT_YOUNG_GC_COUNT :
								KJVM_STAT_FULL_GC_COUNT));
}

static int collection_time(struct kjvm_thread *thread, union kjvm_slot *args)
{
	bool young = this_collector(thread, args) == KJVM_BEAN_YOUNG_COLLECTOR;
	u64 time = counter(thread, young ? KJVM_STAT_YOUNG_GC_TIME : KJVM_STAT_FULL_GC_TIME);

	return kjvm_return_long(thread, time / NSEC_PER_MSEC);
}

static const struct kjvm_native memory_methods[] = {
	{ "getMemoryManagers0", "()[" MANAGER, all_managers },
	{ "getMemoryPools0", "()[" POOL, all_pools },
	{ "getMemoryUsage0", "(Z)" USAGE, total_usage },
};

KJVM_NATIVES(MemoryImpl, "sun/management/MemoryImpl", memory_methods);

/* A null collection usage is the API's way to say that it is not kept. */
static const struct kjvm_native pool_methods[] = {
	{ "getCollectionUsage0", "()" USAGE, kjvm_native_zero },
	{ "getMemoryManagers0", "()[" MANAGER, managers_of_pool },
	{ "getUsage0", "()" USAGE, pool_usage },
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
