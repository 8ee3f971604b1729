/* SPDX-License-Identifier: GPL-2.0 */
/* The tables that jstat prints. */
#ifndef KJVM_COLUMNS_H
#define KJVM_COLUMNS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct view;

/* Finds the table of an option such as "-gcutil", or returns NULL. */
const struct view *view_find(const char *option);
void view_print_options(FILE *stream);

void view_print_header(FILE *stream, const struct view *view, bool with_timestamp);

/* @stats is indexed by enum kjvm_stat. */
void view_print_row(FILE *stream, const struct view *view, bool with_timestamp,
		    const uint64_t *stats);
void view_print_json(FILE *stream, const struct view *view, bool with_timestamp,
		     const uint64_t *stats);

#endif
