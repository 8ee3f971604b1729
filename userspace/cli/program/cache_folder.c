// SPDX-License-Identifier: GPL-2.0
/*
 * The folder of compiled programs. Its files are run with the user's rights, and under sudo the
 * environment may name another user's home. So every check is made on an open descriptor, and all
 * later work goes through that descriptor. There are no locks: a file is replaced by renaming
 * another over it, and one that is removed stays whole for a reader who has it open.
 */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cache_folder.h"
#include "common/file.h"
#include "scratch.h"

#define MAX_FILES	256
#define MAX_TOTAL_SIZE	(32 << 20)

static bool is_private(int descriptor)
{
	struct stat status;

	return !fstat(descriptor, &status) && status.st_uid == geteuid() &&
	       !(status.st_mode & 0022);
}

/*
 * Opens the folder @name in @parent, making it if need be, and closes @parent. It refuses to go
 * through another user's folder, in which that user could have put a link to anywhere.
 */
static int descend(int parent, const char *name, int flags)
{
	struct stat status;
	int child = -1;

	if (!fstat(parent, &status) && (!status.st_uid || status.st_uid == geteuid())) {
		mkdirat(parent, name, 0700);
		child = openat(parent, name, O_PATH | O_DIRECTORY | O_CLOEXEC | flags);
	}
	close(parent);
	return child;
}

/* Opens @below in the absolute path @base, if that is a private folder that can be written to. */
static int open_private(const char *base, const char *below)
{
	char path[PATH_MAX], *rest = path;
	int folder;

	if (*base != '/' || path_resolve(path, base, below))
		return -1;
	folder = open("/", O_PATH | O_CLOEXEC);
	for (rest++; rest && folder >= 0;) {
		const char *name = strsep(&rest, "/");

		folder = descend(folder, name, rest ? 0 : O_NOFOLLOW);
	}
	if (folder < 0 || (is_private(folder) && !faccessat(folder, ".", W_OK, 0)))
		return folder;
	close(folder);
	return -1;
}

static int open_in_home(void)
{
	const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
	const struct passwd *user;

	if (caches && *caches)
		return open_private(caches, "kjvm/classes");
	/* systemd gives a service no HOME. */
	user = home ? NULL : getpwuid(geteuid());
	if (user)
		home = user->pw_dir;
	return home && !access(home, F_OK) ? open_private(home, ".cache/kjvm/classes") : -1;
}

int cache_folder_open(void)
{
	int folder = open_in_home();
	char name[32];

	snprintf(name, sizeof(name), "kjvm-classes-%u", geteuid());
	return folder >= 0 ? folder : open_private(scratch_default_parent(), name);
}

bool cache_folder_read(int folder, const char *name, struct buffer *contents)
{
	int file = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	bool is_read;

	if (file < 0)
		return false;
	is_read = is_private(file) && !file_read_descriptor(file, name, contents);
	if (is_read)
		futimens(file, NULL);
	close(file);
	return is_read;
}

struct kept_file {
	const char *name;
	struct timespec used;
	off_t size;
};

static int latest_first(const void *left, const void *right)
{
	const struct kept_file *one = left, *other = right;

	return is_later(other->used, one->used) - is_later(one->used, other->used);
}

/* This also removes, in time, what a writer that was killed has left behind. */
static void remove_excess(int folder, struct dirent **names, int count)
{
	struct kept_file *files = calloc(count, sizeof(*files));
	struct stat status;
	off_t total = 0;
	int found = 0;

	if (!files)
		return;
	for (int i = 0; i < count; i++) {
		const char *name = names[i]->d_name;

		if (!fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) && S_ISREG(status.st_mode))
			files[found++] = (struct kept_file){ name, status.st_mtim, status.st_size };
	}
	qsort(files, found, sizeof(*files), latest_first);
	for (int i = 0; i < found; i++) {
		total += files[i].size;
		if (i >= MAX_FILES || total > MAX_TOTAL_SIZE)
			unlinkat(folder, files[i].name, 0);
	}
	free(files);
}

static void trim(int folder)
{
	struct dirent **names;
	int count = scandirat(folder, ".", &names, NULL, NULL);

	if (count < 0)
		return;
	remove_excess(folder, names, count);
	while (count--)
		free(names[count]);
	free(names);
}

void cache_folder_write(int folder, const char *name, const struct buffer *contents)
{
	char temporary[NAME_MAX];
	int file, error;

	/* One large program must not push all the others out. */
	if (contents->size > MAX_TOTAL_SIZE / 2)
		return;
	snprintf(temporary, sizeof(temporary), "%s.%d", name, getpid());
	file = openat(folder, temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	if (file < 0)
		return;
	error = write_fully(file, contents->data, contents->size);
	if (close(file) || error || renameat(folder, temporary, folder, name))
		unlinkat(folder, temporary, 0);
	trim(folder);
}
