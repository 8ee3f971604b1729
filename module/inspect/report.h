/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A report on a VM, such as a thread dump. It is written by a thread of the VM's sandbox, so the VM
 * is not freed before the report ends, and killing the VM ends the report. Its memory is charged to
 * the process that asked for it, not to the VM.
 */
#ifndef KJVM_INSPECT_REPORT_H
#define KJVM_INSPECT_REPORT_H

#include <linux/kref.h>

#include "inspect/pipe.h"
#include "runtime/thread.h"
#include "uapi/kjvm_inspect.h"

/**
 * struct kjvm_report - one report
 * @pipe: where it goes
 * @self: the writer's thread, with which it attaches to the heap. It is not in the thread
 *	table, and has no frames.
 * @refs: one reference for the writer, and one for the reader
 * @account: of the task that asked
 * @kind: constant
 * @flags: KJVM_INSPECT_*; constant
 * @patience_ms: constant
 * @shortage: the message of the OutOfMemoryError that triggered the report, or NULL; set
 *	before any bytes are written
 * @done: how much of @total has been written, for the reader to show progress
 * @total: the bytes in use in the heap, for a heap dump
 * @work: the work done since the writer last polled the pipe
 */
struct kjvm_report {
	struct kjvm_pipe pipe;
	struct kjvm_thread self;
	struct kref refs;
	struct kjvm_account account;
	enum kjvm_report_kind kind;
	u32 flags, patience_ms;
	const char *shortage;
	u32 done, total;
	u32 work;
};

/* The device's side. All of it may sleep. */

/*
 * The caller keeps @vm alive during the call. With KJVM_INSPECT_AT_SHORTAGE, @vm is NULL. Returns
 * an ERR_PTR() on failure.
 */
struct kjvm_report *kjvm_report_start(struct kjvm_sandbox *sandbox, struct kjvm_vm *vm,
				      const struct kjvm_ioc_inspect *wanted,
				      struct kjvm_error *error);

/* Called when the reader has gone. The sandbox must still exist. */
void kjvm_report_close(struct kjvm_report *report);

/* The writer's side. */

#define KJVM_REPORT_BATCH 4096

/* Counts work, of which an object is about one unit, and calls kjvm_pipe_poll() now and then. */
static __always_inline int kjvm_report_work(struct kjvm_report *report, u32 amount)
{
	report->work += amount;
	if (likely(report->work < KJVM_REPORT_BATCH))
		return 0;
	report->work = 0;
	return kjvm_pipe_poll(&report->pipe);
}

static inline void *kjvm_report_alloc(struct kjvm_report *report, size_t count, size_t size)
{
	return kjvm_alloc_array(&report->account, KJVM_USE_SCRATCH, count, size);
}

/* Each writes one kind of report. All but the last two must be called in the writer's pause. */
int kjvm_report_threads(struct kjvm_report *report);
int kjvm_report_histogram(struct kjvm_report *report);
int kjvm_report_finalizers(struct kjvm_report *report);
int kjvm_report_metaspace(struct kjvm_report *report);
int kjvm_report_properties(struct kjvm_report *report);
int kjvm_report_heap_summary(struct kjvm_report *report);
int kjvm_report_heap_dump(struct kjvm_report *report);
int kjvm_report_flags(struct kjvm_report *report);
int kjvm_report_metrics(struct kjvm_report *report);

#endif
