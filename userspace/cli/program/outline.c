// SPDX-License-Identifier: GPL-2.0
/* Finding the top-level classes of a Java source file, which takes tokens but no grammar. */
#include <ctype.h>
#include <string.h>

#include "outline.h"

struct token {
	const char *text;
	size_t length;		/* 0 at the end */
};

static const char *skip_blanks(const char *at)
{
	for (;;) {
		at += strspn(at, " \t\f\r\n");
		if (after_prefix(at, "//")) {
			at += strcspn(at, "\r\n");
		} else if (after_prefix(at, "/*")) {
			const char *end = strstr(at + 2, "*/");

			at = end ? end + 2 : at + strlen(at);
		} else {
			return at;
		}
	}
}

static const char *skip_literal(const char *at)
{
	const char *quote = after_prefix(at, "\"\"\"") ? "\"\"\"" : *at == '"' ? "\"" : "'";

	for (at += strlen(quote); *at && !after_prefix(at, quote); at++)
		at += *at == '\\' && at[1];
	return *at ? at + strlen(quote) : at;
}

static bool is_word_byte(unsigned char c)
{
	return isalnum(c) || c == '_' || c == '$' || c >= 0x80;
}

static struct token next_token(struct token last)
{
	const char *start = skip_blanks(last.text + last.length), *end = start;

	if (*start == '"' || *start == '\'')
		end = skip_literal(start);
	else if (!is_word_byte(*start))
		end += !!*start;
	else
		while (is_word_byte(*end))
			end++;
	return (struct token){ start, end - start };
}

static bool is(struct token token, const char *text)
{
	return token.length == strlen(text) && !memcmp(token.text, text, token.length);
}

/* Goes to the end of a package or import declaration, and adds its name to @name if given. */
static struct token scan_declaration(struct token token, struct buffer *name)
{
	while ((token = next_token(token)).length && !is(token, ";"))
		if (name)
			buffer_add(name, token.text, token.length);
	return token;
}

static bool starts_class(struct token token)
{
	/* "record" is a keyword only in front of a name. */
	return is(token, "class") || is(token, "interface") || is(token, "enum") ||
	       (is(token, "record") && is_word_byte(*next_token(token).text));
}

static void note_class(struct outline *outline, const struct buffer *package, struct token name,
		       bool is_public)
{
	if (is_public && !outline->public_class.size)
		buffer_add(&outline->public_class, name.text, name.length);
	if (outline->first_class.size)
		return;
	if (package->size) {
		buffer_add_text(&outline->first_class, package->data);
		buffer_add_byte(&outline->first_class, '.');
	}
	buffer_add(&outline->first_class, name.text, name.length);
}

int outline_scan(struct outline *outline, const char *source)
{
	struct token token = { source, 0 };
	struct buffer package = {};
	bool is_public = false, in_class = false;
	long depth = 0;
	int error;

	*outline = (struct outline){};
	while ((token = next_token(token)).length) {
		/* At the top level, a brace that opens no class opens a method. */
		outline->is_compact |= !depth && !in_class && is(token, "{");
		depth += is(token, "{") + is(token, "(") - is(token, "}") - is(token, ")");
		if (depth)
			continue;
		if (is(token, "}") || is(token, ";")) {
			in_class = false;
		} else if (is(token, "package") || is(token, "import")) {
			token = scan_declaration(token, is(token, "package") ? &package : NULL);
		} else if (is(token, "public")) {
			is_public = true;
		} else if (starts_class(token)) {
			token = next_token(token);
			note_class(outline, &package, token, is_public);
			is_public = false;
			in_class = true;
		}
	}
	if (outline->is_compact)
		outline_free(outline);
	error = buffer_check(&package) ?: buffer_check(&outline->first_class) ?:
		buffer_check(&outline->public_class);
	buffer_free(&package);
	return error;
}

void outline_free(struct outline *outline)
{
	buffer_free(&outline->first_class);
	buffer_free(&outline->public_class);
}
