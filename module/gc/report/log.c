// SPDX-License-Identifier: GPL-2.0
/* Writing the collector's log. */
#include "gc/report/log.h"

#include <linux/kernel.h>
#include <linux/sched/cputime.h>

#include "gc/heap/collector.h"

/* Seconds, to seven places and to two. */
#define SECS		"%llu.%07llu"
#define secs(ns)	(u64)((ns) / NSEC_PER_SEC), (u64)((ns) % NSEC_PER_SEC / 100)
#define ROUGH_SECS	"%llu.%02llu"
#define rough_secs(ns)	centiseconds(ns) / 100, centiseconds(ns) % 100

static const char *const cause_names[] = {
#define CAUSE_NAME(name, text) text,
	KJVM_GC_CAUSES(CAUSE_NAME)
#undef CAUSE_NAME
};

static u64 centiseconds(u64 ns)
{
	return (ns + 5 * NSEC_PER_MSEC) / (10 * NSEC_PER_MSEC);
}

void kjvm_gc_print(struct kjvm_collector *gc, const char *format, ...)
{
	struct kjvm_gc_log *log = gc->log;
	va_list args;

	va_start(args, format);
	log->length += vscnprintf(log->line + log->length, sizeof(log->line) - log->length, format,
				  args);
	va_end(args);

	/* No single piece is longer than a quarter of the line. */
	if (log->length > sizeof(log->line) * 3 / 4 ||
	    (log->length && log->line[log->length - 1] == '\n')) {
		if (log->divert)
			log->divert(log->divert_data, log->line);
		else
			kjvm_log(gc->sandbox, KJVM_STREAM_LOG, "%s", log->line);
		log->length = 0;
	}
}

bool kjvm_gc_is_logging(const struct kjvm_collector *gc)
{
	return gc->options->print_gc || gc->options->print_gc_details;
}

const char *kjvm_gc_cause_name(const struct kjvm_collector *gc)
{
	return cause_names[gc->cause];
}

static u64 metaspace_used(const struct kjvm_collector *gc)
{
	return atomic64_read(&gc->sandbox->account.used[KJVM_USE_CLASS]);
}

static u64 metaspace_max(const struct kjvm_collector *gc)
{
	return gc->options->max_metaspace_size ?: gc->sandbox->account.limit;
}

void kjvm_gc_log_time_stamp(struct kjvm_collector *gc, u64 at_ns)
{
	u64 ms = (at_ns - gc->sandbox->start_ns) / NSEC_PER_MSEC;

	if (gc->options->print_gc_time_stamps)
		kjvm_gc_print(gc, "%llu.%03llu: ", ms / 1000, ms % 1000);
}

void kjvm_gc_log_change(struct kjvm_collector *gc, u64 before, u64 after, u64 capacity)
{
	kjvm_gc_print(gc, " %lluK->%lluK(%lluK)", before / SZ_1K, after / SZ_1K, capacity / SZ_1K);
}

void kjvm_gc_log_duration(struct kjvm_collector *gc, u64 start_ns)
{
	u64 ns = ktime_get_ns() - start_ns;

	kjvm_gc_print(gc, ", " SECS " secs]", secs(ns));
}

static void read_cpu_time(const struct kjvm_collector *gc, u64 *user_ns, u64 *system_ns)
{
	task_cputime_adjusted(current, user_ns, system_ns);
	*user_ns += gc->log->helper_user_ns;
	*system_ns += gc->log->helper_system_ns;
}

void kjvm_gc_log_begin(struct kjvm_collector *gc)
{
	struct kjvm_gc_log *log = gc->log;

	if (!kjvm_gc_is_logging(gc))
		return;
	log->start_ns = ktime_get_ns();
	log->heap_used = kjvm_heap_used(gc->heap);
	log->metaspace_used = metaspace_used(gc);
	read_cpu_time(gc, &log->user_ns, &log->system_ns);
}

void kjvm_gc_log_cause(struct kjvm_collector *gc, bool full)
{
	if (!kjvm_gc_is_logging(gc))
		return;
	kjvm_gc_log_time_stamp(gc, gc->log->start_ns);
	kjvm_gc_print(gc, "[%s (%s) ", full ? "Full GC" : "GC", cause_names[gc->cause]);
}

static bool is_logging_references(const struct kjvm_collector *gc)
{
	return gc->options->print_reference_gc && gc->options->print_gc_details;
}

void kjvm_gc_log_references(struct kjvm_collector *gc, const char *kind, long count, u64 start_ns)
{
	if (!is_logging_references(gc))
		return;
	kjvm_gc_log_time_stamp(gc, start_ns);
	kjvm_gc_print(gc, "[%s, %ld refs", kind, count);
	kjvm_gc_log_duration(gc, start_ns);
}

/* kjvm has no JNI, but tools that read HotSpot's logs know this phase by that name. */
void kjvm_gc_log_weak_roots(struct kjvm_collector *gc, u64 start_ns)
{
	if (!is_logging_references(gc))
		return;
	kjvm_gc_log_time_stamp(gc, start_ns);
	kjvm_gc_print(gc, "[JNI Weak Reference");
	kjvm_gc_log_duration(gc, start_ns);
}

void kjvm_gc_log_part(struct kjvm_collector *gc, const char *name, u64 before, u64 after,
		       u64 capacity)
{
	kjvm_gc_print(gc, "[%s:", name);
	kjvm_gc_log_change(gc, before, after, capacity);
	kjvm_gc_print(gc, "]");
}

void kjvm_gc_log_times(struct kjvm_collector *gc, const struct kjvm_cpu_times *times)
{
	kjvm_gc_print(gc,
		      " [Times: user=" ROUGH_SECS " sys=" ROUGH_SECS ", real=" ROUGH_SECS " secs] ",
		      rough_secs(times->user_ns), rough_secs(times->system_ns),
		      rough_secs(times->real_ns));
	kjvm_gc_print(gc, "\n");
}

void kjvm_gc_log_cpu_times(struct kjvm_collector *gc)
{
	struct kjvm_cpu_times times = { .real_ns = ktime_get_ns() - gc->log->start_ns };

	read_cpu_time(gc, &times.user_ns, &times.system_ns);
	times.user_ns -= gc->log->user_ns;
	times.system_ns -= gc->log->system_ns;
	kjvm_gc_log_times(gc, &times);
}

void kjvm_gc_log_close(struct kjvm_collector *gc)
{
	kjvm_gc_log_duration(gc, gc->log->start_ns);
	if (gc->options->print_gc_details)
		kjvm_gc_log_cpu_times(gc);
	else
		kjvm_gc_print(gc, "\n");
}

void kjvm_gc_log_metaspace(struct kjvm_collector *gc)
{
	kjvm_gc_print(gc, ", ");
	kjvm_gc_log_part(gc, "Metaspace", gc->log->metaspace_used, metaspace_used(gc),
			 metaspace_max(gc));
}

void kjvm_gc_log_end(struct kjvm_collector *gc, bool full)
{
	if (!kjvm_gc_is_logging(gc))
		return;
	kjvm_gc_log_change(gc, gc->log->heap_used, kjvm_heap_used(gc->heap),
			   kjvm_heap_capacity(gc->heap));
	if (full && gc->options->print_gc_details)
		kjvm_gc_log_metaspace(gc);
	kjvm_gc_log_close(gc);
}

void kjvm_gc_log_pause(struct kjvm_collector *gc, u64 begin_ns, u64 stopped_ns)
{
	u64 now_ns;

	if (!gc->options->print_gc_application_stopped_time)
		return;
	now_ns = ktime_get_ns();
	kjvm_gc_log_time_stamp(gc, now_ns);
	kjvm_gc_print(gc,
		      "Total time for which application threads were stopped: " SECS " seconds, ",
		      secs(now_ns - begin_ns));
	kjvm_gc_print(gc, "Stopping threads took: " SECS " seconds\n", secs(stopped_ns - begin_ns));
}

void kjvm_gc_log_heap(struct kjvm_collector *gc)
{
	u64 metaspace = metaspace_used(gc) / SZ_1K;

	kjvm_gc_print(gc, "Heap\n");
	gc->ops->log_heap(gc);
	kjvm_gc_print(gc,
		      " Metaspace       used %lluK, capacity %lluK, committed %lluK, reserved %lluK\n",
		      metaspace, metaspace, metaspace, metaspace_max(gc) / SZ_1K);
}

static void report_waste(struct kjvm_collector *gc, const struct kjvm_cpu_buffer *buffer)
{
	u32 permille = (buffer->gc_waste + buffer->refill_waste) * 1000 / (buffer->allocated ?: 1);

	kjvm_gc_print(gc, "refills: %llu slow allocs: %llu waste: %2u.%u%% gc: %lluB slow: %lluB\n",
		      buffer->refills, buffer->slow_allocations, permille / 10, permille % 10,
		      buffer->gc_waste, buffer->refill_waste);
}

void kjvm_gc_log_buffers(struct kjvm_collector *gc)
{
	struct kjvm_cpu_buffer total = {};
	int cpu, nr_cpus = 0;

	if (!gc->options->print_tlab)
		return;
	for_each_possible_cpu(cpu) {
		const struct kjvm_cpu_buffer *buffer = per_cpu_ptr(gc->buffers.cpus, cpu);

		if (!buffer->refills && !buffer->slow_allocations)
			continue;
		kjvm_gc_print(gc, "TLAB: gc cpu: %d desired_size: %uKB alloc: %lluKB ", cpu,
			      gc->buffers.size / SZ_1K, buffer->allocated / SZ_1K);
		report_waste(gc, buffer);
		total.refills += buffer->refills;
		total.slow_allocations += buffer->slow_allocations;
		total.allocated += buffer->allocated;
		total.refill_waste += buffer->refill_waste;
		total.gc_waste += buffer->gc_waste;
		nr_cpus++;
	}
	kjvm_gc_print(gc, "TLAB totals: cpus: %d  ", nr_cpus);
	report_waste(gc, &total);
}
