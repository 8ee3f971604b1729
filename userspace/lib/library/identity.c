// SPDX-License-Identifier: GPL-2.0
/* Writing a class library's identity, and comparing it with the files as they are now. */
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "common/api_jar.h"
#include "common/file.h"
#include "identity.h"

#define STAMP_SIZE 64

/* Writes a text that changes whenever the file does. Returns false if the caller may not look. */
static bool write_stamp(const char *path, char stamp[STAMP_SIZE])
{
	struct stat status;

	strcpy(stamp, "none");
	if (stat(path, &status))
		return errno != EACCES;
	snprintf(stamp, STAMP_SIZE, "%jd %jd.%09ld", (intmax_t)status.st_size,
		 (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
	return true;
}

static void add_stamp(struct buffer *identity, const char *path)
{
	char stamp[STAMP_SIZE];

	write_stamp(path, stamp);
	buffer_join(identity, "\n", stamp);
}

int identity_write(const struct jdk *jdk, struct buffer *identity)
{
	char api[PATH_MAX], image[PATH_MAX];
	int error = api_jar_find(api) ?: path_join(image, jdk->home, JDK_IMAGE);

	if (error)
		return error;
	buffer_add_text(identity, jdk->version);
	buffer_join(identity, "\n", jdk->runtime_version);
	buffer_join(identity, "\n", jdk->date);
	add_stamp(identity, image);
	add_stamp(identity, api);
	buffer_join(identity, "\n", api);
	return buffer_check(identity);
}

static bool has_changed(const char *path, const char *old_stamp)
{
	char stamp[STAMP_SIZE];

	return write_stamp(path, stamp) && strcmp(stamp, old_stamp);
}

bool identity_is_outdated(const char *java_home, const char *identity)
{
	struct strings lines = {};
	char image[PATH_MAX];
	bool is_outdated;

	strings_split(&lines, identity, '\n');
	is_outdated = lines.count > API_PATH && !path_join(image, java_home, JDK_IMAGE) &&
		      (has_changed(image, lines.item[IMAGE_STAMP]) ||
		       has_changed(lines.item[API_PATH], lines.item[API_STAMP]));
	strings_free(&lines);
	return is_outdated;
}
