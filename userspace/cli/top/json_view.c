// SPDX-License-Identifier: GPL-2.0
/* kjvm top --json: what the screen shows, as one object for each view. */
#include <time.h>

#include "cli/output/json.h"
#include "top.h"

static void write_space(struct json *json, const char *name, const uint64_t *stats,
			enum kjvm_stat used, enum kjvm_stat capacity, enum kjvm_stat max)
{
	json_object(json, name);
	json_number(json, "used", stats[used]);
	json_number(json, "capacity", stats[capacity]);
	json_number(json, "max", stats[max]);
	json_end(json);
}

static void write_spaces(struct json *json, const uint64_t *stats)
{
	json_object(json, "spaces");
	write_space(json, "eden", stats, STATS_OF_SPACE(EDEN));
	write_space(json, "survivor0", stats, STATS_OF_SPACE(S0));
	write_space(json, "survivor1", stats, STATS_OF_SPACE(S1));
	write_space(json, "old", stats, STATS_OF_SPACE(OLD));
	write_space(json, "metaspace", stats, STATS_OF_SPACE(METASPACE));
	json_end(json);
}

static void write_regions(struct json *json, const struct reading *vm)
{
	uint32_t counts[KJVM_MAP_KIND(UINT8_MAX) + 1] = {};

	if (!vm->nr_regions) {
		json_null(json, "regions");
		return;
	}
	for (uint32_t i = 0; i < vm->nr_regions; i++)
		counts[KJVM_MAP_KIND(vm->regions[i])]++;
	json_object(json, "regions");
	json_number(json, "size", vm->region_size);
	json_number(json, "free", counts[KJVM_MAP_FREE]);
	json_number(json, "eden", counts[KJVM_MAP_EDEN]);
	json_number(json, "survivor", counts[KJVM_MAP_SURVIVOR]);
	json_number(json, "old", counts[KJVM_MAP_OLD]);
	json_number(json, "humongous",
		    counts[KJVM_MAP_HUMONGOUS] + counts[KJVM_MAP_HUMONGOUS_TAIL]);
	json_end(json);
}

static void write_hooks(struct json *json, struct change vm)
{
	json_array(json, "hooks");
	for (uint32_t i = 0; i < vm.now->nr_hooks; i++) {
		json_object(json, NULL);
		write_hook_members(json, &vm.now->hooks[i]);
		json_double(json, "calls_per_second", call_rate(vm, &vm.now->hooks[i]));
		json_end(json);
	}
	json_end(json);
}

static void write_pauses(struct json *json, const struct reading *vm)
{
	static const char *const kinds[] = { "young", "full", "concurrent" };

	json_object(json, "pause_counts");
	json_number(json, kinds[KJVM_GC_KIND_YOUNG], vm->stats[KJVM_STAT_YOUNG_GC_COUNT]);
	json_number(json, kinds[KJVM_GC_KIND_FULL], vm->stats[KJVM_STAT_FULL_GC_COUNT]);
	json_number(json, kinds[KJVM_GC_KIND_CONCURRENT], vm->stats[KJVM_STAT_CONCURRENT_GC_COUNT]);
	json_end(json);
	json_array(json, "pauses");
	for (uint32_t i = 0; i < vm->nr_pauses; i++) {
		const struct kjvm_gc_pause *pause = &vm->pauses[i];

		json_object(json, NULL);
		json_number(json, "number", pause->number);
		json_string(json, "kind", kinds[MIN(pause->kind, COUNT_OF(kinds) - 1)]);
		json_string(json, "cause", cause_text(pause->cause));
		json_number(json, "start_ns", pause->start);
		json_number(json, "duration_ns", pause->duration);
		json_number(json, "before", pause->before);
		json_number(json, "after", pause->after);
		json_end(json);
	}
	json_end(json);
}

static void write_vm(struct json *json, struct change vm)
{
	const struct reading *now = vm.now;

	json_object(json, NULL);
	json_number(json, "id", now->id);
	json_string(json, "name", *now->name ? now->name : NULL);
	json_string(json, "program", now->program);
	json_bool(json, "paused", now->is_paused);
	json_string(json, "young_collector", now->young_collector);
	json_string(json, "old_collector", now->old_collector);
	json_number(json, "uptime_ns", now->stats[KJVM_STAT_UPTIME]);
	json_double(json, "cpu_percent", cpu_percent(vm));
	json_double(json, "gc_percent", gc_percent(vm));
	json_number(json, "threads", now->stats[KJVM_STAT_THREADS_LIVE]);
	json_number(json, "memory", now->stats[KJVM_STAT_MEMORY_USED]);
	json_number(json, "heap_used", heap_used(now));
	json_number(json, "heap_capacity", heap_capacity(now));
	json_double(json, "allocated_per_second", stat_rate(vm, KJVM_STAT_ALLOCATED));
	json_array(json, "allocated_per_second_by_cpu");
	for (uint32_t cpu = 0; cpu < now->nr_cpus; cpu++)
		json_double(json, NULL, allocation_rate(vm, cpu));
	json_end(json);
	write_spaces(json, now->stats);
	write_regions(json, now);
	write_hooks(json, vm);
	write_pauses(json, now);
	json_end(json);
}

void write_json_view(FILE *out, const struct readings *now, const struct readings *before)
{
	struct json json = { .out = out };
	struct timespec time;

	clock_gettime(CLOCK_REALTIME, &time);
	json_object(&json, NULL);
	json_double(&json, "time", time.tv_sec + time.tv_nsec / 1e9);
	json_array(&json, "vms");
	for (const struct reading *vm = now->vm; vm < now->vm + now->count; vm++)
		write_vm(&json, (struct change){ vm, readings_find(before, vm->id) });
	json_end(&json);
	json_end(&json);
}
