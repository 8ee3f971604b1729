/* SPDX-License-Identifier: GPL-2.0 */
/* Drawing a profile as a flame graph. */
#ifndef KJVM_FLAME_GRAPH_H
#define KJVM_FLAME_GRAPH_H

#include <stdio.h>

#include "stacks.h"

/* Writes an SVG picture that refers to no other file. A browser also accepts it as HTML. */
int write_flame_graph(FILE *out, const char *title, const struct stacks *stacks);

#endif
