// SPDX-License-Identifier: GPL-2.0
/* Expanding the wildcards in a class path, as the java launcher does. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "file.h"
#include "wildcards.h"

static bool is_jar_name(const char *name)
{
	return (has_suffix(name, ".jar") || has_suffix(name, ".JAR")) && !strchr(name, ':');
}

static bool is_wildcard(const char *entry)
{
	return (!strcmp(entry, "*") || has_suffix(entry, "/*")) && access(entry, F_OK);
}

/* java takes the jars in the folder's own order, and keeps a wildcard that matches none. */
static void expand_wildcard(char *wildcard, struct strings *entries)
{
	size_t before = entries->count;
	struct strings names = {};
	char *folder = wildcard;

	folder[strlen(wildcard) - 1] = '\0';
	entries->failed |= folder_list(*folder ? folder : ".", &names) == -ENOMEM;
	for (size_t i = 0; i < names.count; i++)
		if (is_jar_name(names.item[i]))
			strings_addf(entries, "%s%s", folder, names.item[i]);
	if (entries->count == before)
		strings_addf(entries, "%s*", folder);
	strings_free(&names);
}

int class_path_expand(const char *path, struct strings *entries)
{
	struct strings typed = {};
	int error;

	strings_split(&typed, path, ':');
	for (size_t i = 0; i < typed.count; i++) {
		if (is_wildcard(typed.item[i]))
			expand_wildcard(typed.item[i], entries);
		else
			strings_add(entries, typed.item[i]);
	}
	error = strings_check(&typed) ?: strings_check(entries);
	strings_free(&typed);
	return error;
}
