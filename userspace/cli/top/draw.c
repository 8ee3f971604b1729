// SPDX-License-Identifier: GPL-2.0
/* The styles of kjvm top, and drawing with them. */
#include <langinfo.h>
#include <stdarg.h>
#include <string.h>
#include <wchar.h>

#include "cli/output/text.h"
#include "draw.h"

#define DEFAULT_COLOUR (-1)

/*
 * Only the eight basic colours are used, so that the terminal's theme, light or dark, decides the
 * shades. A style's number is also the number of its colour pair.
 */
static const struct {
	attr_t attributes;
	short colour;
} styles[NR_STYLES] = {
	[PLAIN]		= { A_NORMAL, DEFAULT_COLOUR },
	[BOLD]		= { A_BOLD, DEFAULT_COLOUR },
	[FAINT]		= { A_DIM, DEFAULT_COLOUR },
	[BANNER]	= { A_BOLD | A_REVERSE, COLOR_CYAN },
	[CHOSEN]	= { A_BOLD, COLOR_CYAN },
	[ACCENT]	= { A_NORMAL, COLOR_CYAN },
	[ALERT]		= { A_BOLD, COLOR_RED },
	[EDEN]		= { A_NORMAL, COLOR_GREEN },
	[SURVIVOR]	= { A_NORMAL, COLOR_YELLOW },
	[OLD]		= { A_NORMAL, COLOR_BLUE },
	[HUMONGOUS]	= { A_NORMAL, COLOR_RED },
	[METASPACE]	= { A_NORMAL, COLOR_MAGENTA },
};

static bool has_colour;

void draw_enable_colour(void)
{
	has_colour = has_colors() && start_color() == OK && use_default_colors() == OK;
	for (int style = PLAIN + 1; has_colour && style < NR_STYLES; style++)
		init_pair(style, styles[style].colour, DEFAULT_COLOUR);
}

bool draw_has_colour(void)
{
	return has_colour;
}

bool draw_has_unicode(void)
{
	return !strcmp(nl_langinfo(CODESET), "UTF-8");
}

static short colour_pair(enum style style)
{
	return has_colour ? style : 0;
}

static void put(WINDOW *window, int x, int y, enum style style, wchar_t character)
{
	wattr_set(window, styles[style].attributes, colour_pair(style), NULL);
	mvwaddnwstr(window, y, x, &character, 1);
}

void draw_fill(WINDOW *window, int x, int y, int count, enum style style, wchar_t character,
	       char ascii)
{
	if (!draw_has_unicode())
		character = ascii;
	for (; count > 0; count--)
		put(window, x++, y, style, character);
}

/*
 * Takes the next character of a text, and returns its width in columns. Control characters, and
 * others that have no width of their own, become question marks.
 */
static int take_character(const char **text, const char *end, uint32_t *character)
{
	int width;

	*character = text_next(text, end);
	if (!text_is_plain(*character))
		width = 0;
	else
		width = draw_has_unicode() ? wcwidth(*character) : *character < 0x80;
	if (width > 0)
		return width;
	*character = '?';
	return 1;
}

int draw_text(WINDOW *window, int x, int y, int room, enum style style, const char *format, ...)
{
	int limit = x + room < getmaxx(window) ? x + room : getmaxx(window);
	va_list arguments;
	char text[1024];
	const char *end;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	end = text + strlen(text);
	for (const char *at = text; at < end && x < limit;) {
		uint32_t character;
		int width = take_character(&at, end, &character);

		if (x + width + (at < end) > limit) {
			draw_fill(window, x, y, 1, style, L'…', '+');
			return x + 1;
		}
		put(window, x, y, style, character);
		x += width;
	}
	return x;
}

void draw_bar(WINDOW *window, int x, int y, int width, enum style style, double share)
{
	int halves = !(share > 0) ? 0 : share >= 1 ? 2 * width : (int)(2 * width * share) ?: 1;

	/* The empty part is a thinner line, so that it can be told apart without colour. */
	draw_fill(window, x, y, width, FAINT, L'─', '.');
	draw_fill(window, x, y, halves / 2, style, L'━', '#');
	draw_fill(window, x + halves / 2, y, halves % 2, style, L'╸', '#');
}

void draw_restyle_row(WINDOW *window, int y, enum style style)
{
	mvwchgat(window, y, 0, -1, styles[style].attributes, colour_pair(style), NULL);
}
