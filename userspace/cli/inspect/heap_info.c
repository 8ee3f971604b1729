// SPDX-License-Identifier: GPL-2.0
/* How full the heap is: as jcmd's GC.heap_info tells it, and as JDK 8's jmap -heap did. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "inspection.h"

struct space {
	uint64_t used, capacity, max;
};

struct heap {
	struct items flags;
	uint64_t stats[KJVM_NR_STATS];
	uint32_t region_size;
	struct space eden, from, to, old, metaspace;
};

/* The VM's collector is the first one here whose flag is on. The titles are those of jmap -heap. */
static const struct collector {
	const char *flag, *name, *young, *old;
} collectors[] = {
	{ "UseG1GC", "Garbage-First (G1) GC", "G1 Young Generation:", "G1 Old Generation:" },
	{ "UseConcMarkSweepGC", "Concurrent Mark-Sweep GC", NULL,
	  "concurrent mark-sweep generation:" },
	{ "UseParallelGC", "Parallel GC", "PS Young Generation", "PS Old Generation" },
	{ NULL, "Mark Sweep Compact GC", NULL, "tenured generation:" },
};

static bool is_on(const struct heap *heap, const char *flag)
{
	return !strcmp(flag_value(&heap->flags, flag) ?: "", "true");
}

static uint64_t amount_of(const struct heap *heap, const char *flag)
{
	return strtoull(flag_value(&heap->flags, flag) ?: "0", NULL, 10);
}

static const struct collector *collector_of(const struct heap *heap)
{
	const struct collector *collector = collectors;

	while (collector->flag && !is_on(heap, collector->flag))
		collector++;
	return collector;
}

#define SPACE(stats, name) ((struct space){ (stats)[KJVM_STAT_##name##_USED], \
	(stats)[KJVM_STAT_##name##_CAPACITY], (stats)[KJVM_STAT_##name##_MAX] })

static int read_heap(const struct inspection *inspection, struct heap *heap)
{
	const struct libkjvm_activity *activity = NULL;
	struct libkjvm *kjvm = NULL;
	bool is_first;
	int result = read_items(inspection, KJVM_REPORT_FLAGS, 0, &heap->flags) ?:
		     libkjvm_open(&kjvm) ?: libkjvm_activity(kjvm, inspection->id, &activity) ?:
		     libkjvm_stats(kjvm, inspection->id, heap->stats, KJVM_NR_STATS);

	heap->region_size = activity ? activity->region_size : 0;
	libkjvm_close(kjvm);
	if (result < 0)
		return result;
	is_first = heap->stats[KJVM_STAT_S0_USED] > heap->stats[KJVM_STAT_S1_USED];
	heap->eden = SPACE(heap->stats, EDEN);
	heap->from = is_first ? SPACE(heap->stats, S0) : SPACE(heap->stats, S1);
	heap->to = is_first ? SPACE(heap->stats, S1) : SPACE(heap->stats, S0);
	heap->old = SPACE(heap->stats, OLD);
	heap->metaspace = SPACE(heap->stats, METASPACE);
	return 0;
}

static void write_space(struct json *json, const char *key, struct space space)
{
	json_object(json, key);
	json_number(json, "used", space.used);
	json_number(json, "capacity", space.capacity);
	json_number(json, "max", space.max);
	json_end(json);
}

static void write_heap(const struct inspection *inspection, const struct heap *heap)
{
	struct json json = begin_json(inspection);

	json_string(&json, "collector", collector_of(heap)->name);
	json_number(&json, "max", amount_of(heap, "MaxHeapSize"));
	write_space(&json, "eden", heap->eden);
	write_space(&json, "from", heap->from);
	write_space(&json, "to", heap->to);
	write_space(&json, "old", heap->old);
	write_space(&json, "metaspace", heap->metaspace);
	json_end(&json);
}

/* Prints the fewest decimals that still read back as the same double, as Java does. */
static void print_double(FILE *out, double number)
{
	char text[64];

	for (int decimals = 1; decimals <= 24; decimals++) {
		snprintf(text, sizeof(text), "%.*f", decimals, number);
		if (strtod(text, NULL) == number)
			break;
	}
	fputs(text, out);
}

static void print_size(FILE *out, int width, const char *name, uint64_t bytes)
{
	fprintf(out, "   %-*s = %" PRIu64 " (", width, name, bytes);
	print_double(out, bytes / 1048576.0);
	fputs("MB)\n", out);
}

static void print_space(FILE *out, const char *title, struct space space)
{
	fprintf(out, "%s\n", title);
	print_size(out, 8, "capacity", space.capacity);
	print_size(out, 8, "used", space.used);
	print_size(out, 8, "free", space.capacity > space.used ? space.capacity - space.used : 0);
	fputs("   ", out);
	print_double(out, space.capacity ? 100.0 * space.used / space.capacity : 0);
	fputs("% used\n", out);
}

static void print_configuration(FILE *out, const struct heap *heap)
{
	const struct {
		const char *name;
		bool is_size;
		uint64_t value;		/* where the flag may not have been given */
	} rows[] = {
		{ "MinHeapFreeRatio" }, { "MaxHeapFreeRatio" }, { "MaxHeapSize", true },
		{ "NewSize", true, heap->stats[KJVM_STAT_YOUNG_MIN] },
		{ "MaxNewSize", true, heap->stats[KJVM_STAT_YOUNG_MAX] },
		{ "OldSize", true, heap->stats[KJVM_STAT_OLD_MIN] },
		{ "NewRatio" }, { "SurvivorRatio" }, { "MetaspaceSize", true },
		{ "MaxMetaspaceSize", true, heap->metaspace.max },
		{ "G1HeapRegionSize", true, heap->region_size },
	};

	fputs("\nHeap Configuration:\n", out);
	for (size_t i = 0; i < COUNT_OF(rows); i++) {
		uint64_t value = rows[i].value ?: amount_of(heap, rows[i].name);

		if (rows[i].is_size)
			print_size(out, 24, rows[i].name, value);
		else
			fprintf(out, "   %-24s = %" PRIu64 "\n", rows[i].name, value);
	}
}

static void print_heap(FILE *out, const struct heap *heap)
{
	const struct collector *collector = collector_of(heap);
	struct space young = { heap->eden.used + heap->from.used,
			       heap->eden.capacity + heap->from.capacity };
	bool has_regions = heap->region_size;

	if (is_on(heap, "UseParNewGC"))
		fputs("using parallel threads in the new generation.\n", out);
	if (is_on(heap, "UseTLAB"))
		fputs("using per-CPU object allocation.\n", out);
	fprintf(out, "%s\n", collector->name);
	print_configuration(out, heap);

	fputs("\nHeap Usage:\n", out);
	if (has_regions)
		print_space(out, "G1 Heap:", (struct space){ young.used + heap->old.used,
							     amount_of(heap, "MaxHeapSize") });
	if (collector->young)
		fprintf(out, "%s\n", collector->young);
	else
		print_space(out, "New Generation (Eden + 1 Survivor Space):", young);
	print_space(out, "Eden Space:", heap->eden);
	print_space(out, has_regions ? "Survivor Space:" : "From Space:", heap->from);
	if (!has_regions)
		print_space(out, "To Space:", heap->to);
	print_space(out, collector->old, heap->old);
}

int show_heap_usage(const struct inspection *inspection)
{
	struct heap heap;
	int error = read_heap(inspection, &heap);

	if (!error && inspection->wants_json)
		write_heap(inspection, &heap);
	else if (!error)
		print_heap(inspection->out, &heap);
	items_free(&heap.flags);
	return error;
}

static void print_summary(const struct inspection *inspection, struct items *items)
{
	for (const struct item *item = items->item; item->type; item++)
		if (strcmp(item->text[0], "Heap\n"))
			fputs(item->text[0], inspection->out);
}

int show_heap_summary(const struct inspection *inspection)
{
	if (inspection->wants_json)
		return show_heap_usage(inspection);
	return show_items(inspection, KJVM_REPORT_HEAP_SUMMARY, 0, print_summary);
}

static void print_nothing(const struct inspection *inspection, struct items *items)
{
	struct json json;

	if (!inspection->wants_json)
		return;
	json = begin_json(inspection);
	json_end(&json);
}

int collect_garbage(const struct inspection *inspection)
{
	return show_items(inspection, KJVM_REPORT_COLLECTION, 0, print_nothing);
}
