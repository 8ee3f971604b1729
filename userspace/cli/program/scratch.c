// SPDX-License-Identifier: GPL-2.0
/* A temporary folder that does not outlive the tool. */
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/file.h"
#include "scratch.h"

#define OPEN_FOLDERS 16

/* Root starts scripts early in the boot, when /tmp may yet be emptied or mounted over. */
const char *scratch_default_parent(void)
{
	return access("/run", W_OK) ? "/tmp" : "/run";
}

int scratch_create(struct scratch *scratch)
{
	const char *parent = getenv("TMPDIR");
	sigset_t ending;
	int error;

	/* The folder goes on the class path, where a colon would split it. */
	if (!parent || *parent != '/' || strchr(parent, ':'))
		parent = scratch_default_parent();
	sigemptyset(&ending);
	sigaddset(&ending, SIGHUP);
	sigaddset(&ending, SIGINT);
	sigaddset(&ending, SIGTERM);
	pthread_sigmask(SIG_BLOCK, &ending, &scratch->old_mask);

	error = path_join(scratch->path, parent, "kjvm-XXXXXX");
	if (!error && !mkdtemp(scratch->path))
		error = fail_errno("cannot make a folder in %s (TMPDIR names another)", parent);
	if (error) {
		scratch->path[0] = '\0';
		pthread_sigmask(SIG_SETMASK, &scratch->old_mask, NULL);
	}
	return error;
}

/* Gives the @path of @name in the folder, and makes the folders above it. */
static int make_room(const struct scratch *scratch, const char *name, char path[PATH_MAX])
{
	int error = path_join(path, scratch->path, name);

	if (error)
		return error;
	for (char *slash = path + strlen(scratch->path); (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		if (mkdir(path, 0700) && errno != EEXIST)
			return fail_errno("cannot make %s", path);
		*slash = '/';
	}
	return 0;
}

int scratch_link(const struct scratch *scratch, const char *name, const char *target)
{
	char link[PATH_MAX], absolute[PATH_MAX];
	int error = make_room(scratch, name, link);

	if (!error && (!realpath(target, absolute) || symlink(absolute, link)))
		return fail_errno("cannot link to %s", target);
	return error;
}

int scratch_write(const struct scratch *scratch, const char *name, const void *bytes, size_t size)
{
	char path[PATH_MAX];
	int descriptor, error = make_room(scratch, name, path);

	if (error)
		return error;
	descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	if (descriptor < 0)
		return fail_errno("cannot make %s", path);
	error = write_fully(descriptor, bytes, size);
	close(descriptor);
	return error ? fail(error, "cannot write %s: %s", path, strerror(-error)) : 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *where)
{
	remove(path);
	return 0;
}

void scratch_remove(struct scratch *scratch)
{
	if (!scratch->path[0])
		return;
	nftw(scratch->path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
	scratch->path[0] = '\0';
	pthread_sigmask(SIG_SETMASK, &scratch->old_mask, NULL);
}
