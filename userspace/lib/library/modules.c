// SPDX-License-Identifier: GPL-2.0
/*
 * The allow-list of modules. The class library is trusted, so a module is listed only if it is
 * pure Java and hands out nothing that breaks encapsulation, as jdk.unsupported does.
 */
#include <errno.h>
#include <string.h>

#include "api.h"
#include "modules.h"

enum module {
	BASE,
	LOGGING,
	MANAGEMENT,
	COMPILER,
	DATATRANSFER,
	NAMING,
	SCRIPTING,
	SASL,
	SQL,
	ROWSET,
	XA,
	XML,
	XML_CRYPTO,
	CHARSETS,
	CRYPTO_EC,
	DYNALINK,
	LOCALEDATA,
	RANDOM,
	XML_DOM,
	ZIPFS,
	NR_MODULES
};

#define NEEDS(module) (1u << (module))
#define SQL_NEEDS (NEEDS(XA) | NEEDS(XML))

_Static_assert(DEFAULT_MODULES == (NEEDS(BASE) | NEEDS(LOGGING) | NEEDS(MANAGEMENT)), "defaults");

/* @requires is transitive, and leaves out the default modules. */
static const struct {
	const char *name;
	uint32_t requires;
} modules[NR_MODULES] = {
	[BASE]		= { "java.base" },
	[LOGGING]	= { "java.logging" },
	[MANAGEMENT]	= { "java.management" },
	[COMPILER]	= { "java.compiler" },
	[DATATRANSFER]	= { "java.datatransfer" },
	[NAMING]	= { "java.naming", NEEDS(SASL) },
	[SCRIPTING]	= { "java.scripting" },
	[SASL]		= { "java.security.sasl" },
	[SQL]		= { "java.sql", SQL_NEEDS },
	[ROWSET]	= { "java.sql.rowset",
			    NEEDS(NAMING) | NEEDS(SASL) | NEEDS(SQL) | SQL_NEEDS },
	[XA]		= { "java.transaction.xa" },
	[XML]		= { "java.xml" },
	[XML_CRYPTO]	= { "java.xml.crypto", NEEDS(XML) },
	[CHARSETS]	= { "jdk.charsets" },
	[CRYPTO_EC]	= { "jdk.crypto.ec" },
	[DYNALINK]	= { "jdk.dynalink" },
	[LOCALEDATA]	= { "jdk.localedata" },
	[RANDOM]	= { "jdk.random" },
	[XML_DOM]	= { "jdk.xml.dom", NEEDS(XML) },
	[ZIPFS]		= { "jdk.zipfs" },
};

uint32_t modules_named(const char *name)
{
	for (int i = 0; i < NR_MODULES; i++)
		if (!strcmp(modules[i].name, name))
			return NEEDS(i) | modules[i].requires | DEFAULT_MODULES;
	return 0;
}

void modules_list(uint32_t set, struct strings *names)
{
	for (int i = 0; i < NR_MODULES; i++)
		if (set & NEEDS(i))
			strings_add(names, modules[i].name);
}

void modules_join(uint32_t set, const char *separator, struct buffer *text)
{
	for (int i = 0; i < NR_MODULES; i++)
		if (set & NEEDS(i))
			buffer_join(text, separator, modules[i].name);
}

static int refuse(const char *name)
{
	const char *why = after_prefix(name, "jdk.unsupported") ?
		"would give programs Unsafe, and with it the kernel's memory" :
		"is not one that can run in the kernel";
	struct buffer allowed = {};

	modules_join(~DEFAULT_MODULES, ", ", &allowed);
	fail(-EINVAL, "the module %s %s; --add-modules takes %s", name, why, buffer_text(&allowed));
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

		if (!strcmp(name, "ALL-SYSTEM") || !strcmp(name, "ALL-DEFAULT"))
			*set |= NEEDS(NR_MODULES) - 1;
		else if (modules_named(name))
			*set |= modules_named(name);
		else if (*name && strcmp(name, API_MODULE))
			error = refuse(name);
	}
	strings_free(&list);
	return error;
}
