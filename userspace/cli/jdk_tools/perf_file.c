// SPDX-License-Identifier: GPL-2.0
/*
 * Creating and removing the hsperfdata file. Anyone can write to /tmp, so the folder must belong to
 * this user and be writable by nobody else, and no symbolic link is followed.
 *
 * As on HotSpot, a live process holds a lock on its file. The pid in a file's name is not enough to
 * tell that it is stale, since a process in another pid namespace may share the folder.
 */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pwd.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "perf_file.h"

enum { ABSENT, APPEARING, PRESENT, REMOVED };

/* @folder and @name do not change once @state has left ABSENT. */
static atomic_int state;
static int folder = -1;
static char name[16];

static int open_folder(void)
{
	struct passwd entry, *user;
	char room[4096], path[PATH_MAX];
	struct stat status;
	int descriptor;

	if (getpwuid_r(geteuid(), &entry, room, sizeof(room), &user) || !user)
		return -1;
	snprintf(path, sizeof(path), "/tmp/hsperfdata_%s", user->pw_name);
	mkdir(path, 0755);
	descriptor = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	if (descriptor < 0)
		return -1;
	if (!fstat(descriptor, &status) && status.st_uid == geteuid() &&
	    !(status.st_mode & 0022))
		return descriptor;
	close(descriptor);
	return -1;
}

static void remove_if_stale(const char *file)
{
	char *end;
	long pid = strtol(file, &end, 10);
	int descriptor;

	if (*end || pid <= 0 || pid > INT_MAX)
		return;
	if (pid != getpid() && (!kill(pid, 0) || errno != ESRCH))
		return;
	descriptor = openat(folder, file, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	if (descriptor < 0)
		return;
	if (!flock(descriptor, LOCK_EX | LOCK_NB))
		unlinkat(folder, file, 0);
	close(descriptor);
}

/* Removes the files that were left by processes that died of SIGKILL. */
static void remove_stale_files(void)
{
	struct dirent **entries;
	int count = scandirat(folder, ".", &entries, NULL, NULL);

	if (count < 0)
		return;
	while (count--) {
		remove_if_stale(entries[count]->d_name);
		free(entries[count]);
	}
	free(entries);
}

/*
 * The lock lasts as long as the mapping, even after close(). The file is written in full before it
 * is mapped, so that a later store cannot cause SIGBUS on a full disk.
 */
static void *create(const struct buffer *image)
{
	int file = openat(folder, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	void *shared = MAP_FAILED;

	if (file < 0)
		return NULL;
	if (!flock(file, LOCK_EX) && write(file, image->data, image->size) == (ssize_t)image->size)
		shared = mmap(NULL, image->size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
	close(file);
	if (shared != MAP_FAILED)
		return shared;
	unlinkat(folder, name, 0);
	return NULL;
}

void *perf_file_create(const struct buffer *image)
{
	int expected = ABSENT;
	void *shared;

	folder = open_folder();
	if (folder < 0)
		return NULL;
	snprintf(name, sizeof(name), "%d", getpid());
	remove_stale_files();
	if (!atomic_compare_exchange_strong(&state, &expected, APPEARING))
		return NULL;
	shared = create(image);
	state = shared ? PRESENT : REMOVED;
	return shared;
}

void perf_file_remove(void)
{
	int was = ABSENT;

	if (atomic_compare_exchange_strong(&state, &was, REMOVED))
		return;
	/* Another thread is creating the file. Wait, but only for a second, in case /tmp hangs. */
	for (int tries = 0; state == APPEARING && tries < 1000; tries++)
		nanosleep(&(struct timespec){ .tv_nsec = 1000000 }, NULL);
	if (state == PRESENT)
		unlinkat(folder, name, 0);
	state = REMOVED;
}
