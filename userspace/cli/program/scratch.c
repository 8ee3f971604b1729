// SPDX-License-Identifier: GPL-2.0
/* A temporary folder that does not outlive the tool. */
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/file.h"
#include "scratch.h"

#define OPEN_FOLDERS 16

int scratch_create(struct scratch *scratch)
{
	const char *parent = getenv("TMPDIR");
	sigset_t ending;
	int error;

	/*
	 * The folder goes on the class path, where a colon would split it. Root starts scripts
	 * early in the boot, when /tmp may yet be emptied or mounted over, but /run is ready.
	 */
	if (!parent || *parent != '/' || strchr(parent, ':'))
		parent = access("/run", W_OK) ? "/tmp" : "/run";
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

int scratch_link(const struct scratch *scratch, const char *name, const char *target)
{
	char link[PATH_MAX], absolute[PATH_MAX];
	int error = path_join(link, scratch->path, name);

	if (error)
		return error;
	for (char *slash = link + strlen(scratch->path); (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		if (mkdir(link, 0700) && errno != EEXIST)
			return fail_errno("cannot make %s", link);
		*slash = '/';
	}
	if (!realpath(target, absolute) || symlink(absolute, link))
		return fail_errno("cannot link to %s", target);
	return 0;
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
