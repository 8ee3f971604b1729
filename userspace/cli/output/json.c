// SPDX-License-Identifier: GPL-2.0
/* Writing JSON. */
#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "json.h"
#include "text.h"

#define REPLACEMENT_CHARACTER 0xfffd

static void quote(FILE *out, const char *text, size_t size)
{
	putc('"', out);
	for (const char *end = text + size; text < end;) {
		uint32_t character = text_next(&text, end);

		if (character == '"' || character == '\\')
			fprintf(out, "\\%c", character);
		else if (text_is_plain(character))
			text_put(out, character);
		else if (character >= 0xd800)	/* strict readers refuse a lone surrogate */
			text_put(out, REPLACEMENT_CHARACTER);
		else
			fprintf(out, "\\u%04x", character);
	}
	putc('"', out);
}

static void begin_value(struct json *json, const char *key)
{
	if (json->needs_comma)
		putc(',', json->out);
	if (key) {
		quote(json->out, key, strlen(key));
		putc(':', json->out);
	}
	json->needs_comma = true;
}

static void open_value(struct json *json, const char *key, char opener, char closer)
{
	assert(json->depth < JSON_MAX_DEPTH);
	begin_value(json, key);
	putc(opener, json->out);
	json->closer[json->depth++] = closer;
	json->needs_comma = false;
}

void json_object(struct json *json, const char *key)
{
	open_value(json, key, '{', '}');
}

void json_array(struct json *json, const char *key)
{
	open_value(json, key, '[', ']');
}

void json_end(struct json *json)
{
	putc(json->closer[--json->depth], json->out);
	json->needs_comma = json->depth;
	if (!json->depth)
		putc('\n', json->out);
}

void json_string_n(struct json *json, const char *key, const char *text, size_t size)
{
	begin_value(json, key);
	quote(json->out, text, size);
}

void json_string(struct json *json, const char *key, const char *text)
{
	if (text)
		json_string_n(json, key, text, strlen(text));
	else
		json_null(json, key);
}

void json_strings(struct json *json, const char *key, const char *const *texts)
{
	json_array(json, key);
	for (; *texts; texts++)
		json_string(json, NULL, *texts);
	json_end(json);
}

void json_number(struct json *json, const char *key, uint64_t number)
{
	begin_value(json, key);
	fprintf(json->out, "%" PRIu64, number);
}

void json_signed(struct json *json, const char *key, int64_t number)
{
	begin_value(json, key);
	fprintf(json->out, "%" PRId64, number);
}

void json_double(struct json *json, const char *key, double number)
{
	begin_value(json, key);
	if (isfinite(number))
		fprintf(json->out, "%.15g", number);
	else
		fputs("null", json->out);
}

void json_bool(struct json *json, const char *key, bool truth)
{
	begin_value(json, key);
	fputs(truth ? "true" : "false", json->out);
}

void json_null(struct json *json, const char *key)
{
	begin_value(json, key);
	fputs("null", json->out);
}
