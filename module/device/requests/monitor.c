// SPDX-License-Identifier: GPL-2.0
/*
 * The requests that monitor a running VM. Their memory is charged to the caller, so they work on a
 * VM that is at its limit.
 */
#include <linux/cpumask.h>
#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "device/instance/instance.h"
#include "gc/report/history.h"
#include "runtime/thread/profile.h"
#include "sandbox/memory/quota.h"

#define CALLERS_MEMORY		(GFP_KERNEL_ACCOUNT | __GFP_NOWARN)

/* How often the profiling task checks whether its buffer is half full. */
#define PROFILE_CHECK_MS	20

static int give_names(struct kjvm_call *call, const struct kjvm_heap *heap)
{
	char names[KJVM_NR_BEANS * 32];
	size_t size = 0;

	for (int bean = 0; bean < KJVM_NR_BEANS; bean++)
		size += scnprintf(names + size, 32, "%s", kjvm_heap_bean_name(heap, bean)) + 1;
	return kjvm_give(call, "the names", &call->args.activity.names, names, size);
}

static int give_pauses(struct kjvm_call *call, const struct kjvm_heap *heap)
{
	struct kjvm_gc_pause *pauses = kvzalloc(KJVM_HISTORY_LENGTH * sizeof(*pauses),
						CALLERS_MEMORY);
	int err;

	if (!pauses)
		return -ENOMEM;
	call->args.activity.pause_size = sizeof(*pauses);
	err = kjvm_give(call, "the pauses", &call->args.activity.pauses, pauses,
			kjvm_heap_pauses(heap, pauses) * sizeof(*pauses));
	kvfree(pauses);
	return err;
}

static int give_allocated(struct kjvm_call *call, const struct kjvm_heap *heap)
{
	u64 *bytes = kvzalloc(nr_cpu_ids * sizeof(*bytes), CALLERS_MEMORY);
	int cpu, err;

	if (!bytes)
		return -ENOMEM;
	for_each_possible_cpu(cpu)
		bytes[cpu] = kjvm_heap_allocated(heap, cpu);
	err = kjvm_give(call, "the CPUs' bytes", &call->args.activity.allocated, bytes,
			nr_cpu_ids * sizeof(*bytes));
	kvfree(bytes);
	return err;
}

static_assert(KJVM_MAP_EDEN - KJVM_REGION_EDEN == 0 &&
	      KJVM_MAP_HUMONGOUS_TAIL - KJVM_REGION_HUMONGOUS_TAIL == 0);

static int give_regions(struct kjvm_call *call, const struct kjvm_heap *heap)
{
	struct kjvm_ioc_activity *args = &call->args.activity;
	u32 count, region_size = 0;
	u8 *map;
	int err;

	count = kjvm_heap_region_map(heap, NULL, 0, &region_size);
	map = kvzalloc(count + 1, CALLERS_MEMORY);
	if (!map)
		return -ENOMEM;
	kjvm_heap_region_map(heap, map, count, &region_size);
	args->region_size = region_size;
	err = kjvm_give(call, "the regions", &args->regions, map, count);
	kvfree(map);
	return err;
}

int kjvm_ioctl_activity(struct kjvm_call *call)
{
	struct kjvm_vm *vm;
	int err;

	if (kjvm_check_reserved(call, call->args.activity.reserved))
		return -EINVAL;
	vm = kjvm_instance_get_vm(call);
	if (IS_ERR(vm))
		return PTR_ERR(vm);
	err = give_names(call, &vm->heap) ?: give_pauses(call, &vm->heap) ?:
	      give_allocated(call, &vm->heap) ?: give_regions(call, &vm->heap);
	kjvm_instance_put_vm(call->instance);
	return err;
}

static void await_samples(struct kjvm_sandbox *sandbox, const struct kjvm_profile *profile,
			  u64 end_ns)
{
	u64 now;

	while ((now = ktime_get_ns()) < end_ns && !signal_pending(current) &&
	       !kjvm_killed(sandbox) && READ_ONCE(profile->size) < profile->capacity / 2) {
		ktime_t until = min_t(u64, end_ns, now + PROFILE_CHECK_MS * NSEC_PER_MSEC);

		set_current_state(TASK_INTERRUPTIBLE);
		schedule_hrtimeout(&until, HRTIMER_MODE_ABS);
	}
}

static int refuse_profile(struct kjvm_call *call, int err)
{
	u32 id = call->instance->sandbox.id;

	if (err == -EBUSY)
		return kjvm_refuse(call, err, "VM %u is already being profiled", id);
	if (err == -EINTR)
		return kjvm_refuse(call, -ESRCH, "VM %u has ended", id);
	return kjvm_refuse(call, err, "VM %u has no room for a sampling thread: %s", id,
			   kjvm_why_no_thread(&call->instance->sandbox, err));
}

static int take_profile(struct kjvm_call *call, struct kjvm_profile *profile)
{
	struct kjvm_ioc_profile *args = &call->args.profile;
	struct kjvm_vm *vm = kjvm_instance_get_vm(call);
	int err;

	if (IS_ERR(vm))
		return PTR_ERR(vm);
	err = kjvm_killed(vm->sandbox) ? -EINTR : kjvm_profile_begin(vm, profile);
	if (!err) {
		await_samples(vm->sandbox, profile,
			      profile->start_ns + args->duration * NSEC_PER_USEC);
		kjvm_profile_end(vm);
		args->duration = (ktime_get_ns() - profile->start_ns) / NSEC_PER_USEC;
		args->lost = profile->lost;
	}
	kjvm_instance_put_vm(call->instance);
	return err ? refuse_profile(call, err) : 0;
}

int kjvm_ioctl_profile(struct kjvm_call *call)
{
	struct kjvm_ioc_profile *args = &call->args.profile;
	struct kjvm_profile profile = {
		.period_ns = args->period * NSEC_PER_USEC,
		.all_threads = args->request.flags & KJVM_PROFILE_ALL,
		.capacity = min(args->samples.capacity, KJVM_PROFILE_MAX_CAPACITY),
	};
	int err;

	if (args->period < KJVM_PROFILE_MIN_PERIOD || args->period > KJVM_PROFILE_MAX_TIME)
		return kjvm_refuse(call, -EINVAL, "the period must be from %u to %u microseconds",
				   KJVM_PROFILE_MIN_PERIOD, KJVM_PROFILE_MAX_TIME);
	if (args->duration > KJVM_PROFILE_MAX_TIME)
		return kjvm_refuse(call, -EINVAL, "the duration must be at most %u microseconds",
				   KJVM_PROFILE_MAX_TIME);
	if (profile.capacity < KJVM_PROFILE_MIN_CAPACITY)
		return kjvm_refuse(call, -EINVAL, "the samples need room for at least %u bytes",
				   KJVM_PROFILE_MIN_CAPACITY);

	profile.samples = kvzalloc(profile.capacity, CALLERS_MEMORY);
	if (!profile.samples)
		return -ENOMEM;
	err = take_profile(call, &profile) ?:
	      kjvm_give(call, "the samples", &args->samples, profile.samples, profile.size);
	kvfree(profile.samples);
	return err;
}
