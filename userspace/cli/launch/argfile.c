// SPDX-License-Identifier: GPL-2.0
/*
 * java's @argfiles. White space separates words, and # starts a comment. Either kind of quote
 * holds white space and #, up to the end of its line at most. A backslash is special only inside
 * quotes, where it escapes a character or continues the line.
 *
 * Where java would drop a character that the writer plainly meant to keep, this refuses the word.
 */
#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "argfile.h"
#include "common/file.h"
#include "libkjvm.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE	"\xc2\xa0"
#define LONGEST_EXCERPT	60

struct scanner {
	const char *start, *at, *end;
	const char *word;	/* where the current one starts */
	unsigned int flags;
};

static bool is_line_break(char c)
{
	return c == '\n' || c == '\r';
}

static bool is_at(const struct scanner *in, const char *text)
{
	return (size_t)(in->end - in->at) >= strlen(text) && !memcmp(in->at, text, strlen(text));
}

/* Returns the size in bytes of the current character if it is white space, and 0 otherwise. */
static size_t space_size(const struct scanner *in)
{
	if (in->at == in->end)
		return 0;
	if (in->flags & ARGFILE_TYPED_BY_HAND && is_at(in, NO_BREAK_SPACE))
		return strlen(NO_BREAK_SPACE);
	return *in->at == ' ' || *in->at == '\t' || *in->at == '\f' || is_line_break(*in->at);
}

static bool is_at_line_end(const struct scanner *in)
{
	return in->at == in->end || is_line_break(*in->at);
}

static void skip_space(struct scanner *in)
{
	while (space_size(in))
		in->at += space_size(in);
}

static void skip_space_and_comments(struct scanner *in)
{
	for (skip_space(in); is_at(in, "#"); skip_space(in))
		while (!is_at_line_end(in))
			in->at++;
}

/* Fails, with a text that quotes the line from the current word on. */
static int refuse(const struct scanner *in, const char *why)
{
	struct scanner rest = { .at = in->word, .end = in->end };

	while (!is_at_line_end(&rest) &&
	       (rest.at - in->word < LONGEST_EXCERPT || (*rest.at & 0xc0) == 0x80))
		rest.at++;
	return fail(-EINVAL, "%s, in: %.*s", why, (int)(rest.at - in->word), in->word);
}

static int scan_escape(struct scanner *in, struct buffer *word)
{
	static const char letters[] = "nrtf\\\"' #", meanings[] = "\n\r\t\f\\\"' #";
	const char *letter;

	if (is_at_line_end(in)) {
		skip_space(in);
		return 0;
	}
	letter = strchr(letters, *in->at);
	if (!letter)
		return refuse(in, "a backslash between quotes would be dropped; write two to keep one");
	buffer_add_byte(word, meanings[letter - letters]);
	in->at++;
	return 0;
}

/* Any byte of a character beyond ASCII counts as a letter. */
static bool is_letter(char c)
{
	return c & 0x80 || isalnum(c);
}

/* Takes the text from the current quote to the one that closes it. */
static int scan_quoted(struct scanner *in, struct buffer *word)
{
	char before = in->at > in->word ? in->at[-1] : ' ', quote = *in->at++;
	bool follows_letter = quote == '\'' && is_letter(before), is_closed;
	bool ends_word = space_size(in);
	int error = 0;

	if (strchr("{[(", before))
		return refuse(in, "a quote would be dropped; put the whole word in the other kind of quotes");
	while (!error && !is_at_line_end(in) && *in->at != quote) {
		char c = *in->at++;

		if (c == '\\')
			error = scan_escape(in, word);
		else
			buffer_add_byte(word, c);
	}
	if (error)
		return error;
	is_closed = !is_at_line_end(in);
	in->at += is_closed;
	/* The apostrophes of "it's what's left" and of "dogs' and cats'" would pass for a pair. */
	if (follows_letter && (!is_closed || ends_word || (in->at < in->end && is_letter(*in->at))))
		return refuse(in, "an apostrophe would be dropped; put the word in double quotes");
	if (!is_closed && in->flags & ARGFILE_TYPED_BY_HAND)
		return refuse(in, "a quote is not closed");
	return 0;
}

/* Finds a curly quote, as a word processor writes it, at the start of a word or of a value. */
static bool is_at_curly_quote(const struct scanner *in)
{
	return (in->at == in->word || in->at[-1] == '=') &&
	       (is_at(in, "\u201c") || is_at(in, "\u201d") || is_at(in, "\u201e") ||
		is_at(in, "\u2018"));
}

static int scan_word(struct scanner *in, struct buffer *word)
{
	struct scanner comment;
	int error = 0;

	in->word = in->at;
	while (!error && in->at < in->end && !space_size(in) && *in->at != '#') {
		if (is_at_curly_quote(in))
			error = refuse(in, "a curly quote holds no words together; write \" or '");
		else if (*in->at == '"' || *in->at == '\'')
			error = scan_quoted(in, word);
		else
			buffer_add_byte(word, *in->at++);
	}
	if (error || !(in->flags & ARGFILE_WHOLE_WORDS) || !is_at(in, "#"))
		return error;
	comment = *in;
	comment.at++;
	if (comment.at == in->end || space_size(&comment))
		return 0;
	return refuse(in, "# would cut a word short; put the word in quotes, or a space before a comment");
}

static size_t line_number(const struct scanner *in)
{
	size_t number = 1;

	for (const char *c = in->start; c < in->word; c++)
		number += *c == '\n' || (*c == '\r' && c[1] != '\n');
	return number;
}

int argfile_split(const char *text, size_t size, unsigned int flags, struct strings *words,
		  size_t *line)
{
	struct scanner in = { text, text, text + size, text, flags };
	struct buffer word = {};
	int error = 0;

	if (is_at(&in, BYTE_ORDER_MARK))
		in.at += strlen(BYTE_ORDER_MARK);
	for (skip_space_and_comments(&in); !error && in.at < in.end; skip_space_and_comments(&in)) {
		error = scan_word(&in, &word);
		strings_add(words, buffer_text(&word));
		buffer_truncate(&word, 0);
	}
	*line = line_number(&in);
	error = error ?: buffer_check(&word) ?: strings_check(words);
	buffer_free(&word);
	return error;
}

int argfile_parse(const char *text, size_t size, struct strings *words)
{
	size_t line;
	int error;

	if (memchr(text, '\0', size))
		return fail(-EINVAL, "it has zero bytes, as UTF-16 does; save it as UTF-8");
	error = argfile_split(text, size, 0, words, &line);
	return error ? fail(error, "line %zu: %s", line, libkjvm_error()) : 0;
}

int argfile_read(const char *path, struct strings *words)
{
	struct buffer text = {};
	int error;

	error = file_read(path, &text) ?: argfile_parse(buffer_text(&text), text.size, words);
	buffer_free(&text);
	return error ? fail(error, "argument file @%s: %s", path, libkjvm_error()) : 0;
}
