/* SPDX-License-Identifier: GPL-2.0 */
/* A screenful of characters to draw on. Whatever falls outside it is dropped. */
#ifndef KJVM_CANVAS_H
#define KJVM_CANVAS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "common/report.h"

enum style {
	PLAIN,
	BOLD,
	FAINT,
	BANNER,
	CHOSEN,
	ACCENT,
	ALERT,
	EDEN,
	SURVIVOR,
	OLD,
	HUMONGOUS,
	METASPACE,
	NR_STYLES
};

enum look {
	LOOK_TEXT,		/* no escape sequences at all */
	LOOK_MONOCHROME,
	LOOK_COLOUR,
};

struct cell {
	uint32_t character;	/* 0 in the right half of a wide one */
	enum style style;
};

/* The caller sets the first two, and zeroes the rest. */
struct canvas {
	enum look look;
	bool has_unicode;
	int width, height;
	struct cell *cells;
};

/* Makes it blank, at that size. */
int canvas_reset(struct canvas *canvas, int width, int height);
void canvas_free(struct canvas *canvas);

/* Puts @count of a character; of @ascii, if the terminal has nothing else. */
void canvas_fill(struct canvas *canvas, int x, int y, int count, enum style style,
		 uint32_t character, char ascii);

/* Any bytes are safe. A text wider than @room is cut, and shows that. Returns the next column. */
PRINTF_LIKE(6, 7) int canvas_text(struct canvas *canvas, int x, int y, int room, enum style style,
				  const char *format, ...);

void canvas_bar(struct canvas *canvas, int x, int y, int width, enum style style, double share);

/* Restyles a whole row. */
void canvas_paint(struct canvas *canvas, int y, enum style style);

/* Writes it over the terminal's screen, or, with %LOOK_TEXT, as @height lines. */
void canvas_show(const struct canvas *canvas, int height, FILE *out);

#endif
