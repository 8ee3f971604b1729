// SPDX-License-Identifier: GPL-2.0
/* The system properties that come from the host, derived as the java launcher derives them. */
#include <errno.h>
#include <iconv.h>
#include <langinfo.h>
#include <locale.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "file.h"
#include "host.h"

#define ASCII "ANSI_X3.4-1968"
#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

bool is_ascii(const char *text)
{
	for (; *text; text++)
		if (*text & 0x80)
			return false;
	return true;
}

const char *property_get(const struct strings *properties, const char *name)
{
	for (size_t i = properties->count; i--;) {
		const char *rest = after_prefix(properties->item[i], name);

		if (rest && (*rest == '=' || !*rest))
			return rest + !!*rest;
	}
	return NULL;
}

void property_set_default(struct strings *properties, const char *name, const char *value)
{
	if (*value && !property_get(properties, name))
		strings_addf(properties, "%s=%s", name, value);
}

static const char *variable(const char *name)
{
	const char *value = getenv(name);

	return value && *value ? value : NULL;
}

static const char *locale_name(const char *category)
{
	return variable("LC_ALL") ?: variable(category) ?: variable("LANG") ?: "C";
}

/*
 * Loading a locale opens dozens of files. C.UTF-8 is common and its values are fixed, so skip that.
 */
static bool is_plain_utf8(void)
{
	const char *name = variable("LC_ALL");

	for (char **entry = environ; !name && *entry; entry++)
		if (after_prefix(*entry, "LC_"))
			return false;
	name = name ?: variable("LANG") ?: "";
	return !strcmp(name, "C.UTF-8") || !strcmp(name, "C.utf8");
}

static void set_locale(struct host_locale *locale, const char *display, const char *format,
		       const char *encoding)
{
	snprintf(locale->display, sizeof(locale->display), "%s", display);
	snprintf(locale->format, sizeof(locale->format), "%s", format);
	snprintf(locale->encoding, sizeof(locale->encoding), "%s", encoding);
}

void host_read_locale(struct host_locale *locale)
{
	locale_t loaded;

	if (is_plain_utf8()) {
		set_locale(locale, "C.UTF-8", "C.UTF-8", "UTF-8");
		return;
	}
	/*
	 * As with setlocale(), if the locale of any category is not installed, all fall back to
	 * "C".
	 */
	loaded = newlocale(LC_ALL_MASK, "", NULL);
	if (!loaded) {
		set_locale(locale, "C", "C", ASCII);
		return;
	}
	set_locale(locale, locale_name("LC_MESSAGES"), locale_name("LC_CTYPE"),
		   nl_langinfo_l(CODESET, loaded));
	freelocale(loaded);
}

bool host_locale_is_plain(const struct host_locale *locale)
{
	return !strcmp(locale->format, "C") || !strcmp(locale->format, "POSIX");
}

static void convert(iconv_t converter, const char *text, struct buffer *out)
{
	size_t left = strlen(text);
	char *in = (char *)text;

	while (left) {
		char chunk[256], *end = chunk;
		size_t room = sizeof(chunk);
		bool stuck = iconv(converter, &in, &left, &end, &room) == (size_t)-1 &&
			     errno != E2BIG;

		buffer_add(out, chunk, end - chunk);
		if (stuck) {
			buffer_add_text(out, REPLACEMENT_CHARACTER);
			in++;
			left--;
		}
	}
}

void host_decode(const struct host_locale *locale, const char *text, struct strings *out)
{
	struct buffer decoded = {};
	iconv_t converter = (iconv_t)-1;

	if (!is_ascii(text) && strcmp(locale->encoding, "UTF-8"))
		converter = iconv_open("UTF-8", locale->encoding);
	if (converter == (iconv_t)-1) {
		strings_add(out, text);
		return;
	}
	convert(converter, text, &decoded);
	iconv_close(converter);
	strings_add(out, buffer_text(&decoded));
	out->failed |= decoded.failed;
	buffer_free(&decoded);
}

struct locale_parts {
	char language[16];
	char country[16];
};

static struct locale_parts split_locale(const char *name)
{
	struct locale_parts parts = {};

	if (!strcmp(name, "C") || !strcmp(name, "POSIX"))
		name = "en_US";
	else if (after_prefix(name, "C."))
		name = "en";
	if (sscanf(name, "%15[^_.@]_%15[^.@]", parts.language, parts.country) < 1)
		return (struct locale_parts){ .language = "en" };
	return parts;
}

static void add_locale_part(struct strings *properties, const char *name, const char *display,
			    const char *format)
{
	char format_name[32];

	if (property_get(properties, name))
		return;
	property_set_default(properties, name, display);
	snprintf(format_name, sizeof(format_name), "%s.format", name);
	if (strcmp(display, format))
		property_set_default(properties, format_name, format);
}

static void add_locale(const struct host_locale *locale, bool has_wide_names,
		       struct strings *properties)
{
	struct locale_parts display = split_locale(locale->display);
	struct locale_parts format = split_locale(locale->format);

	add_locale_part(properties, "user.language", display.language, format.language);
	add_locale_part(properties, "user.country", display.country, format.country);
	/* These two cannot be set with -D. A VM's file names are UTF-8 whatever the locale. */
	strings_addf(properties, "native.encoding=%s", locale->encoding);
	strings_addf(properties, "sun.jnu.encoding=%s",
		     has_wide_names ? "UTF-8" : locale->encoding);
	if (isatty(STDOUT_FILENO))
		property_set_default(properties, "sun.stdout.encoding", locale->encoding);
	if (isatty(STDERR_FILENO))
		property_set_default(properties, "sun.stderr.encoding", locale->encoding);
}

static void add_user(struct strings *properties)
{
	struct passwd entry, *user = NULL;
	char room[4096];

	getpwuid_r(getuid(), &entry, room, sizeof(room), &user);
	property_set_default(properties, "user.name", user ? user->pw_name : "?");
	property_set_default(properties, "user.home", user ? user->pw_dir : "?");
}

static void add_time_zone(struct strings *properties)
{
	const char *zone = variable("TZ"), *file;
	char link[PATH_MAX] = "";

	if (!zone && readlink("/etc/localtime", link, sizeof(link) - 1) < 0) {
		struct buffer named = {};

		if (!file_read("/etc/timezone", &named))
			sscanf(buffer_text(&named), "%255s", link);
		buffer_free(&named);
	}
	zone = zone ?: link;
	zone += *zone == ':';
	file = strstr(zone, "zoneinfo/");
	if (file)
		zone = file + strlen("zoneinfo/");
	property_set_default(properties, "user.timezone", after_prefix(zone, "posix/") ?: zone);
}

void host_add_properties(const struct host_locale *locale, bool has_wide_names,
			 struct strings *properties)
{
	add_locale(locale, has_wide_names, properties);
	add_user(properties);
	add_time_zone(properties);
}
