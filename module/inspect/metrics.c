// SPDX-License-Identifier: GPL-2.0
/*
 * The report on a script's own metrics. It reads the objects of kjvm.internal.Series, and runs no
 * Java code, so it works on a VM that is suspended, deadlocked or out of memory. It needs no pause
 * either: the writer attaches to the heap for one batch of series at a time. Nothing moves during a
 * batch, and the writer waits for its reader only between batches.
 */
#include "inspect/items.h"
#include "runtime/class/loader.h"
#include "runtime/objects/access.h"
#include "uapi/kjvm_resident.h"

/* Few enough that a collection which waits for the batch is not delayed noticeably. */
#define BATCH 128

/* In the array "format" of a series's header. */
enum { FORMAT_KIND, FORMAT_DECIMALS };

/* Returns 0 if the element does not exist. */
static s64 long_at(const struct kjvm_thread *self, jref array, u32 index)
{
	if (!array || index >= kjvm_length(self, array))
		return 0;
	return READ_ONCE(((s64 *)kjvm_elements(self, array))[index]);
}

static s64 sum_of(const struct kjvm_thread *self, jref array)
{
	u64 sum = 0;

	for (u32 i = 0; array && i < kjvm_length(self, array); i++)
		sum += long_at(self, array, i);
	return sum;
}

static void write_text(struct kjvm_report *report, jref bytes)
{
	const struct kjvm_thread *self = &report->self;

	kjvm_item_name(report, !bytes ? KJVM_NAME("") :
		       (struct kjvm_name){ kjvm_elements(self, bytes), kjvm_length(self, bytes) });
}

static int write_series(struct kjvm_report *report, jref series)
{
	const struct kjvm_thread *self = &report->self;
	jref header = kjvm_peek(self, series, "header"), value = kjvm_peek(self, series, "value");
	jref format = kjvm_peek(self, header, "format");
	jref counts = kjvm_peek(self, value, "buckets"), bounds = kjvm_peek(self, value, "bounds");
	struct kjvm_metric_item metric = {
		.value = sum_of(self, kjvm_peek(self, value, counts ? "sum" : "cells")),
		.kind = long_at(self, format, FORMAT_KIND),
		.decimals = long_at(self, format, FORMAT_DECIMALS),
		.nr_buckets = counts ? min(kjvm_length(self, counts), KJVM_METRIC_BUCKETS_MAX) : 0,
	};
	struct kjvm_item *item = kjvm_item_begin(report, KJVM_ITEM_METRIC, &metric, sizeof(metric));

	for (u32 i = 0; i < metric.nr_buckets; i++) {
		struct kjvm_metric_bucket bucket = {
			.bound = long_at(self, bounds, i),
			.count = long_at(self, counts, i),
		};

		memcpy(kjvm_pipe_claim(&report->pipe, sizeof(bucket)), &bucket, sizeof(bucket));
		item->fixed_size += sizeof(bucket);
	}
	write_text(report, kjvm_peek(self, header, "name"));
	write_text(report, kjvm_peek(self, header, "help"));
	write_text(report, kjvm_peek(self, series, "labels"));
	return kjvm_item_end(report, item);
}

/* Writes series from number *@next on. Returns 1 if there may be more, 0 if not, or an error. */
static int write_batch(struct kjvm_report *report, u32 *next)
{
	const struct kjvm_thread *self = &report->self;
	struct kjvm_class *class = kjvm_find_loaded(self->vm, self->vm->boot_loader,
						    KJVM_NAME("kjvm/internal/Series"));
	jref all = class && kjvm_is_initialized(class) ? kjvm_peek_static(class, "all") : KJVM_NULL;

	for (u32 i = 0; i < BATCH && kjvm_item_fits(report); i++, ++*next) {
		jref series = all && *next < kjvm_length(self, all) ?
			      kjvm_get_element(self, all, *next) : KJVM_NULL;
		int err = series ? write_series(report, series) : 0;

		if (!series || err)
			return err;
	}
	return 1;
}

int kjvm_report_metrics(struct kjvm_report *report)
{
	struct kjvm_mutator *mutator = &report->self.mutator;
	struct kjvm_vm *vm = report->self.vm;
	u32 next = 0;
	int result;

	/*
	 * A VM that is booting has no metrics yet. During a replacement both VMs have the same
	 * counts, and a sum over the script's name would double them, so only one VM shows them.
	 */
	if (READ_ONCE(vm->sandbox->script.phase) == KJVM_PHASE_BOOTING ||
	    !kjvm_on_duty(vm->sandbox))
		return 0;
	do {
		if (!kjvm_item_fits(report))
			kjvm_pipe_flush(&report->pipe);
		result = kjvm_pipe_poll(&report->pipe) ?: kjvm_mutator_attach(&vm->heap, mutator) ?:
			 write_batch(report, &next);
		kjvm_mutator_detach(mutator);
	} while (result > 0);
	return result;
}
