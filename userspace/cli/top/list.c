// SPDX-License-Identifier: GPL-2.0
/* The upper part of kjvm top: the totals, and a row for each VM. */
#include <string.h>
#include <time.h>

#include "top.h"

/* The columns after the VM's title. The heap's bar comes only where there is room. */
#define ID_WIDTH	7
#define FIGURES_WIDTH	56
#define MAX_TITLE_WIDTH	32
#define MIN_BAR_WIDTH	8

/* Formats a value with three digits, in the smallest of the @units in which it fits. */
static struct figure scaled(double value, double step, const char *const *units)
{
	struct figure figure;
	bool whole = true;

	for (; value >= 999.5 && units[1]; units++, whole = false)
		value /= step;
	snprintf(figure.text, sizeof(figure.text), "%.*f%s",
		 whole || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2, value, *units);
	return figure;
}

struct figure size_figure(double bytes)
{
	return scaled(bytes, 1024, (const char *[]){ "", "K", "M", "G", "T", NULL });
}

struct figure time_figure(double nanoseconds)
{
	return scaled(nanoseconds, 1000, (const char *[]){ "ns", "us", "ms", "s", NULL });
}

struct figure count_figure(double count)
{
	return scaled(count, 1000, (const char *[]){ "", "k", "M", "G", "T", NULL });
}

static struct figure uptime_figure(uint64_t nanoseconds)
{
	unsigned int seconds = nanoseconds / 1000000000, hours = seconds / 3600;
	struct figure figure;

	if (hours >= 24)
		snprintf(figure.text, sizeof(figure.text), "%ud%02uh", hours / 24, hours % 24);
	else if (hours)
		snprintf(figure.text, sizeof(figure.text), "%uh%02um", hours, seconds / 60 % 60);
	else
		snprintf(figure.text, sizeof(figure.text), "%u:%02u", seconds / 60, seconds % 60);
	return figure;
}

/* The collector's short name, as in the option that chooses it: "G1" for -XX:+UseG1GC. */
static const char *collector_of(const struct reading *vm)
{
	if (after_prefix(vm->young_collector, "G1"))
		return "G1";
	if (!strcmp(vm->old_collector, "ConcurrentMarkSweep"))
		return "CMS";
	if (after_prefix(vm->young_collector, "PS"))
		return "Parallel";
	return strcmp(vm->young_collector, "Copy") ? vm->young_collector : "Serial";
}

void draw_banner(WINDOW *window, const struct readings *now, const struct readings *before)
{
	double cpu = 0, memory = 0;
	char clock[16];
	int x;

	for (const struct reading *vm = now->vm; vm < now->vm + now->count; vm++) {
		cpu += cpu_percent((struct change){ vm, readings_find(before, vm->id) });
		memory += vm->stats[KJVM_STAT_MEMORY_USED];
	}
	x = draw_text(window, 1, 0, getmaxx(window), PLAIN,
		      "kjvm top   %zu VM%s   %.0f%% CPU   %s of kernel memory", now->count,
		      now->count == 1 ? "" : "s", cpu, size_figure(memory).text);
	strftime(clock, sizeof(clock), "%T", localtime(&(time_t){ time(NULL) }));
	draw_text(window, MAX(getmaxx(window) - 9, x + 3), 0, 8, PLAIN, "%s", clock);
	draw_restyle_row(window, 0, BANNER);
}

static void draw_row(WINDOW *window, int y, int title_width, struct change vm, bool chosen)
{
	const uint64_t *stats = vm.now->stats;
	double used = heap_used(vm.now), capacity = heap_capacity(vm.now);
	enum style style = chosen ? CHOSEN : PLAIN;
	int x = ID_WIDTH + title_width;

	draw_fill(window, 0, y, chosen, style, L'▸', '>');
	draw_text(window, 1, y, x - 1, style, "%*u %s", ID_WIDTH - 2, vm.now->id,
		  *vm.now->name ? vm.now->name : vm.now->program);
	x = draw_text(window, x, y, FIGURES_WIDTH, style, " %-8s %6s %5.1f %4u %7s %6s %6s %6s",
		      collector_of(vm.now),
		      vm.now->is_paused ? "paused" : count_figure(cpu_percent(vm)).text,
		      gc_percent(vm), (unsigned int)stats[KJVM_STAT_THREADS_LIVE],
		      size_figure(stat_rate(vm, KJVM_STAT_ALLOCATED)).text,
		      uptime_figure(stats[KJVM_STAT_UPTIME]).text,
		      size_figure(stats[KJVM_STAT_MEMORY_USED]).text, size_figure(used).text);
	if (getmaxx(window) - x - 2 >= MIN_BAR_WIDTH)
		draw_bar(window, x + 1, y, getmaxx(window) - x - 2, ACCENT, used / capacity);
}

int draw_list(WINDOW *window, int y, int rows, const struct readings *now,
	      const struct readings *before, uint32_t chosen)
{
	int spare = getmaxx(window) - ID_WIDTH - FIGURES_WIDTH - 1;
	int title_width = MAX(spare < 30 ? spare : MIN(spare - 12, MAX_TITLE_WIDTH), 8);
	const struct reading *vm = readings_find(now, chosen);
	size_t shown = MIN(now->count, (size_t)rows - 1), first = 0;

	/* A long list scrolls, with the chosen VM in its middle. */
	if (vm && (size_t)(vm - now->vm) > shown / 2)
		first = MIN(vm - now->vm - shown / 2, now->count - shown);
	draw_text(window, 0, y++, getmaxx(window), FAINT,
		  "%*s %-*s %-8s %6s %5s %4s %7s %6s %6s %6s", ID_WIDTH - 1, "ID", title_width,
		  "NAME", "GC", "CPU%", "GC%", "THR", "ALLOC/s", "UP", "MEMORY", "HEAP");
	for (vm = now->vm + first; vm < now->vm + first + shown; vm++)
		draw_row(window, y++, title_width,
			 (struct change){ vm, readings_find(before, vm->id) }, vm->id == chosen);
	if (!now->count)
		draw_text(window, ID_WIDTH, y++, getmaxx(window), PLAIN,
			  "No VM is running; 'kjvm run' and 'kjvm start' start one.");
	return y;
}
