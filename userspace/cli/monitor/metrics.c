// SPDX-License-Identifier: GPL-2.0
/* kjvm metrics: the VMs' counters in Prometheus's text format. */
#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/output/text.h"
#include "script_metrics.h"

#define NANOSECONDS	1000000000
#define MAX_SERIES	10

/*
 * A family whose name ends in "_total" is a counter, and any other is a gauge. If the name has
 * "_seconds", the values are converted from nanoseconds.
 */
struct family {
	const char *name, *help;
	const char *label;		/* that tells its series apart, or NULL if it has one */
	struct {
		const char *value;
		enum kjvm_stat stat;
	} series[MAX_SERIES];
};

#define ONE(stat)	NULL, { { "", KJVM_STAT_##stat } }
#define OF(value, stat)	{ value, KJVM_STAT_##stat }
#define SPACES(WHAT)	"space", { OF("eden", EDEN_##WHAT), OF("survivor0", S0_##WHAT),	\
				   OF("survivor1", S1_##WHAT), OF("old", OLD_##WHAT),	\
				   OF("metaspace", METASPACE_##WHAT) }
#define PAUSES(WHAT)	"kind", { OF("young", YOUNG_GC_##WHAT), OF("full", FULL_GC_##WHAT), \
				  OF("concurrent", CONCURRENT_GC_##WHAT) }

static const struct family families[] = {
	{ "start_time_seconds", "When the VM was created, since 1970", ONE(START_TIME) },
	{ "cpu_seconds_total", "Processor time of its threads and handlers", ONE(CPU_TIME) },
	{ "space_used_bytes", "Memory in use in each space", SPACES(USED) },
	{ "space_committed_bytes", "The capacity of each space", SPACES(CAPACITY) },
	{ "space_max_bytes", "The largest capacity of each space", SPACES(MAX) },
	{ "gc_pauses_total", "Pauses of the collectors", PAUSES(COUNT) },
	{ "gc_pause_seconds_total", "Time in those pauses", PAUSES(TIME) },
	{ "safepoints_total", "Pauses for any reason", ONE(SAFEPOINT_COUNT) },
	{ "safepoint_seconds_total", "Time in those pauses", ONE(SAFEPOINT_TIME) },
	{ "safepoint_sync_seconds_total", "Of that, time to stop the threads",
	  ONE(SAFEPOINT_SYNC_TIME) },
	{ "classes_loaded_total", "Classes loaded", ONE(CLASSES_LOADED) },
	{ "classes_unloaded_total", "Classes unloaded", ONE(CLASSES_UNLOADED) },
	{ "compilations_total", "Methods compiled, or given up", "result",
	  { OF("compiled", COMPILES), OF("failed", COMPILE_FAILURES) } },
	{ "compilation_seconds_total", "Time spent compiling", ONE(COMPILE_NS) },
	{ "compiled_invalidations_total", "Compiled methods thrown away", ONE(COMPILES_INVALIDATED) },
	{ "compiled_bytes", "Memory held for compiled methods", ONE(COMPILED_BYTES) },
	{ "deoptimizations_total", "Times that compiled code left a case to the interpreter",
	  ONE(DEOPTIMIZATIONS) },
	{ "threads", "Java threads alive", ONE(THREADS_LIVE) },
	{ "threads_daemon", "Daemons among them", ONE(THREADS_DAEMON) },
	{ "threads_peak", "The most that were alive at once", ONE(THREADS_PEAK) },
	{ "threads_started_total", "Java threads started", ONE(THREADS_STARTED) },
	{ "log_lines_dropped_total", "Log lines that a slow reader lost", ONE(LOG_LINES_DROPPED) },
	{ "kernel_memory_bytes", "Kernel memory held for the VM", "use",
	  { OF("heap", MEMORY_HEAP), OF("class", MEMORY_CLASS), OF("code", MEMORY_CODE),
	    OF("thread", MEMORY_THREAD), OF("gc", MEMORY_GC), OF("symbol", MEMORY_SYMBOL),
	    OF("compiler", MEMORY_COMPILER), OF("scratch", MEMORY_SCRATCH),
	    OF("direct", MEMORY_DIRECT), OF("internal", MEMORY_INTERNAL) } },
	{ "kernel_memory_peak_bytes", "The most that was ever held", ONE(MEMORY_PEAK) },
	{ "kernel_memory_limit_bytes", "The most that may be held", ONE(MEMORY_LIMIT) },
};

static const struct {
	const char *name, *help;
	size_t offset;
} hook_families[] = {
#define HOOK(name, field, help) { name, help, offsetof(struct libkjvm_hook, field) }
	HOOK("hook_calls_total", calls, "Calls of a hook's handler"),
	HOOK("hook_parks_total", parks, "Packets that were held for their verdict"),
	HOOK("hook_drops_total", drops, "Packets dropped"),
	HOOK("hook_failures_total", failures, "Calls that threw or took too long"),
	HOOK("hook_lost_total", lost, "Events that never reached the handler"),
	HOOK("hook_seconds_total", time_ns, "Time in the handler"),
};

static void begin_family(const char *name, const char *help)
{
	printf("# HELP kjvm_%s %s.\n", name, help);
	printf("# TYPE kjvm_%s %s\n", name, has_suffix(name, "_total") ? "counter" : "gauge");
}

static void print_label(const char *label, const char *value)
{
	char *text = printable(value);

	printf(",%s=\"", label);
	for (const char *at = text ?: ""; *at; at++) {
		if (*at == '"' || *at == '\\')
			putchar('\\');
		putchar(*at);
	}
	putchar('"');
	free(text);
}

static void print_vm_labels(const struct reading *vm)
{
	printf("vm=\"%u\"", vm->id);
	if (*vm->name)
		print_label("name", vm->name);
}

static void begin_series(const char *name, const struct reading *vm)
{
	printf("kjvm_%s{", name);
	print_vm_labels(vm);
}

static void end_series(const char *name, uint64_t value)
{
	if (strstr(name, "_seconds"))
		printf("} %" PRIu64 ".%09" PRIu64 "\n", value / NANOSECONDS, value % NANOSECONDS);
	else
		printf("} %" PRIu64 "\n", value);
}

static void print_info(const char *name, const struct reading *vm)
{
	if (!vm->has_heap)
		return;
	begin_series(name, vm);
	print_label("program", vm->program);
	printf(",uid=\"%u\"", vm->uid);
	print_label("young_collector", vm->young_collector);
	print_label("old_collector", vm->old_collector);
	end_series(name, 1);
}

static void print_allocated(const char *name, const struct reading *vm)
{
	for (uint32_t cpu = 0; cpu < vm->nr_cpus; cpu++) {
		if (!vm->allocated[cpu])
			continue;
		begin_series(name, vm);
		printf(",cpu=\"%u\"", cpu);
		end_series(name, vm->allocated[cpu]);
	}
}

static void print_stats(const struct family *family, const struct reading *vm)
{
	for (size_t i = 0; vm->has_heap && i < MAX_SERIES && family->series[i].value; i++) {
		begin_series(family->name, vm);
		if (family->label)
			print_label(family->label, family->series[i].value);
		end_series(family->name, vm->stats[family->series[i].stat]);
	}
}

static void print_hooks(const char *name, size_t offset, const struct reading *vm)
{
	for (const struct libkjvm_hook *hook = vm->hooks; hook < vm->hooks + vm->nr_hooks; hook++) {
		begin_series(name, vm);
		printf(",hook=\"%u\"", hook->id);
		print_label("kind", hook->kind);
		print_label("target", hook->name);
		end_series(name, *(const uint64_t *)((const char *)hook + offset));
	}
}

static void print_up(const char *name, const struct reading *vm)
{
	begin_series(name, vm);
	end_series(name, vm->is_up);
}

static void print_paused(const char *name, const struct reading *vm)
{
	begin_series(name, vm);
	end_series(name, vm->is_paused);
}

static void print_restarts(const char *name, const struct reading *vm)
{
	begin_series(name, vm);
	end_series(name, vm->restarts);
}

static void print_failure(const char *name, const struct reading *vm)
{
	if (!*vm->failure)
		return;
	begin_series(name, vm);
	print_label("reason", vm->failure);
	end_series(name, 1);
}

static const struct {
	const char *name, *help;
	void (*print)(const char *name, const struct reading *vm);
} other_families[] = {
	{ "vm_info", "A running VM", print_info },
	{ "up", "1 if the VM runs; 0 if it is down or has ended", print_up },
	{ "paused", "1 if its threads have been stopped", print_paused },
	{ "restarts_total", "Restarts after a crash", print_restarts },
	{ "last_failure_info", "Why the VM last crashed, or has ended", print_failure },
	{ "allocated_bytes_total", "Memory that each CPU has taken from the heap", print_allocated },
};

/* The format wants all of a family's series together. */
static void print_metrics(const struct readings *readings)
{
	const struct reading *end = readings->vm + readings->count, *vm;

	for (size_t i = 0; i < COUNT_OF(other_families); i++) {
		begin_family(other_families[i].name, other_families[i].help);
		for (vm = readings->vm; vm < end; vm++)
			other_families[i].print(other_families[i].name, vm);
	}
	for (size_t i = 0; i < COUNT_OF(families); i++) {
		begin_family(families[i].name, families[i].help);
		for (vm = readings->vm; vm < end; vm++)
			print_stats(&families[i], vm);
	}
	for (size_t i = 0; i < COUNT_OF(hook_families); i++) {
		begin_family(hook_families[i].name, hook_families[i].help);
		for (vm = readings->vm; vm < end; vm++)
			print_hooks(hook_families[i].name, hook_families[i].offset, vm);
	}
}

static int metrics_main(char **words)
{
	struct readings readings = {};
	struct libkjvm *kjvm = NULL;
	uint32_t id;
	int error;

	error = parse_options(&metrics_command, words, NULL, NULL) ?:
		parse_optional_vm(&metrics_command, words, &id) ?: libkjvm_open(&kjvm) ?:
		readings_take_all(kjvm, id, &readings);
	if (!error) {
		print_metrics(&readings);
		error = print_script_metrics(&readings, print_vm_labels);
	}
	readings_free(&readings);
	libkjvm_close(kjvm);
	return error;
}

const struct command metrics_command = {
	.name = "metrics",
	.summary = "print the VMs' counters for Prometheus",
	.options = no_options,
	.run = metrics_main,
	.help =
	"Usage: kjvm metrics [ID]\n"
	"\n"
	"Prints the counters of every running VM, or of one, in Prometheus's text format:\n"
	"the heap's spaces, pauses, allocation, threads, classes, the compiler, kernel memory\n"
	"and hooks. The metrics that scripts have made with kjvm.Metrics follow.\n"
	"A resident VM that is down or has ended has kjvm_up 0, and its reason is in\n"
	"kjvm_last_failure_info.\n"
	"Nothing is paused. The node exporter's textfile collector can serve the output.\n",
};
