// SPDX-License-Identifier: GPL-2.0
/*
 * The main section of a jar's manifest. java.util.jar.Manifest will read the same bytes in the
 * VM, so this accepts what that accepts, and no more.
 */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "manifest.h"

#define MAX_LINE_LENGTH 511
#define MAX_NAME_LENGTH 70
#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

static int check_line(const char *line, size_t length, unsigned int number)
{
	size_t name_length = 0;

	if (memchr(line, '\0', length))
		return fail(-EINVAL, "line %u has a zero byte; save it as UTF-8", number);
	if (length > MAX_LINE_LENGTH)
		return fail(-EINVAL, "line %u is too long; continue it on lines that start with %s",
			    number, "a space");
	if (*line == ' ')
		return number > 1 ? 0 : fail(-EINVAL, "line 1 starts with a space");
	if (length >= 3 && !memcmp(line, "\xef\xbb\xbf", 3))
		return fail(-EINVAL, "it starts with a byte order mark; save it without one");
	/* The line break stops the scan. */
	while (strchr(LETTERS "0123456789-_", line[name_length]))
		name_length++;
	if (!name_length || name_length > MAX_NAME_LENGTH || line[name_length] != ':' ||
	    line[name_length + 1] != ' ')
		return fail(-EINVAL, "line %u is not of the form \"Name: value\": %.*s", number,
			    (int)length, line);
	return 0;
}

static void finish_header(struct manifest *manifest, struct buffer *header)
{
	if (header->size)
		strings_add(&manifest->headers, header->data);
	buffer_truncate(header, 0);
}

int manifest_parse(struct manifest *manifest, const char *text, size_t size)
{
	struct buffer header = {};
	int error = 0;
	size_t at = 0;

	*manifest = (struct manifest){};
	for (unsigned int number = 1; at < size && !error; number++) {
		const char *line = text + at;
		size_t length = 0;

		while (at + length < size && line[length] != '\n' && line[length] != '\r')
			length++;
		if (!length)
			break;
		at += length;
		if (at == size) {
			manifest->lost_last_line = true;
			/*
			 * Java ignores a last line that has no line break, and the header that it
			 * continues.
			 */
			if (*line == ' ')
				buffer_truncate(&header, 0);
			break;
		}
		at += text[at] == '\r' && at + 1 < size && text[at + 1] == '\n' ? 2 : 1;

		error = check_line(line, length, number);
		if (*line == ' ') {
			buffer_add(&header, line + 1, length - 1);
		} else {
			finish_header(manifest, &header);
			buffer_add(&header, line, length);
		}
	}
	finish_header(manifest, &header);
	error = error ?: buffer_check(&header) ?: strings_check(&manifest->headers);
	buffer_free(&header);
	return error;
}

const char *manifest_get(const struct manifest *manifest, const char *name)
{
	size_t length = strlen(name);

	/* The last of several wins. */
	for (size_t i = manifest->headers.count; i--;) {
		const char *header = manifest->headers.item[i];

		if (!strncasecmp(header, name, length) && header[length] == ':')
			return header + length + 2;
	}
	return NULL;
}

/* Decodes percent-escapes in place. Returns false if one is malformed. */
static bool unescape(char *text)
{
	char *out = text;

	for (; *text; text++) {
		if (*text != '%') {
			*out++ = *text;
			continue;
		}
		if (!isxdigit((unsigned char)text[1]) || !isxdigit((unsigned char)text[2]))
			return false;
		*out = strtol((char[]){ text[1], text[2], '\0' }, NULL, 16);
		if (!*out++)
			return false;
		text += 2;
	}
	*out = '\0';
	return true;
}

/* Returns the path in a relative or file: URL, or NULL if it names something remote. */
static char *local_path(char *url)
{
	size_t scheme_length = strspn(url, LETTERS "0123456789+-.");

	*strchrnul(url, '#') = '\0';
	if (!strncasecmp(url, "file:", strlen("file:")))
		url += strlen("file:");
	else if (scheme_length && url[scheme_length] == ':')
		return NULL;
	if (after_prefix(url, "///"))
		url += strlen("//");
	else if (after_prefix(url, "//localhost/"))
		url += strlen("//localhost");
	else if (after_prefix(url, "//"))
		return NULL;
	return unescape(url) ? url : NULL;
}

int manifest_class_path(const struct manifest *manifest, struct strings *paths)
{
	char *urls = strdup(manifest_get(manifest, "Class-Path") ?: ""), *rest = urls, *url;

	if (!urls)
		return fail_no_memory();
	while ((url = strsep(&rest, " \t\f"))) {
		const char *path = local_path(url);

		if (!path || !*path)
			continue;
		/* A URL that ends in a dot segment resolves to one that ends in a slash. */
		if (!strcmp(path, ".") || !strcmp(path, "..") || has_suffix(path, "/.") ||
		    has_suffix(path, "/.."))
			strings_addf(paths, "%s/", path);
		else
			strings_add(paths, path);
	}
	free(urls);
	return strings_check(paths);
}

void manifest_free(struct manifest *manifest)
{
	strings_free(&manifest->headers);
}
