/* SPDX-License-Identifier: GPL-2.0 */
/* Drawing text and bars in an ncurses window. Whatever falls outside the window is dropped. */
#ifndef KJVM_DRAW_H
#define KJVM_DRAW_H

#define NCURSES_WIDECHAR 1

#include <curses.h>
#include <stdint.h>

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

/* Gives the styles their colours, if the terminal has any. Until then they are monochrome. */
void draw_enable_colour(void);
bool draw_has_colour(void);

/* Whether the locale's encoding is UTF-8. Otherwise only ASCII is drawn. */
bool draw_has_unicode(void);

/* Draws @character @count times, or @ascii in its place if there is no Unicode. */
void draw_fill(WINDOW *window, int x, int y, int count, enum style style, wchar_t character,
	       char ascii);

/*
 * Draws a text, in which any bytes are safe: none reaches the terminal as a control character.
 * If it is wider than @room, it is cut and ends in an ellipsis. Returns the column after it.
 */
PRINTF_LIKE(6, 7) int draw_text(WINDOW *window, int x, int y, int room, enum style style,
				const char *format, ...);

/* Draws a bar of which @share, from 0 to 1, is filled. */
void draw_bar(WINDOW *window, int x, int y, int width, enum style style, double share);

void draw_restyle_row(WINDOW *window, int y, enum style style);

#endif
