// SPDX-License-Identifier: GPL-2.0
/* The requests of uapi/kjvm_inspect.h. */

#include <linux/err.h>
#include <linux/uaccess.h>

#include "device/instance/instance.h"
#include "inspect/report.h"

static_assert(KJVM_NR_MEMORY_USES == KJVM_NR_USES);

/* Guards the baselines of all VMs. No other lock is taken under it. */
static DEFINE_MUTEX(baseline_lock);

static struct kjvm_report *start_report(struct kjvm_call *call)
{
	struct kjvm_instance *instance = call->instance;
	struct kjvm_report *report;
	struct kjvm_vm *vm = NULL;

	if (!(call->args.request.flags & KJVM_INSPECT_AT_SHORTAGE))
		vm = kjvm_instance_get_vm(call);
	if (IS_ERR(vm))
		return ERR_CAST(vm);
	report = kjvm_report_start(&instance->sandbox, vm, &call->args.inspect, &call->error);
	if (vm)
		kjvm_instance_put_vm(instance);
	return report;
}

int kjvm_ioctl_inspect(struct kjvm_call *call)
{
	struct kjvm_client *client = kjvm_client_of(call->file);
	struct kjvm_instance *instance = call->instance;
	struct kjvm_report *report;

	if (kjvm_check_reserved(call, call->args.inspect.reserved))
		return -EINVAL;
	if (cmpxchg(&client->inspected, NULL, instance))
		return kjvm_refuse(call, -EALREADY,
				   "this file has a report; open the device again for another");
	if (atomic_inc_return(&instance->nr_reports) > KJVM_REPORTS_MAX)
		report = ERR_PTR(kjvm_refuse(call, -EBUSY, "%u tools are already inspecting VM %u",
					     KJVM_REPORTS_MAX, instance->sandbox.id));
	else
		report = start_report(call);
	if (IS_ERR(report)) {
		atomic_dec(&instance->nr_reports);
		WRITE_ONCE(client->inspected, NULL);
		return PTR_ERR(report);
	}
	kref_get(&instance->refs);
	/*
	 * Another thread may call kjvm_ioctl_read_report() on this file at any time. This release
	 * ensures that it sees the report fully initialised.
	 */
	smp_store_release(&client->report, report);
	return 0;
}

void kjvm_client_close_report(struct kjvm_client *client)
{
	if (!client->report)
		return;
	kjvm_report_close(client->report);
	atomic_dec(&client->inspected->nr_reports);
	kjvm_instance_put(client->inspected);
}

static int explain_failure(struct kjvm_call *call, const struct kjvm_report *report, int err)
{
	u32 id = report->pipe.sandbox->id;

	switch (err) {
	case -EINTR:
		return kjvm_refuse(call, -ESRCH, "VM %u ended while it was being inspected", id);
	case -EAGAIN:
		return kjvm_refuse(call, err, "VM %u has not finished starting", id);
	case -ETIMEDOUT:
		return kjvm_refuse(call, err,
				   "VM %u waited %u.%03u s for its report to be read, and went on",
				   id, report->patience_ms / 1000, report->patience_ms % 1000);
	case -ENOMEM:
		return kjvm_refuse(call, err, "out of memory for a report on VM %u", id);
	default:
		return err;
	}
}

int kjvm_ioctl_read_report(struct kjvm_call *call)
{
	/*
	 * kjvm_ioctl_inspect() stores this with a release, so a report that is seen here is fully
	 * initialised.
	 */
	struct kjvm_report *report = smp_load_acquire(&kjvm_client_of(call->file)->report);
	struct kjvm_ioc_read_report *args = &call->args.read_report;
	const char *shortage;
	ssize_t size;

	if (!report)
		return kjvm_refuse(call, -ENXIO,
				   "this file has no report: KJVM_IOC_INSPECT comes first");
	if (!args->bytes.capacity)
		return kjvm_refuse(call, -EINVAL, "there is no room for the report's bytes");
	size = kjvm_pipe_read(&report->pipe, u64_to_user_ptr(args->bytes.address),
			      args->bytes.capacity);
	if (size < 0)
		return explain_failure(call, report, size);
	args->bytes.size = size;
	args->total = READ_ONCE(report->total);
	args->done = min(READ_ONCE(report->done), args->total);
	shortage = READ_ONCE(report->shortage) ?: "";
	return kjvm_give(call, "the shortage", &args->shortage, shortage, strlen(shortage));
}

static void measure(struct kjvm_instance *instance, struct kjvm_native_memory *memory)
{
	struct kjvm_sandbox *sandbox = &instance->sandbox;

	*memory = (struct kjvm_native_memory){
		.heap_reserved = sandbox->options.max_heap_size,
		.tracking = sizeof(sandbox->account) + sizeof(instance->baseline),
		.threads = READ_ONCE(sandbox->threads.count),
		.classes = kjvm_stat_get(&sandbox->stats, KJVM_STAT_CLASSES_LOADED) -
			   kjvm_stat_get(&sandbox->stats, KJVM_STAT_CLASSES_UNLOADED),
	};
	for (int use = 0; use < KJVM_NR_USES; use++)
		memory->held[use] = atomic64_read(&sandbox->account.used[use]);
	memory->stacks = min_t(u64, memory->threads * KJVM_KTHREAD_SIZE,
			       memory->held[KJVM_USE_THREAD]);
}

int kjvm_ioctl_native_memory(struct kjvm_call *call)
{
	struct kjvm_ioc_native_memory *args = &call->args.native_memory;
	struct kjvm_instance *instance = call->instance;
	const struct kjvm_options *options = &instance->sandbox.options;
	const char *tracking = kjvm_option_text(options, options->native_memory_tracking);
	struct kjvm_native_memory now, baseline;

	if (kjvm_check_reserved(call, args->reserved))
		return -EINVAL;
	if (kjvm_instance_state(instance) != KJVM_STATE_RUNNING)
		return kjvm_refuse(call, -ESRCH, "VM %u is not running", instance->sandbox.id);
	if (!*tracking || !strcmp(tracking, "off"))
		return kjvm_refuse(call, -ENODATA, "Native memory tracking is not enabled: %s",
				   "start the VM with -XX:NativeMemoryTracking=summary");
	measure(instance, &now);
	mutex_lock(&baseline_lock);
	if (args->request.flags & KJVM_MEMORY_BASELINE)
		instance->baseline = now;
	baseline = instance->baseline;
	mutex_unlock(&baseline_lock);
	return kjvm_give(call, "the figures", &args->now, &now, sizeof(now)) ?:
	       kjvm_give(call, "the baseline", &args->baseline, &baseline, sizeof(baseline));
}
