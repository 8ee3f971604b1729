/* SPDX-License-Identifier: GPL-2.0 */
/* What the parts of kjvm top share. */
#ifndef KJVM_TOP_H
#define KJVM_TOP_H

#include <sys/param.h>

#include "cli/monitor/reading.h"
#include "draw.h"

/* A VM's current reading and its previous one. If @before is NULL, rates cover its whole life. */
struct change {
	const struct reading *now, *before;
};

/* How much a counter has grown each second. */
double stat_rate(struct change vm, enum kjvm_stat stat);
double allocation_rate(struct change vm, uint32_t cpu);
double call_rate(struct change vm, const struct libkjvm_hook *hook);

double cpu_percent(struct change vm);
double gc_percent(struct change vm);
uint64_t heap_used(const struct reading *vm);
uint64_t heap_capacity(const struct reading *vm);

#define STATS_OF_SPACE(SPACE) \
	KJVM_STAT_##SPACE##_USED, KJVM_STAT_##SPACE##_CAPACITY, KJVM_STAT_##SPACE##_MAX

/* A number in at most 5 columns, with its unit: "812K", "12.3M"; "40us", "1.25s"; "3.4k". */
struct figure {
	char text[16];
};

struct figure size_figure(double bytes);
struct figure time_figure(double nanoseconds);
struct figure count_figure(double count);

/* Each draws from row @y on, in at most @rows, and returns the next row. */
int draw_list(WINDOW *window, int y, int rows, const struct readings *now,
	      const struct readings *before, uint32_t chosen);
int draw_details(WINDOW *window, int y, int rows, struct change vm);

/* The most rows that draw_details() can use, if pauses get @nr_pauses. */
int details_height(WINDOW *window, const struct reading *vm, int nr_pauses);

/* A row with the totals. */
void draw_banner(WINDOW *window, const struct readings *now, const struct readings *before);

void write_json_view(FILE *out, const struct readings *now, const struct readings *before);

#endif
