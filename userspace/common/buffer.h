/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Growing byte buffers and string lists. A zeroed one is empty. If one runs out of memory, it sets
 * @failed and ignores all later additions, so its user needs to check only once, at the end.
 */
#ifndef KJVM_BUFFER_H
#define KJVM_BUFFER_H

#include <stdbool.h>
#include <stddef.h>

#include "report.h"

/* @data may move when the buffer grows. Unless it is NULL, a zero byte follows its @size bytes. */
struct buffer {
	char *data;
	size_t size;
	size_t capacity;
	bool failed;
};

/* Adds @size bytes for the caller to fill. Returns them, or NULL. */
void *buffer_extend(struct buffer *buffer, size_t size);
void buffer_add(struct buffer *buffer, const void *bytes, size_t size);
void buffer_add_byte(struct buffer *buffer, char byte);
void buffer_add_text(struct buffer *buffer, const char *text);

/* Adds @text, after @separator unless the buffer is empty. */
void buffer_join(struct buffer *buffer, const char *separator, const char *text);
void buffer_truncate(struct buffer *buffer, size_t size);

/* Returns 0, or fails if anything was dropped. */
int buffer_check(const struct buffer *buffer);
void buffer_free(struct buffer *buffer);

static inline const char *buffer_text(const struct buffer *buffer)
{
	return buffer->data ?: "";
}

/* The list owns its strings. Unless @item is NULL, a NULL follows its @count items. */
struct strings {
	char **item;
	size_t count;
	size_t capacity;
	bool failed;
};

void strings_add(struct strings *list, const char *text);
PRINTF_LIKE(2, 3) void strings_addf(struct strings *list, const char *format, ...);

/* Adds the parts of @text between @separator bytes, the empty ones too. */
void strings_split(struct strings *list, const char *text, char separator);
bool strings_contain(const struct strings *list, const char *text);
int strings_check(const struct strings *list);
void strings_free(struct strings *list);

/* Returns what follows @prefix in @text, or NULL if @text does not start with it. */
const char *after_prefix(const char *text, const char *prefix);
bool has_suffix(const char *text, const char *suffix);

#endif
