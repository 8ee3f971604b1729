// SPDX-License-Identifier: GPL-2.0
/* Starting and ending a report: its thread, and the pause in which the thread writes it. */
#include "inspect/report.h"

#include <linux/slab.h>

#include "gc/walk.h"

/* Enough for the chunks, and for tables of the most classes that a VM can have. */
#define MEMORY_LIMIT SZ_256M

/* @cause is that of the collection that KJVM_INSPECT_LIVE asks for. */
static const struct {
	int (*write)(struct kjvm_report *report);
	u32 flags;
	enum kjvm_gc_cause cause;
	bool needs_no_pause;
} kinds[] = {
	[KJVM_REPORT_THREADS]	   = { kjvm_report_threads, KJVM_INSPECT_SYNCHRONIZERS },
	[KJVM_REPORT_HISTOGRAM]	   = { kjvm_report_histogram, KJVM_INSPECT_LIVE,
				       KJVM_CAUSE_HEAP_INSPECTION },
	[KJVM_REPORT_FINALIZERS]   = { kjvm_report_finalizers },
	[KJVM_REPORT_METASPACE]	   = { kjvm_report_metaspace },
	[KJVM_REPORT_PROPERTIES]   = { kjvm_report_properties },
	[KJVM_REPORT_HEAP_SUMMARY] = { kjvm_report_heap_summary },
	[KJVM_REPORT_HEAP_DUMP]	   = { kjvm_report_heap_dump,
				       KJVM_INSPECT_LIVE | KJVM_INSPECT_AT_SHORTAGE,
				       KJVM_CAUSE_HEAP_DUMP },
	[KJVM_REPORT_COLLECTION]   = { NULL, 0, KJVM_CAUSE_DIAGNOSTIC_COMMAND },
	[KJVM_REPORT_FLAGS]	   = { kjvm_report_flags, .needs_no_pause = true },
	[KJVM_REPORT_METRICS]	   = { kjvm_report_metrics, .needs_no_pause = true },
};

static void free_report(struct kref *refs)
{
	struct kjvm_report *report = container_of(refs, struct kjvm_report, refs);

	kjvm_pipe_destroy(&report->pipe);
	kjvm_account_destroy(&report->account);
	kfree(report);
}

static int write_paused(struct kjvm_report *report)
{
	int (*write)(struct kjvm_report *report) = kinds[report->kind].write;
	int err = kjvm_pipe_poll(&report->pipe);

	if (!err && (!write || report->flags & KJVM_INSPECT_LIVE))
		err = kjvm_heap_collect_paused(&report->self.vm->heap, kinds[report->kind].cause);
	return err || !write ? err : write(report);
}

static int pause_and_write(struct kjvm_report *report)
{
	struct kjvm_mutator *mutator = &report->self.mutator;
	struct kjvm_vm *vm = report->self.vm;
	int err;

	/*
	 * Until this root is set, the booting main thread assumes that no other can pause the VM.
	 */
	if (!READ_ONCE(vm->roots[KJVM_ROOT_HEAP_ERROR]))
		return -EAGAIN;
	err = kjvm_mutator_attach(&vm->heap, mutator) ?: kjvm_pause_begin(mutator);
	if (!err) {
		err = write_paused(report);
		kjvm_pause_end(mutator);
	}
	kjvm_mutator_detach(mutator);
	return err;
}

static void write_now(void *argument)
{
	struct kjvm_report *report = argument;

	kjvm_pipe_finish(&report->pipe, kinds[report->kind].needs_no_pause ?
			 kinds[report->kind].write(report) : pause_and_write(report));
	kref_put(&report->refs, free_report);
}

static void write_at_shortage(void *argument)
{
	struct kjvm_report *report = argument;
	struct kjvm_pipe *pipe = &report->pipe;
	struct kjvm_oom_watch *watch = &pipe->sandbox->oom_watch;

	report->self.vm = kjvm_oom_watch_wait(pipe->sandbox, &pipe->abandoned);
	if (report->self.vm)
		WRITE_ONCE(report->shortage, watch->shortage);
	kjvm_pipe_finish(pipe, report->self.vm ? pause_and_write(report) : -EINTR);
	/* The OutOfMemoryError may end the launcher, so first let the reader save the dump. */
	kjvm_pipe_linger(pipe);
	kjvm_oom_watch_end(watch);
	kref_put(&report->refs, free_report);
}

static int check_wanted(const struct kjvm_sandbox *sandbox, const struct kjvm_ioc_inspect *wanted,
			struct kjvm_error *error)
{
	u32 flags = wanted->request.flags;

	if (!wanted->kind || wanted->kind >= ARRAY_SIZE(kinds))
		return kjvm_fail(error, -EINVAL, "there is no report of kind %u", wanted->kind);
	if (flags & ~kinds[wanted->kind].flags)
		return kjvm_fail(error, -EINVAL, "a report of kind %u takes no flags %#x",
				 wanted->kind, flags & ~kinds[wanted->kind].flags);
	if (wanted->patience_ms > KJVM_PATIENCE_MAX_MS)
		return kjvm_fail(error, -EINVAL, "a VM waits for a reader for at most %u s",
				 KJVM_PATIENCE_MAX_MS / 1000);
	if (flags & KJVM_INSPECT_AT_SHORTAGE && !sandbox->options.heap_dump_on_out_of_memory_error)
		return kjvm_fail(error, -EINVAL, "VM %u lacks -XX:+HeapDumpOnOutOfMemoryError",
				 sandbox->id);
	return 0;
}

static int start_writer(struct kjvm_report *report, struct kjvm_error *error)
{
	struct kjvm_sandbox *sandbox = report->pipe.sandbox;
	bool later = report->flags & KJVM_INSPECT_AT_SHORTAGE;
	int err = later ? kjvm_oom_watch_begin(&sandbox->oom_watch) : 0;

	if (err)
		return kjvm_fail(error, err, "VM %u %s", sandbox->id, err == -EBUSY ?
				 "already has a writer for its heap dump" :
				 "has already run out of memory");
	kref_get(&report->refs);
	err = kjvm_spawn_visitor(sandbox, later ? write_at_shortage : write_now, report,
				 "kjvm-inspect");
	if (!err)
		return 0;
	kref_put(&report->refs, free_report);
	if (later)
		kjvm_oom_watch_end(&sandbox->oom_watch);
	if (err == -EINTR)
		return kjvm_fail(error, -ESRCH, "VM %u has ended", sandbox->id);
	return kjvm_fail(error, err == -EAGAIN ? -EBUSY : err,
			 "cannot start a thread to inspect VM %u", sandbox->id);
}

struct kjvm_report *kjvm_report_start(struct kjvm_sandbox *sandbox, struct kjvm_vm *vm,
				      const struct kjvm_ioc_inspect *wanted,
				      struct kjvm_error *error)
{
	int err = check_wanted(sandbox, wanted, error);
	struct kjvm_report *report;

	if (err)
		return ERR_PTR(err);
	report = kzalloc(sizeof(*report), GFP_KERNEL_ACCOUNT);
	if (!report)
		return ERR_PTR(-ENOMEM);
	kref_init(&report->refs);
	kjvm_account_init(&report->account, MEMORY_LIMIT);
	report->self.vm = vm;
	report->kind = wanted->kind;
	report->flags = wanted->request.flags;
	report->patience_ms = wanted->patience_ms ?: KJVM_PATIENCE_DEFAULT_MS;
	err = kjvm_pipe_init(&report->pipe, sandbox, &report->account, report->patience_ms) ?:
	      start_writer(report, error);
	if (!err)
		return report;
	kref_put(&report->refs, free_report);
	return ERR_PTR(err);
}

void kjvm_report_close(struct kjvm_report *report)
{
	kjvm_pipe_abandon(&report->pipe);
	wake_up_all(&report->pipe.sandbox->oom_watch.changed);
	kref_put(&report->refs, free_report);
}
