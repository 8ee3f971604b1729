/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Writing JSON, one value to a line. @key names a member of an object, and is NULL in an array and
 * at the top. Any bytes make a valid string, which is also safe to show in a terminal.
 */
#ifndef KJVM_JSON_H
#define KJVM_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define JSON_MAX_DEPTH 16

/* Set @out, and zero the rest. */
struct json {
	FILE *out;
	int depth;
	bool needs_comma;
	char closer[JSON_MAX_DEPTH];
};

/* Each lasts until its json_end(). */
void json_object(struct json *json, const char *key);
void json_array(struct json *json, const char *key);
void json_end(struct json *json);

/* NULL gives null, and so does a double that is not finite. */
void json_string(struct json *json, const char *key, const char *text);
void json_string_n(struct json *json, const char *key, const char *text, size_t size);
void json_number(struct json *json, const char *key, uint64_t number);
void json_signed(struct json *json, const char *key, int64_t number);
void json_double(struct json *json, const char *key, double number);
void json_bool(struct json *json, const char *key, bool truth);
void json_null(struct json *json, const char *key);

/* An array of @texts, which end with NULL. */
void json_strings(struct json *json, const char *key, const char *const *texts);

#endif
