// SPDX-License-Identifier: GPL-2.0
/* The lower part of kjvm top: one VM's spaces, regions, allocation, pauses and hooks. */
#include <string.h>

#include "top.h"

#define MARGIN		1
#define SPACE_FIGURES	31	/* columns to the right of a space's bar */
#define PAUSES_WIDTH	52
#define CPU_FIGURES	14
#define HOOK_FIGURES	46
#define MAX_MAP_ROWS	8

static const struct {
	const char *name;
	enum style style;
	enum kjvm_stat used, capacity, max;
} spaces[] = {
	{ "Eden", EDEN, STATS_OF_SPACE(EDEN) },
	{ "Survivor 0", SURVIVOR, STATS_OF_SPACE(S0) },
	{ "Survivor 1", SURVIVOR, STATS_OF_SPACE(S1) },
	{ "Old", OLD, STATS_OF_SPACE(OLD) },
	/* Metaspace's capacity is what it uses, so its bar shows the use against the limit. */
	{ "Metaspace", METASPACE, KJVM_STAT_METASPACE_USED, KJVM_STAT_METASPACE_MAX,
	  KJVM_STAT_METASPACE_MAX },
};

static const struct {
	const char *name;
	enum style style;
	char letter;
} region_kinds[16] = {
	[KJVM_MAP_UNCOMMITTED]		= { NULL, FAINT, ' ' },
	[KJVM_MAP_FREE]			= { "free", FAINT, '.' },
	[KJVM_MAP_EDEN]			= { "eden", EDEN, 'E' },
	[KJVM_MAP_SURVIVOR]		= { "survivor", SURVIVOR, 'S' },
	[KJVM_MAP_OLD]			= { "old", OLD, 'O' },
	[KJVM_MAP_HUMONGOUS]		= { "humongous", HUMONGOUS, 'H' },
	[KJVM_MAP_HUMONGOUS_TAIL]	= { NULL, HUMONGOUS, 'h' },
};

static int inner_width(WINDOW *window)
{
	return MAX(getmaxx(window) - 2 * MARGIN, 1);
}

/* G1 has one survivor space. */
static bool has_space(const struct reading *vm, size_t space)
{
	return !vm->nr_regions || spaces[space].used != KJVM_STAT_S0_USED;
}

static int draw_spaces(WINDOW *window, int y, const struct reading *vm)
{
	int right = MAX(getmaxx(window) - MARGIN - SPACE_FIGURES, 16);

	for (size_t i = 0; i < COUNT_OF(spaces); i++) {
		double used = vm->stats[spaces[i].used], capacity = vm->stats[spaces[i].capacity];
		double share = capacity ? used / capacity : 0;
		bool only = vm->nr_regions && spaces[i].style == SURVIVOR;
		int x;

		if (!has_space(vm, i))
			continue;
		draw_text(window, MARGIN, y, 10, PLAIN, "%s", only ? "Survivor" : spaces[i].name);
		draw_bar(window, MARGIN + 11, y, right - MARGIN - 11, spaces[i].style, share);
		x = draw_text(window, right, y, SPACE_FIGURES, PLAIN, " %3.0f%% %6s", 100 * share,
			      size_figure(used).text);
		draw_text(window, x, y++, SPACE_FIGURES, FAINT, " of %-5s max %s",
			  size_figure(capacity).text, size_figure(vm->stats[spaces[i].max]).text);
	}
	return y;
}

/*
 * With colour, a region is a block whose colour shows its kind and whose height shows how full it
 * is. Without colour, it is a letter for its kind.
 */
static void draw_region(WINDOW *window, int x, int y, int kind, int fullness)
{
	char letter = region_kinds[kind].letter ?: '?';
	wchar_t block = kind == KJVM_MAP_FREE ? L'·' : L'▁' + fullness * 6 / 15;

	if (!draw_has_colour() || kind == KJVM_MAP_UNCOMMITTED)
		block = letter;
	draw_fill(window, x, y, 1, region_kinds[kind].style, block, letter);
}

/* One cell for @count regions shows the commonest kind among those in use. */
static void draw_regions_as_one(WINDOW *window, int x, int y, const uint8_t *regions,
				int count)
{
	int votes[COUNT_OF(region_kinds)] = {}, kind = KJVM_MAP_UNCOMMITTED, fullness = 0;

	for (int i = 0; i < count; i++) {
		int its = KJVM_MAP_KIND(regions[i]);

		votes[its]++;
		fullness += KJVM_MAP_FULLNESS(regions[i]);
		if (kind <= KJVM_MAP_FREE ? its > kind :
					    its > KJVM_MAP_FREE && votes[its] > votes[kind])
			kind = its;
	}
	draw_region(window, x, y, kind, fullness / count);
}

/* The regions up to the last that has memory. */
static int committed_regions(const struct reading *vm)
{
	int count = vm->nr_regions;

	while (count && KJVM_MAP_KIND(vm->regions[count - 1]) == KJVM_MAP_UNCOMMITTED)
		count--;
	return count;
}

static int map_rows(WINDOW *window, const struct reading *vm)
{
	return MIN((committed_regions(vm) + inner_width(window) - 1) / inner_width(window),
		   MAX_MAP_ROWS);
}

static int draw_map(WINDOW *window, int y, int rows, const struct reading *vm)
{
	int width = inner_width(window), count = committed_regions(vm), cell = 0;
	int per_cell = (count + rows * width - 1) / (rows * width);
	int x = draw_text(window, MARGIN, y, width, BOLD, "Regions");

	x = draw_text(window, x, y, width, FAINT, " %s a cell  ",
		      size_figure((double)vm->region_size * per_cell).text);
	for (size_t kind = 0; kind < COUNT_OF(region_kinds); kind++) {
		if (!region_kinds[kind].name)
			continue;
		draw_region(window, x + 1, y, kind, 15);
		x = draw_text(window, x + 3, y, width, FAINT, "%s ", region_kinds[kind].name);
	}
	for (int at = 0; at < count; at += per_cell, cell++)
		draw_regions_as_one(window, MARGIN + cell % width, y + 1 + cell / width,
				    vm->regions + at, MIN(per_cell, count - at));
	return y + 1 + (cell + width - 1) / width;
}

static int allocating_cpus(const struct reading *vm)
{
	int count = 0;

	for (uint32_t cpu = 0; cpu < vm->nr_cpus; cpu++)
		count += !!vm->allocated[cpu];
	return count;
}

/* How many CPUs come before @cpu, the busiest first. */
static int rank_of(struct change vm, uint32_t cpu)
{
	double rate = allocation_rate(vm, cpu);
	int rank = 0;

	for (uint32_t other = 0; other < vm.now->nr_cpus; other++)
		rank += vm.now->allocated[other] &&
			(allocation_rate(vm, other) > rate ||
			 (allocation_rate(vm, other) == rate && other < cpu));
	return rank;
}

/* The busiest @rows CPUs, in the order of their numbers. */
static int draw_allocation(WINDOW *window, int y, int rows, int width, struct change vm)
{
	double total = stat_rate(vm, KJVM_STAT_ALLOCATED);

	draw_text(window, MARGIN, y++, width, BOLD, "Allocation");
	for (uint32_t cpu = 0; cpu < vm.now->nr_cpus; cpu++) {
		if (!vm.now->allocated[cpu] || rank_of(vm, cpu) >= rows)
			continue;
		draw_text(window, MARGIN, y, width, PLAIN, "cpu%-3u", cpu);
		draw_bar(window, MARGIN + 6, y, width - CPU_FIGURES, EDEN,
			 total ? allocation_rate(vm, cpu) / total : 0);
		draw_text(window, MARGIN + width - 7, y++, 7, PLAIN, "%5s/s",
			  size_figure(allocation_rate(vm, cpu)).text);
	}
	return y;
}

static int draw_pauses(WINDOW *window, int left, int y, int rows, const struct reading *vm)
{
	static const char *const kinds[] = { "young", "full", "cycle" };
	static const enum style styles[] = { EDEN, ALERT, OLD };
	int x = draw_text(window, left, y, PAUSES_WIDTH, BOLD, "Pauses");

	draw_text(window, x, y++, PAUSES_WIDTH, FAINT, " %s young, %s full, %s in cycles",
		  count_figure(vm->stats[KJVM_STAT_YOUNG_GC_COUNT]).text,
		  count_figure(vm->stats[KJVM_STAT_FULL_GC_COUNT]).text,
		  count_figure(vm->stats[KJVM_STAT_CONCURRENT_GC_COUNT]).text);
	for (int i = vm->nr_pauses; i-- && rows--; y++) {
		const struct kjvm_gc_pause *pause = &vm->pauses[i];
		size_t kind = MIN(pause->kind, COUNT_OF(kinds) - 1);

		x = draw_text(window, left, y, 6, styles[kind], "%-5s", kinds[kind]);
		x = draw_text(window, x, y, 16, PLAIN, " %6s %6s",
			      time_figure(pause->duration).text, size_figure(pause->before).text);
		draw_fill(window, x + 1, y, 1, FAINT, L'→', '>');
		x = draw_text(window, x + 3, y, 8, PLAIN, "%-6s", size_figure(pause->after).text);
		draw_text(window, x, y, getmaxx(window) - MARGIN - x, FAINT, "%s",
			  cause_text(pause->cause));
	}
	return y;
}

static int draw_hooks(WINDOW *window, int y, int rows, struct change vm)
{
	int right = MAX(MIN(getmaxx(window) - MARGIN - HOOK_FIGURES, 64), 16);
	int x = draw_text(window, MARGIN, y, right, BOLD, "Hooks");

	if (vm.now->nr_hooks > (uint32_t)rows)
		draw_text(window, x, y, right - x, FAINT, " %d of %u", rows, vm.now->nr_hooks);
	draw_text(window, right, y++, HOOK_FIGURES, FAINT, " %7s %6s %6s %5s %5s %5s %5s",
		  "CALLS/s", "EACH", "CALLS", "DROPS", "PARKS", "LOST", "FAILS");
	for (int i = 0; i < rows; i++, y++) {
		const struct libkjvm_hook *hook = &vm.now->hooks[i];

		x = draw_text(window, MARGIN, y, right - MARGIN, ACCENT, "%s", hook->kind);
		draw_text(window, x + 1, y, right - x - 1, PLAIN, "%s", hook->name);
		x = draw_text(window, right, y, HOOK_FIGURES, PLAIN, " %7s %6s %6s %5s %5s",
			      count_figure(call_rate(vm, hook)).text,
			      hook->calls ? time_figure(hook->time_ns / hook->calls).text : "-",
			      count_figure(hook->calls).text, count_figure(hook->drops).text,
			      count_figure(hook->parks).text);
		x = draw_text(window, x, y, 6, hook->lost ? ALERT : PLAIN, " %5s",
			      count_figure(hook->lost).text);
		draw_text(window, x, y, 6, hook->failures ? ALERT : PLAIN, " %5s",
			  count_figure(hook->failures).text);
	}
	return y;
}

static void draw_title(WINDOW *window, int y, const struct reading *vm)
{
	int x = draw_text(window, MARGIN, y, getmaxx(window) / 2, CHOSEN, "VM %u %s%s%s", vm->id,
			  vm->name, *vm->name ? " " : "", vm->program);

	draw_text(window, x + 2, y, getmaxx(window) - x - 3, FAINT, "%s + %s", vm->young_collector,
		  vm->old_collector);
}

static int activity_rows(const struct reading *vm, int nr_pauses)
{
	return MAX(MAX(MIN((int)vm->nr_pauses, nr_pauses), allocating_cpus(vm)), 1);
}

int details_height(WINDOW *window, const struct reading *vm, int nr_pauses)
{
	return 1 + COUNT_OF(spaces) + (vm->nr_regions ? 1 + map_rows(window, vm) : 0) +
	       2 + activity_rows(vm, nr_pauses) + (vm->nr_hooks ? 2 + vm->nr_hooks : 0);
}

static int *tallest(int *a, int *b, int *c)
{
	return *a >= *b && *a > *c ? a : *b >= *c ? b : c;
}

int draw_details(WINDOW *window, int y, int rows, struct change vm)
{
	const struct reading *now = vm.now;
	int map = map_rows(window, now), hooks = now->nr_hooks, activity = activity_rows(now, 3);
	int left = MAX(MIN(getmaxx(window) - MARGIN - PAUSES_WIDTH, getmaxx(window) / 2), 20);
	int gap = details_height(window, now, 3) <= rows, end = y + rows, below;

	draw_title(window, y, now);
	y = draw_spaces(window, y + 1, now);

	/*
	 * Each part needs a row for its heading. Shrink the tallest part, a row at a time, until
	 * all fit. Any rows that are left over go to the list of pauses.
	 */
	rows = end - y - (1 + gap) * (1 + !!map + !!hooks);
	while (map + hooks + activity > rows && MAX(MAX(map, hooks), activity) > 1)
		--*tallest(&hooks, &map, &activity);
	activity = MAX(rows - map - hooks, 1);

	if (map)
		y = draw_map(window, y + gap, map, now);
	if (hooks)
		y = draw_hooks(window, y + gap, hooks, vm);
	below = draw_allocation(window, y + gap, activity, left - MARGIN - 3, vm);
	y = draw_pauses(window, left, y + gap, activity, now);
	return MAX(y, below);
}
