// SPDX-License-Identifier: GPL-2.0
/*
 * Writing a file that appears only when it is complete. Where the file system has O_TMPFILE,
 * nothing is left behind even if the process is killed.
 */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/report.h"
#include "new_file.h"

#define DESCRIPTORS "/proc/self/fd"

static int fail_to_create(const struct new_file *file, int number)
{
	return fail(-number, "Unable to create %s: %s", file->path, strerror(number));
}

static int open_unnamed(const char *path)
{
	char copy[PATH_MAX];

	if (access(DESCRIPTORS, X_OK))
		return -1;
	snprintf(copy, sizeof(copy), "%s", path);
	return open(dirname(copy), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
}

static int open_temporary(struct new_file *file)
{
	int descriptor = -1;

	errno = ENAMETOOLONG;
	if (snprintf(file->temporary, PATH_MAX, "%s.part-XXXXXX", file->path) < PATH_MAX)
		descriptor = mkostemp(file->temporary, O_CLOEXEC);
	if (descriptor < 0)
		*file->temporary = '\0';
	return descriptor;
}

/* O_CREAT makes the kernel apply fs.protected_fifos, which refuses another user's FIFO in /tmp. */
static int open_in_place(const char *path)
{
	return open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY, 0600);
}

int new_file_open(struct new_file *file, const char *path, bool overwrite)
{
	struct stat status;
	bool exists, is_link;

	*file = (struct new_file){ .descriptor = -1, .path = path, .overwrites = overwrite };
	exists = !lstat(path, &status);
	if (!exists && (errno != ENOENT || !*path || path[strlen(path) - 1] == '/'))
		return fail_to_create(file, errno);
	if (exists && !overwrite)
		return fail_to_create(file, EEXIST);
	is_link = exists && S_ISLNK(status.st_mode);
	file->is_in_place = exists && !stat(path, &status) && !S_ISREG(status.st_mode);
	/* Publishing would replace the link itself, which could be /dev/stdout, so refuse. */
	if (is_link && !file->is_in_place)
		return fail(-ELOOP, "Unable to create %s: %s", path,
			    "it is a symbolic link; name the file itself");
	file->descriptor = file->is_in_place ? open_in_place(path) : open_unnamed(path);
	if (file->descriptor < 0 && !file->is_in_place)
		file->descriptor = open_temporary(file);
	return file->descriptor < 0 ? fail_to_create(file, errno) : 0;
}

static int link_unnamed(const struct new_file *file)
{
	char source[64];

	snprintf(source, sizeof(source), DESCRIPTORS "/%d", file->descriptor);
	if (file->overwrites)
		unlink(file->path);
	return linkat(AT_FDCWD, source, AT_FDCWD, file->path, AT_SYMLINK_FOLLOW);
}

static int rename_temporary(struct new_file *file)
{
	/* A network file system may not report a full disk until fsync(). */
	if (fsync(file->descriptor))
		return -1;
	if (renameat2(AT_FDCWD, file->temporary, AT_FDCWD, file->path,
		      file->overwrites ? 0 : RENAME_NOREPLACE))
		return errno == EINVAL ? link(file->temporary, file->path) : -1;
	*file->temporary = '\0';
	return 0;
}

int new_file_publish(struct new_file *file)
{
	if (file->is_in_place || !(*file->temporary ? rename_temporary(file) : link_unnamed(file)))
		return 0;
	return fail_to_create(file, errno);
}

void new_file_close(struct new_file *file)
{
	if (*file->temporary)
		unlink(file->temporary);
	if (file->descriptor >= 0)
		close(file->descriptor);
}
