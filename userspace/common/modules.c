// SPDX-License-Identifier: GPL-2.0
/*
 * The allow-list of modules. The class library is trusted, so a module is listed only if it is
 * pure Java and hands out nothing that breaks encapsulation. For java.desktop and jdk.unsupported
 * that holds only after the changes in lib/library/selection.c.
 */
#include <errno.h>
#include <string.h>

#include "api_jar.h"
#include "modules.h"

/* The first three are BASIC_MODULES. With each module, all that it requires must be here. */
static const char *const modules[] = {
	"java.base",
	"java.logging",
	"java.management",
	"java.compiler",
	"java.datatransfer",
	"java.desktop",
	"java.naming",
	"java.net.http",
	"java.scripting",
	"java.security.sasl",
	"java.sql",
	"java.sql.rowset",
	"java.transaction.xa",
	"java.xml",
	"java.xml.crypto",
	"jdk.charsets",
	"jdk.crypto.ec",
	"jdk.dynalink",
	"jdk.httpserver",
	"jdk.jsobject",
	"jdk.localedata",
	"jdk.management",
	"jdk.net",
	"jdk.nio.mapmode",
	"jdk.random",
	"jdk.unsupported",
	"jdk.xml.dom",
	"jdk.zipfs",
};

_Static_assert(COUNT_OF(modules) < 32, "a set has a bit for each module");

uint32_t modules_named(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(modules); i++)
		if (!strcmp(modules[i], name))
			return 1u << i;
	return 0;
}

void modules_list(uint32_t set, struct strings *names)
{
	for (size_t i = 0; i < COUNT_OF(modules); i++)
		if (set & 1u << i)
			strings_add(names, modules[i]);
}

void modules_join(uint32_t set, const char *separator, struct buffer *text)
{
	for (size_t i = 0; i < COUNT_OF(modules); i++)
		if (set & 1u << i)
			buffer_join(text, separator, modules[i]);
}

static int refuse(const char *name)
{
	struct buffer allowed = {};

	modules_join(ALL_MODULES, ", ", &allowed);
	fail(-EINVAL, "the module %s is not one that can run in the kernel; --add-modules takes %s",
	     name, buffer_text(&allowed));
	buffer_free(&allowed);
	return -EINVAL;
}

int modules_add(uint32_t *set, const char *names)
{
	struct strings list = {};
	int error;

	strings_split(&list, names, ',');
	error = strings_check(&list);
	for (size_t i = 0; i < list.count && !error; i++) {
		const char *name = list.item[i];

		/* These two mean all available modules, and every VM has those already. */
		if (!strcmp(name, "ALL-SYSTEM") || !strcmp(name, "ALL-DEFAULT"))
			continue;
		if (modules_named(name))
			*set |= modules_named(name);
		else if (*name && strcmp(name, API_MODULE))
			error = refuse(name);
	}
	strings_free(&list);
	return error;
}
