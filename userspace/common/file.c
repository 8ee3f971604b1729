// SPDX-License-Identifier: GPL-2.0
/* The host's files and their names. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "file.h"

#define READ_SIZE (64 << 10)
#define MAX_READ_SIZE (1 << 30)

static int map_descriptor(int descriptor, const char *path, struct mapping *mapping)
{
	struct stat status;
	void *data;

	if (fstat(descriptor, &status))
		return fail_errno("cannot read %s", path);
	if (!S_ISREG(status.st_mode))
		return fail(-EINVAL, "cannot read %s: it is not a regular file", path);
	mapping->status = status;
	if (!status.st_size)
		return 0;
	data = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
	if (data == MAP_FAILED)
		return fail_errno("cannot map %s", path);
	*mapping = (struct mapping){ data, status.st_size, status };
	return 0;
}

int file_map(const char *path, struct mapping *mapping)
{
	/* Without O_NONBLOCK, opening a FIFO would block before we could see that it is one. */
	int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	int error;

	*mapping = (struct mapping){};
	if (descriptor < 0)
		return fail_errno("cannot open %s", path);
	error = map_descriptor(descriptor, path, mapping);
	close(descriptor);
	return error;
}

void file_unmap(struct mapping *mapping)
{
	if (mapping->size)
		munmap((void *)mapping->data, mapping->size);
	*mapping = (struct mapping){};
}

int file_read_descriptor(int descriptor, const char *path, struct buffer *contents)
{
	for (size_t start = contents->size; contents->size - start <= MAX_READ_SIZE;) {
		size_t size = contents->size;
		void *room = buffer_extend(contents, READ_SIZE);
		ssize_t got;

		if (!room)
			return fail_no_memory();
		got = TEMP_FAILURE_RETRY(read(descriptor, room, READ_SIZE));
		buffer_truncate(contents, size + (got > 0 ? got : 0));
		if (got <= 0)
			return got ? fail_errno("cannot read %s", path) : 0;
	}
	return fail(-EFBIG, "cannot read %s: it is larger than 1 GiB", path);
}

int file_read(const char *path, struct buffer *contents)
{
	int descriptor = open(path, O_RDONLY | O_CLOEXEC);
	int error;

	if (descriptor < 0)
		return fail_errno("cannot open %s", path);
	error = file_read_descriptor(descriptor, path, contents);
	close(descriptor);
	return error;
}

int write_fully(int descriptor, const void *bytes, size_t size)
{
	while (size) {
		ssize_t written = write(descriptor, bytes, size);

		if (written >= 0) {
			bytes += written;
			size -= written;
		} else if (errno == EAGAIN) {
			poll(&(struct pollfd){ .fd = descriptor, .events = POLLOUT }, 1, -1);
		} else if (errno != EINTR) {
			return -errno;
		}
	}
	return 0;
}

int folder_list(const char *path, struct strings *names)
{
	DIR *folder = opendir(path);
	struct dirent *entry;

	if (!folder)
		return fail_errno("cannot list %s", path);
	while ((entry = readdir(folder)))
		if (strcmp(entry->d_name, ".") && strcmp(entry->d_name, ".."))
			strings_add(names, entry->d_name);
	closedir(folder);
	return strings_check(names);
}

int path_join(char joined[PATH_MAX], const char *folder, const char *name)
{
	const char *slash = !*name || has_suffix(folder, "/") ? "" : "/";

	if (snprintf(joined, PATH_MAX, "%s%s%s", folder, slash, name) >= PATH_MAX)
		return fail(-ENAMETOOLONG, "the path %.200s... is too long", joined);
	return 0;
}

void path_to_parent(char *path)
{
	char *slash = strrchr(path, '/');

	slash[slash == path] = '\0';
}

int path_resolve(char resolved[PATH_MAX], const char *folder, const char *path)
{
	char whole[PATH_MAX], *rest = whole, *name;
	size_t length = 0;
	int error;

	error = path_join(whole, *path == '/' ? "" : folder, path + (*path == '/' && path[1]));
	if (error)
		return error;
	while ((name = strsep(&rest, "/"))) {
		if (!strcmp(name, "..")) {
			while (length && resolved[--length] != '/')
				continue;
		} else if (*name && strcmp(name, ".")) {
			length += sprintf(resolved + length, "/%s", name);
		}
	}
	if (!length)
		resolved[length++] = '/';
	resolved[length] = '\0';
	return 0;
}

const char *path_within(const char *path, const char *folder)
{
	const char *rest = after_prefix(path, folder);

	if (!rest || !*rest || !strcmp(folder, "/"))
		return rest;
	return *rest == '/' ? rest + 1 : NULL;
}
