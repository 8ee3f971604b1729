// SPDX-License-Identifier: GPL-2.0
/*
 * The thresholds of the memory pools. Listeners run on a thread of their own, which starts
 * when the first threshold is set, and passes on what gc/report/pools.c has noticed.
 */
#include "natives/management/memory.h"
#include "runtime/thread/fields.h"
#include "runtime/thread/threads.h"

static int notify(struct kjvm_thread *thread, struct kjvm_task *task)
{
	struct kjvm_pool_usage usage;
	struct kjvm_method *method;
	union kjvm_slot *args;
	jref object, sensor;
	u32 crossings;
	int number;

	while ((number = kjvm_sensors_next(&thread->vm->heap, &crossings, &usage)) < 0) {
		if (kjvm_pools_await(&thread->mutator))
			return -EINTR;
	}
	/* This is never pending: setting a threshold has initialised Sensor and MemoryUsage. */
	method = kjvm_known_method(thread, KJVM_Sensor, crossings ? "trigger" : "clear",
				   crossings ? "(I" KJVM_MEMORY_USAGE ")V" : "()V");
	if (IS_ERR(method))
		return PTR_ERR(method);
	object = kjvm_new_memory_usage(thread, usage);
	if (!object)
		return -KJVM_THROWN;
	sensor = kjvm_get_element(thread, READ_ONCE(thread->vm->roots[KJVM_ROOT_SENSORS]), number);
	if (!sensor)
		return kjvm_throw_null(thread);

	args = kjvm_push_call(thread, method);
	args[0].ref = sensor;
	if (crossings) {
		args[1].i = crossings;
		args[2].ref = object;
	}
	return -KJVM_PENDING;
}

/* Swallows exceptions, so that a failing listener or a full heap loses only one notification. */
static int go_on(struct kjvm_thread *thread, struct kjvm_task *task)
{
	return 0;
}

static const struct kjvm_task_type notifier_life = { notify, go_on };

enum { NOTIFIER, SENSORS };

static int construct_notifier(struct kjvm_thread *thread, struct kjvm_task *task)
{
	struct kjvm_method *method;
	union kjvm_slot *args;
	jref name, group;

	method = kjvm_known_method(thread, KJVM_Thread, "<init>",
				   "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V");
	if (IS_ERR(method))
		return PTR_ERR(method);
	task->refs[SENSORS] = kjvm_new_known_array(thread, KJVM_Sensor, KJVM_NR_SENSORS);
	if (task->refs[SENSORS])
		task->refs[NOTIFIER] = kjvm_new_known(thread, KJVM_Thread);
	name = task->refs[NOTIFIER] ? kjvm_new_string(thread, KJVM_NAME("Notification Thread")) :
				      KJVM_NULL;
	if (!name)
		return -KJVM_THROWN;

	/* The system's group is the one without a parent. */
	group = kjvm_thread_get(thread, jref, thread->object, Thread_group);
	while (group && kjvm_get_ref(thread, group, ThreadGroup_parent)) {
		group = kjvm_get_ref(thread, group, ThreadGroup_parent);
		if (kjvm_reschedule(thread))
			return -EINTR;
	}
	task->step = 1;
	args = kjvm_push_call(thread, method);
	args[0].ref = task->refs[NOTIFIER];
	args[1].ref = group;
	args[2].ref = name;
	return -KJVM_PENDING;
}

/* Two threads may get here at once. Only the one that installs its array starts its notifier. */
static int start_notifier(struct kjvm_thread *thread, struct kjvm_task *task)
{
	if (!task->step)
		return construct_notifier(thread, task);
	if (cmpxchg(&thread->vm->roots[KJVM_ROOT_SENSORS], KJVM_NULL, task->refs[SENSORS]))
		return 0;
	kjvm_thread_set(thread, u8, task->refs[NOTIFIER], Thread_daemon, true);
	return kjvm_start_thread_with(thread, task->refs[NOTIFIER], &notifier_life);
}

static const struct kjvm_task_type start_notifier_task = { .run = start_notifier };

/* (Sensor sensor) */
static int set_sensor(struct kjvm_thread *thread, union kjvm_slot *args, bool after_collection)
{
	jref sensors = READ_ONCE(thread->vm->roots[KJVM_ROOT_SENSORS]);

	if (!sensors) {
		kjvm_push_task(thread, &start_notifier_task);
		return -KJVM_PENDING;
	}
	kjvm_set_element(thread, sensors,
			 KJVM_SENSOR(kjvm_pool_of(thread, args[0].ref), after_collection),
			 args[1].ref);
	return 0;
}

/* (long current, long threshold) */
static int set_threshold(struct kjvm_thread *thread, union kjvm_slot *args, bool after_collection)
{
	enum kjvm_pool_id pool = kjvm_pool_of(thread, args[0].ref);

	kjvm_sensor_set(&thread->vm->heap, KJVM_SENSOR(pool, after_collection), args[3].j);
	return 0;
}

static int set_usage_sensor(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return set_sensor(thread, args, false);
}

static int set_collection_sensor(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return set_sensor(thread, args, true);
}

static int set_usage_threshold(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return set_threshold(thread, args, false);
}

static int set_collection_threshold(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return set_threshold(thread, args, true);
}

static const struct kjvm_native methods[] = {
	{ "setCollectionThreshold0", "(JJ)V", set_collection_threshold },
	{ "setPoolCollectionSensor", "(Lsun/management/Sensor;)V", set_collection_sensor },
	{ "setPoolUsageSensor", "(Lsun/management/Sensor;)V", set_usage_sensor },
	{ "setUsageThreshold0", "(JJ)V", set_usage_threshold },
};

KJVM_NATIVES(MemoryPoolSensors, "sun/management/MemoryPoolImpl", methods);
