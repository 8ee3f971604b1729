// SPDX-License-Identifier: GPL-2.0
/*
 * Reporting lost trace events. This is done in C, because events are lost exactly when Java cannot
 * write a report: the handler is stuck, the heap is full, or the VM is suspended or killed.
 */
#include "hooks/trace/losses.h"
#include "hooks/trace/probe.h"
#include "lib/compat.h"

#define PERIOD		HZ
#define LINE_SIZE	(KJVM_HOOK_NAME_SIZE + 192)

/*
 * This runs on a workqueue that the whole kernel shares, so it must not wait for a reader of
 * stderr. Returns whether the line was written.
 */
static __printf(2, 3) bool try_to_report(struct kjvm_losses *losses, const char *format, ...)
{
	char line[LINE_SIZE];
	va_list arguments;
	int size;

	va_start(arguments, format);
	size = vscnprintf(line, sizeof(line), format, arguments);
	va_end(arguments);
	return kjvm_stream_try_write(losses->sandbox, KJVM_STREAM_STDERR, line, size) > 0;
}

static const char *advice_for(const struct kjvm_probe *probe)
{
	if (!READ_ONCE(probe->overflowed))
		return "";
	if (probe->settings.mode != KJVM_PROBE_RECORDS)
		return "; its table is full, and -Dkjvm.trace.tableKiB=N makes room for more keys";
	return "; the handlers fell behind, and -Dkjvm.trace.ringKiB=N lets more events wait";
}

static bool must_tell_of_blind_spot(struct kjvm_probe *probe)
{
	if (kjvm_probe_type_of(probe)->inspect)
		kjvm_probe_type_of(probe)->inspect(probe);
	return READ_ONCE(probe->blind_spot) && !probe->told_of_blind_spot;
}

static void report_new_losses(struct kjvm_losses *losses, struct kjvm_probe *probe)
{
	u64 lost = kjvm_hook_sum(&probe->hook, KJVM_HOOK_LOST);

	if (must_tell_of_blind_spot(probe))
		probe->told_of_blind_spot = try_to_report(losses, "kjvm: %s %s: %s\n",
							  probe->hook.type->kind, probe->hook.name,
							  probe->blind_spot);
	if (lost > probe->reported &&
	    try_to_report(losses, "kjvm: %s %s: lost %llu events%s\n", probe->hook.type->kind,
			  probe->hook.name, lost - probe->reported, advice_for(probe)))
		probe->reported = lost;
}

static void report_periodically(struct work_struct *work)
{
	struct kjvm_losses *losses = container_of(work, struct kjvm_losses, work.work);
	struct kjvm_probe *probe;

	mutex_lock(&losses->lock);
	list_for_each_entry(probe, &losses->probes, node) {
		report_new_losses(losses, probe);
		cond_resched();
	}
	if (losses->undelivered &&
	    try_to_report(losses, "kjvm: lost %llu events of probes that were closed\n",
			  losses->undelivered))
		losses->undelivered = 0;
	mutex_unlock(&losses->lock);
	queue_delayed_work(system_dfl_wq, &losses->work, PERIOD);
}

void kjvm_losses_start(struct kjvm_losses *losses, struct kjvm_sandbox *sandbox)
{
	losses->sandbox = sandbox;
	mutex_init(&losses->lock);
	INIT_LIST_HEAD(&losses->probes);
	INIT_DELAYED_WORK(&losses->work, report_periodically);
	queue_delayed_work(system_dfl_wq, &losses->work, PERIOD);
}

void kjvm_losses_end(struct kjvm_losses *losses, u64 waiting)
{
	cancel_delayed_work_sync(&losses->work);
	waiting += losses->undelivered;
	if (waiting)
		kjvm_log(losses->sandbox, KJVM_STREAM_STDERR,
			 "kjvm: lost up to %llu events that still waited for a trace handler\n",
			 waiting);
}

void kjvm_losses_add_undelivered(struct kjvm_losses *losses, u32 count)
{
	mutex_lock(&losses->lock);
	losses->undelivered += count;
	mutex_unlock(&losses->lock);
}

void kjvm_losses_watch(struct kjvm_probe *probe)
{
	struct kjvm_losses *losses = &probe->tracer->losses;

	mutex_lock(&losses->lock);
	list_add_tail(&probe->node, &losses->probes);
	mutex_unlock(&losses->lock);
}

void kjvm_losses_sum_up(struct kjvm_probe *probe)
{
	struct kjvm_losses *losses = &probe->tracer->losses;
	u64 lost = kjvm_hook_sum(&probe->hook, KJVM_HOOK_LOST);

	mutex_lock(&losses->lock);
	list_del(&probe->node);
	mutex_unlock(&losses->lock);
	if (must_tell_of_blind_spot(probe))
		kjvm_log(losses->sandbox, KJVM_STREAM_STDERR, "kjvm: %s %s: %s\n",
			 probe->hook.type->kind, probe->hook.name, probe->blind_spot);
	if (lost)
		kjvm_log(losses->sandbox, KJVM_STREAM_STDERR,
			 "kjvm: %s %s: lost %llu events in all%s\n", probe->hook.type->kind,
			 probe->hook.name, lost, advice_for(probe));
}
