// SPDX-License-Identifier: GPL-2.0
/* Decoding names, and escaping them for a terminal. */
#include <stdlib.h>
#include <string.h>

#include "text.h"

static bool is_between(uint32_t character, uint32_t first, uint32_t last)
{
	return character >= first && character <= last;
}

static uint32_t next_sequence(const char **text, const char *end)
{
	static const uint32_t least[] = { 0, 0x80, 0x800, 0x10000 };
	const unsigned char *at = (const unsigned char *)(*text)++;
	uint32_t first = *at, more = (first >= 0xc0) + (first >= 0xe0) + (first >= 0xf0);
	uint32_t character = first & (0x3f >> more);

	if (first < 0x80)
		return first;
	if (!more || first >= 0xf8 || end - *text < more)
		return TEXT_BAD_BYTE + first;
	for (uint32_t i = 1; i <= more; i++) {
		if ((at[i] & 0xc0) != 0x80)
			return TEXT_BAD_BYTE + first;
		character = character << 6 | (at[i] & 0x3f);
	}
	/* The JVM writes U+0000 in two bytes. */
	if (!is_between(character, least[more], TEXT_BAD_BYTE - 1) && (character || more != 1))
		return TEXT_BAD_BYTE + first;
	*text += more;
	return character;
}

uint32_t text_next(const char **text, const char *end)
{
	uint32_t high = next_sequence(text, end), low;
	const char *rest = *text;

	if (!is_between(high, 0xd800, 0xdbff) || rest == end)
		return high;
	low = next_sequence(&rest, end);
	if (!is_between(low, 0xdc00, 0xdfff))
		return high;
	*text = rest;
	return 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
}

bool text_is_plain(uint32_t character)
{
	return is_between(character, ' ', TEXT_BAD_BYTE - 1) &&
	       !is_between(character, 0x7f, 0x9f) && !is_between(character, 0x2028, 0x202e) &&
	       !is_between(character, 0x2066, 0x2069) && !is_between(character, 0xd800, 0xdfff);
}

void text_put(FILE *out, uint32_t character)
{
	static const unsigned char lead[] = { 0, 0xc0, 0xe0, 0xf0 };
	int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);

	putc(lead[more] | character >> 6 * more, out);
	while (more--)
		putc(0x80 | (character >> 6 * more & 0x3f), out);
}

void print_text_n(FILE *out, const char *text, size_t size)
{
	for (const char *end = text + size; text < end;) {
		uint32_t character = text_next(&text, end);

		if (text_is_plain(character))
			text_put(out, character);
		else if (character == '\n' || character == '\r' || character == '\t')
			fputs(character == '\n' ? "\\n" : character == '\r' ? "\\r" : "\\t", out);
		else if (character < 0x80 || character >= TEXT_BAD_BYTE)
			fprintf(out, "\\x%02x", character & 0xff);
		else
			fprintf(out, "\\u%04x", character);
	}
}

void print_text(FILE *out, const char *text)
{
	print_text_n(out, text, strlen(text));
}

char *printable(const char *text)
{
	char *copy = NULL;
	size_t size;
	FILE *out = open_memstream(&copy, &size);

	if (!out)
		return NULL;
	print_text(out, text);
	if (!fclose(out))
		return copy;
	free(copy);
	return NULL;
}
