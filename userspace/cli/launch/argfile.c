// SPDX-License-Identifier: GPL-2.0
/*
 * java's @argfiles. White space separates words, and # starts a comment. Either kind of quote
 * holds white space and #, up to the end of its line at most. A backslash is special only inside
 * quotes, where it escapes a character or continues the line.
 */
#include <errno.h>
#include <string.h>

#include "argfile.h"
#include "common/file.h"
#include "libkjvm.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct scanner {
	const char *at;
	const char *end;
};

static bool is_line_break(char c)
{
	return c == '\n' || c == '\r';
}

static bool is_space(char c)
{
	return c == ' ' || c == '\t' || c == '\f' || is_line_break(c);
}

static void skip_space(struct scanner *in)
{
	while (in->at < in->end && is_space(*in->at))
		in->at++;
}

static void skip_space_and_comments(struct scanner *in)
{
	for (skip_space(in); in->at < in->end && *in->at == '#'; skip_space(in))
		while (in->at < in->end && !is_line_break(*in->at))
			in->at++;
}

static void scan_escape(struct scanner *in, struct buffer *word)
{
	static const char letters[] = "nrtf", meanings[] = "\n\r\t\f";
	const char *letter;

	if (in->at == in->end)
		return;
	if (is_line_break(*in->at)) {
		skip_space(in);
		return;
	}
	letter = strchr(letters, *in->at);
	buffer_add_byte(word, letter ? meanings[letter - letters] : *in->at);
	in->at++;
}

static void scan_word(struct scanner *in, struct buffer *word)
{
	char quote = 0;

	while (in->at < in->end && !is_line_break(*in->at)) {
		char c = *in->at;

		if (!quote && (is_space(c) || c == '#'))
			break;
		in->at++;
		if (c == quote)
			quote = 0;
		else if (!quote && (c == '"' || c == '\''))
			quote = c;
		else if (quote && c == '\\')
			scan_escape(in, word);
		else
			buffer_add_byte(word, c);
	}
}

int argfile_parse(const char *text, size_t size, struct strings *words)
{
	struct scanner in = { text, text + size };
	struct buffer word = {};
	int error;

	if (memchr(text, '\0', size))
		return fail(-EINVAL, "it has zero bytes, as UTF-16 does; save it as UTF-8");
	if (size >= strlen(BYTE_ORDER_MARK) && after_prefix(text, BYTE_ORDER_MARK))
		in.at += strlen(BYTE_ORDER_MARK);
	for (skip_space_and_comments(&in); in.at < in.end; skip_space_and_comments(&in)) {
		scan_word(&in, &word);
		strings_add(words, buffer_text(&word));
		buffer_truncate(&word, 0);
	}
	error = buffer_check(&word) ?: strings_check(words);
	buffer_free(&word);
	return error;
}

int argfile_read(const char *path, struct strings *words)
{
	struct buffer text = {};
	int error;

	error = file_read(path, &text) ?: argfile_parse(buffer_text(&text), text.size, words);
	buffer_free(&text);
	return error ? fail(error, "argument file @%s: %s", path, libkjvm_error()) : 0;
}
