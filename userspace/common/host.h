/* SPDX-License-Identifier: GPL-2.0 */
/* The locale, user and time zone of the process that starts a VM, which the VM cannot see. */
#ifndef KJVM_HOST_H
#define KJVM_HOST_H

#include "buffer.h"

/* A locale's name is language_COUNTRY.encoding@variant. */
struct host_locale {
	char display[64];	/* the name for LC_MESSAGES */
	char format[64];	/* the name for LC_CTYPE */
	char encoding[64];
};

/* Reads the environment's locale, without changing the process's own. */
void host_read_locale(struct host_locale *locale);

/* Whether it is the C locale, which has no characters but ASCII's. */
bool host_locale_is_plain(const struct host_locale *locale);

/* Adds @text, from the command line, to @out in UTF-8 as java would decode it. */
void host_decode(const struct host_locale *locale, const char *text, struct strings *out);

/*
 * Adds user.name, user.language, native.encoding and their like, as "name=value", to @properties,
 * but not those that are already there. @has_wide_names says that the class path is not ASCII.
 */
void host_add_properties(const struct host_locale *locale, bool has_wide_names,
			 struct strings *properties);

/* Returns the value that @properties give to @name, or NULL. */
const char *property_get(const struct strings *properties, const char *name);
void property_set_default(struct strings *properties, const char *name, const char *value);

bool is_ascii(const char *text);

#endif
