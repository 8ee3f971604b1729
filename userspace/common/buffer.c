// SPDX-License-Identifier: GPL-2.0
/* Growing byte buffers and string lists. */
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "buffer.h"

void *buffer_extend(struct buffer *buffer, size_t size)
{
	if (buffer->failed || size > SIZE_MAX / 4 - buffer->size)
		goto failed;
	if (buffer->size + size >= buffer->capacity) {
		size_t capacity = 2 * buffer->size + size + 64;
		char *data = realloc(buffer->data, capacity);

		if (!data)
			goto failed;
		buffer->data = data;
		buffer->capacity = capacity;
	}
	buffer->size += size;
	buffer->data[buffer->size] = '\0';
	return buffer->data + buffer->size - size;

failed:
	buffer->failed = true;
	return NULL;
}

void buffer_add(struct buffer *buffer, const void *bytes, size_t size)
{
	void *room = buffer_extend(buffer, size);

	if (room && size)
		memcpy(room, bytes, size);
}

void buffer_add_byte(struct buffer *buffer, char byte)
{
	buffer_add(buffer, &byte, 1);
}

void buffer_add_text(struct buffer *buffer, const char *text)
{
	buffer_add(buffer, text, strlen(text));
}

void buffer_join(struct buffer *buffer, const char *separator, const char *text)
{
	if (buffer->size)
		buffer_add_text(buffer, separator);
	buffer_add_text(buffer, text);
}

void buffer_truncate(struct buffer *buffer, size_t size)
{
	if (size < buffer->size) {
		buffer->size = size;
		buffer->data[size] = '\0';
	}
}

int buffer_check(const struct buffer *buffer)
{
	return buffer->failed ? fail_no_memory() : 0;
}

void buffer_free(struct buffer *buffer)
{
	free(buffer->data);
	*buffer = (struct buffer){};
}

/* Takes ownership of @text, which is NULL if it could not be allocated. */
static void strings_adopt(struct strings *list, char *text)
{
	if (!text || list->failed)
		goto failed;
	if (list->count + 1 >= list->capacity) {
		size_t capacity = 2 * list->capacity + 8;
		char **item = reallocarray(list->item, capacity, sizeof(*item));

		if (!item)
			goto failed;
		list->item = item;
		list->capacity = capacity;
	}
	list->item[list->count++] = text;
	list->item[list->count] = NULL;
	return;

failed:
	free(text);
	list->failed = true;
}

void strings_add(struct strings *list, const char *text)
{
	strings_adopt(list, strdup(text));
}

void strings_addf(struct strings *list, const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	if (vasprintf(&text, format, arguments) < 0)
		text = NULL;
	va_end(arguments);
	strings_adopt(list, text);
}

void strings_split(struct strings *list, const char *text, char separator)
{
	const char *end;

	do {
		end = strchrnul(text, separator);
		strings_adopt(list, strndup(text, end - text));
		text = end + 1;
	} while (*end);
}

bool strings_contain(const struct strings *list, const char *text)
{
	for (size_t i = 0; i < list->count; i++)
		if (!strcmp(list->item[i], text))
			return true;
	return false;
}

int strings_check(const struct strings *list)
{
	return list->failed ? fail_no_memory() : 0;
}

void strings_free(struct strings *list)
{
	for (size_t i = 0; i < list->count; i++)
		free(list->item[i]);
	free(list->item);
	*list = (struct strings){};
}

const char *after_prefix(const char *text, const char *prefix)
{
	size_t length = strlen(prefix);

	return strncmp(text, prefix, length) ? NULL : text + length;
}

bool has_suffix(const char *text, const char *suffix)
{
	size_t length = strlen(text), suffix_length = strlen(suffix);

	return length >= suffix_length && !strcmp(text + length - suffix_length, suffix);
}
