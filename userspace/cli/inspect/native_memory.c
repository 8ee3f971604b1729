// SPDX-License-Identifier: GPL-2.0
/* Native memory tracking: what the kernel holds for a VM, under HotSpot's categories. */
#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

#include "inspection.h"

#define USE(name)	(KJVM_STAT_MEMORY_##name - KJVM_STAT_MEMORY_HEAP)
#define TRACKING	KJVM_NR_MEMORY_USES
#define ALL		(TRACKING + 1)

#define INDENT		"                            "

static const struct {
	const char *name;
	int use;
} categories[] = {
	{ "Java Heap", USE(HEAP) }, { "Class", USE(CLASS) }, { "Thread", USE(THREAD) },
	{ "Code", USE(CODE) }, { "GC", USE(GC) }, { "Compiler", USE(COMPILER) },
	{ "Internal", USE(INTERNAL) }, { "Other", USE(DIRECT) }, { "Symbol", USE(SYMBOL) },
	{ "Native Memory Tracking", TRACKING }, { "Arena Chunk", USE(SCRATCH) },
};

/* Without a baseline to compare with, @then is @now. */
struct view {
	FILE *out;
	struct kjvm_native_memory now, then;
	const char *unit;
	uint64_t unit_size;
};

static uint64_t committed(const struct kjvm_native_memory *memory, int use)
{
	uint64_t sum = 0;

	if (use == TRACKING)
		return memory->tracking;
	if (use != ALL)
		return memory->held[use] - (use == USE(INTERNAL) ? memory->tracking : 0);
	for (use = 0; use < KJVM_NR_MEMORY_USES; use++)
		sum += memory->held[use];
	return sum;
}

/* Only the heap reserves more address space than it has committed. */
static uint64_t reserved(const struct kjvm_native_memory *memory, int use)
{
	uint64_t heap = memory->held[USE(HEAP)], spare = MAX(memory->heap_reserved, heap) - heap;

	return committed(memory, use) + (use == ALL || use == USE(HEAP) ? spare : 0);
}

static void print_amount(const struct view *view, const char *name, uint64_t now, uint64_t then)
{
	int64_t size = view->unit_size, change = now - then;

	fprintf(view->out, "%s=%" PRIu64 "%s", name, (now + size / 2) / size, view->unit);
	change = (change + (change < 0 ? -size : size) / 2) / size;
	if (change)
		fprintf(view->out, " %+" PRId64 "%s", change, view->unit);
}

static void print_use(const struct view *view, int use)
{
	print_amount(view, "reserved", reserved(&view->now, use), reserved(&view->then, use));
	print_amount(view, ", committed", committed(&view->now, use), committed(&view->then, use));
}

static void print_count(FILE *out, const char *name, uint32_t now, uint32_t then)
{
	fprintf(out, INDENT "(%s #%u", name, now);
	if (now != then)
		fprintf(out, " %+d", (int)(now - then));
	fputs(")\n", out);
}

static void print_details(const struct view *view, int use)
{
	const struct kjvm_native_memory *now = &view->now, *then = &view->then;
	bool has_stacks = use == USE(THREAD);

	if (use == USE(CLASS))
		print_count(view->out, "classes", now->classes, then->classes);
	if (has_stacks) {
		print_count(view->out, "thread", now->threads, then->threads);
		print_amount(view, INDENT "(stack: reserved", now->stacks, then->stacks);
		print_amount(view, ", committed", now->stacks, then->stacks);
		fputs(")\n", view->out);
	}
	if (use == USE(HEAP)) {
		fputs(INDENT "(mmap: ", view->out);
		print_use(view, use);
	} else {
		print_amount(view, INDENT "(malloc",
			     committed(now, use) - (has_stacks ? now->stacks : 0),
			     committed(then, use) - (has_stacks ? then->stacks : 0));
	}
	fputs(")\n\n", view->out);
}

static void print_view(const struct view *view)
{
	fputs("\nNative Memory Tracking:\n\nTotal: ", view->out);
	print_use(view, ALL);
	fputs("\n\n", view->out);
	for (size_t i = 0; i < COUNT_OF(categories); i++) {
		fprintf(view->out, "-%26s (", categories[i].name);
		print_use(view, categories[i].use);
		fputs(")\n", view->out);
		print_details(view, categories[i].use);
	}
}

static void write_use(struct json *json, const struct view *view, int use, bool with_change)
{
	json_number(json, "reserved", reserved(&view->now, use));
	json_number(json, "committed", committed(&view->now, use));
	if (with_change)
		json_signed(json, "committed_change",
			    committed(&view->now, use) - committed(&view->then, use));
}

static void write_view(const struct inspection *inspection, const struct view *view,
		       bool with_change)
{
	struct json json = begin_json(inspection);

	write_use(&json, view, ALL, with_change);
	json_number(&json, "classes", view->now.classes);
	json_number(&json, "threads", view->now.threads);
	json_number(&json, "stacks", view->now.stacks);
	json_object(&json, "categories");
	for (size_t i = 0; i < COUNT_OF(categories); i++) {
		json_object(&json, categories[i].name);
		write_use(&json, view, categories[i].use, with_change);
		json_end(&json);
	}
	json_end(&json);
	json_end(&json);
}

static int parse_scale(struct view *view, const char *scale)
{
	static const char *const units[][3] = {
		{ "", "B", "1" }, { "KB", "KB", "K" }, { "MB", "MB", "M" }, { "GB", "GB", "G" },
	};

	for (size_t i = 0; i < COUNT_OF(units); i++) {
		view->unit = units[i][0];
		view->unit_size = 1ULL << 10 * i;
		if (!strcasecmp(scale, units[i][1]) || !strcasecmp(scale, units[i][2]))
			return 0;
	}
	return fail(-EINVAL, "Incorrect scale value: %s; it is B, KB, MB or GB", scale);
}

int show_native_memory(const struct inspection *inspection, enum memory_view wanted,
		       const char *scale)
{
	struct view view = { inspection->out };
	struct libkjvm *kjvm = NULL;
	int error = parse_scale(&view, scale) ?: libkjvm_open(&kjvm) ?:
		    libkjvm_native_memory(kjvm, inspection->id,
					  wanted == MEMORY_BASELINE ? KJVM_MEMORY_BASELINE : 0,
					  &view.now, &view.then, sizeof(view.now));

	libkjvm_close(kjvm);
	if (error)
		return error;
	if (wanted != MEMORY_DIFF)
		view.then = view.now;
	if (!view.then.heap_reserved)
		return fail(-ENODATA, "No baseline for comparison: %s",
			    "'VM.native_memory baseline' takes one");
	if (inspection->wants_json)
		write_view(inspection, &view, wanted == MEMORY_DIFF);
	else if (wanted == MEMORY_BASELINE)
		fputs("Baseline taken\n", view.out);
	else
		print_view(&view);
	return 0;
}
