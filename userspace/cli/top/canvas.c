// SPDX-License-Identifier: GPL-2.0
/* Drawing into cells, and writing them out with the escape sequences of ECMA-48. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "canvas.h"
#include "cli/output/text.h"

/* Only the terminal's own eight colours, so that its theme decides, light or dark. */
static const struct {
	const char *colour, *monochrome;
} renditions[NR_STYLES] = {
	[PLAIN]		= { "", "" },
	[BOLD]		= { ";1", ";1" },
	[FAINT]		= { ";2", ";2" },
	[BANNER]	= { ";1;7;36", ";1;7" },
	[CHOSEN]	= { ";1;36", ";1" },
	[ACCENT]	= { ";36", "" },
	[ALERT]		= { ";1;31", ";1" },
	[EDEN]		= { ";32", "" },
	[SURVIVOR]	= { ";33", "" },
	[OLD]		= { ";34", "" },
	[HUMONGOUS]	= { ";31", "" },
	[METASPACE]	= { ";35", "" },
};

int canvas_reset(struct canvas *canvas, int width, int height)
{
	struct cell *cells = reallocarray(canvas->cells, (size_t)width * height, sizeof(*cells));

	if (!cells)
		return fail_no_memory();
	canvas->cells = cells;
	canvas->width = width;
	canvas->height = height;
	for (int y = 0; y < height; y++)
		canvas_fill(canvas, 0, y, width, PLAIN, ' ', ' ');
	return 0;
}

void canvas_free(struct canvas *canvas)
{
	free(canvas->cells);
}

static void put(struct canvas *canvas, int x, int y, enum style style, uint32_t character)
{
	if (x >= 0 && x < canvas->width && y >= 0 && y < canvas->height)
		canvas->cells[y * canvas->width + x] = (struct cell){ character, style };
}

void canvas_fill(struct canvas *canvas, int x, int y, int count, enum style style,
		 uint32_t character, char ascii)
{
	for (; count > 0; count--)
		put(canvas, x++, y, style, canvas->has_unicode ? character : (uint32_t)ascii);
}

/* One whose width the terminal might see differently becomes a question mark. */
static int take_character(const struct canvas *canvas, const char **text, const char *end,
			  uint32_t *character)
{
	int width;

	*character = text_next(text, end);
	if (!text_is_plain(*character))
		width = 0;
	else
		width = canvas->has_unicode ? wcwidth(*character) : *character < 0x80;
	if (width > 0)
		return width;
	*character = '?';
	return 1;
}

int canvas_text(struct canvas *canvas, int x, int y, int room, enum style style,
		const char *format, ...)
{
	int limit = x + room < canvas->width ? x + room : canvas->width;
	va_list arguments;
	char text[1024];
	const char *end;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	end = text + strlen(text);
	for (const char *at = text; at < end && x < limit;) {
		uint32_t character;
		int width = take_character(canvas, &at, end, &character);

		if (x + width + (at < end) > limit) {
			canvas_fill(canvas, x, y, 1, style, U'…', '+');
			return x + 1;
		}
		put(canvas, x++, y, style, character);
		if (width > 1)
			put(canvas, x++, y, style, 0);
	}
	return x;
}

void canvas_bar(struct canvas *canvas, int x, int y, int width, enum style style, double share)
{
	int halves = !(share > 0) ? 0 : share >= 1 ? 2 * width : (int)(2 * width * share) ?: 1;

	/* Without colour, a thin track is what tells the two parts apart. */
	canvas_fill(canvas, x, y, width, FAINT, U'─', '.');
	canvas_fill(canvas, x, y, halves / 2, style, U'━', '#');
	canvas_fill(canvas, x + halves / 2, y, halves % 2, style, U'╸', '#');
}

void canvas_paint(struct canvas *canvas, int y, enum style style)
{
	for (int x = 0; y < canvas->height && x < canvas->width; x++)
		canvas->cells[y * canvas->width + x].style = style;
}

static void set_style(const struct canvas *canvas, enum style style, FILE *out)
{
	if (canvas->look != LOOK_TEXT)
		fprintf(out, "\033[0%sm", canvas->look == LOOK_COLOUR ? renditions[style].colour :
								      renditions[style].monochrome);
}

/* Returns how many columns it wrote. */
static int show_row(const struct canvas *canvas, const struct cell *row, FILE *out)
{
	enum style style = PLAIN;
	int length = canvas->width;

	while (length && row[length - 1].character == ' ' &&
	       (row[length - 1].style != BANNER || canvas->look == LOOK_TEXT))
		length--;
	for (int x = 0; x < length; x++) {
		if (row[x].style != style)
			set_style(canvas, row[x].style, out);
		style = row[x].style;
		if (row[x].character)
			text_put(out, row[x].character);
	}
	if (style != PLAIN)
		set_style(canvas, PLAIN, out);
	return length;
}

void canvas_show(const struct canvas *canvas, int height, FILE *out)
{
	for (int y = 0; y < height && y < canvas->height; y++) {
		const struct cell *row = &canvas->cells[y * canvas->width];

		if (canvas->look == LOOK_TEXT) {
			show_row(canvas, row, out);
			putc('\n', out);
			continue;
		}
		fprintf(out, "\033[%dH", y + 1);
		/* After the last column, the cursor is still on it. */
		if (show_row(canvas, row, out) < canvas->width)
			fputs("\033[K", out);
	}
}
