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
double rate_of(struct change vm, uint64_t now, uint64_t before);
double stat_rate(struct change vm, enum kjvm_stat stat);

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

#endif
