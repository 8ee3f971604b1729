// SPDX-License-Identifier: GPL-2.0
/* From --allow-read and --allow-write to the descriptors that the kernel works beneath. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/file.h"
#include "grants.h"
#include "uapi/kjvm_paths.h"

static const char *option_for(bool is_writable)
{
	return is_writable ? "--allow-write" : "--allow-read";
}

static int fail_to_open(const char *path, bool is_writable)
{
	int error = errno;

	return fail(-error, "%s %s: %s; %s", option_for(is_writable), path, strerror(error),
		    error == EACCES ? "start the program as a user who may open it" :
		    error == EROFS ? "use --allow-read, or mount it for writing" :
				     "create it first, or grant the folder that it will be in");
}

static int check_kind(const char *path, bool is_writable, const struct stat *status)
{
	if (S_ISSOCK(status->st_mode) && !is_writable)
		return fail(-EINVAL, "--allow-read %s: it is a socket; use --allow-write", path);
	if (S_ISDIR(status->st_mode) || S_ISREG(status->st_mode) || S_ISSOCK(status->st_mode))
		return 0;
	return fail(-EINVAL, "%s %s: it is a device or a FIFO; grant a file or a folder",
		    option_for(is_writable), path);
}

int libkjvm_launch_allow_path(struct libkjvm_launch *launch, const char *path, unsigned int flags)
{
	bool is_writable = flags & LIBKJVM_PATH_WRITABLE;
	struct strings *paths = is_writable ? &launch->writable : &launch->readable;
	char folder[PATH_MAX] = "/", absolute[PATH_MAX];
	struct stat status;
	int error;

	if (flags & ~LIBKJVM_PATH_WRITABLE)
		return fail(-EINVAL, "unknown path flags %#x", flags);
	if (!*path)
		return fail(-EINVAL, "%s needs a folder or a file", option_for(is_writable));
	if (*path != '/' && !getcwd(folder, sizeof(folder)))
		return fail_errno("cannot tell the working folder");
	error = path_resolve(absolute, folder, path);
	if (error)
		return error;
	/* Whoever checks a launch need not have the rights of the user who will start it. */
	if (!stat(absolute, &status))
		error = check_kind(absolute, is_writable, &status);
	else if (errno != EACCES)
		error = fail_to_open(absolute, is_writable);
	if (error)
		return error;
	strings_add(paths, absolute);
	return strings_check(paths);
}

static int submit(struct libkjvm *kjvm, const char *path, int folder, const char *name,
		  unsigned int flags)
{
	struct kjvm_ioc_grant_path grant = {
		.request.flags = flags,
		.path = of_text(path),
		.name = of_text(name),
		.folder = folder,
	};

	return request(kjvm, KJVM_IOC_GRANT_PATH, &grant.request);
}

/*
 * A file is granted by its name in its folder, so that the program finds a file that has replaced
 * it. If the path has links in it, the program can use both that path and the one without them.
 */
static int grant(struct libkjvm *kjvm, const char *path, bool is_writable)
{
	unsigned int flags = is_writable ? KJVM_PATH_WRITABLE : 0;
	char real[PATH_MAX], folder[PATH_MAX];
	int descriptor, error, wanted = X_OK;
	const char *name = "";
	struct stat status;

	if (!realpath(path, real) || stat(real, &status))
		return fail_to_open(path, is_writable);
	strcpy(folder, real);
	if (!S_ISDIR(status.st_mode)) {
		name = strrchr(real, '/') + 1;
		path_to_parent(folder);
		wanted = is_writable ? W_OK : R_OK;
	}
	if (faccessat(AT_FDCWD, real, wanted, AT_EACCESS))
		return fail_to_open(path, is_writable);
	descriptor = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
	if (descriptor < 0)
		return fail_to_open(path, is_writable);
	error = check_kind(path, is_writable, &status) ?:
		submit(kjvm, path, descriptor, name, flags);
	if (!error && strcmp(path, real))
		error = submit(kjvm, real, descriptor, name, flags);
	close(descriptor);
	return error;
}

static bool has_sockets(const struct libkjvm_launch *launch)
{
	for (size_t i = 0; i < launch->options.count; i++) {
		const char *grants = after_prefix(launch->options.item[i], "--allow=");

		if (grants && strstr(grants, "socket"))
			return true;
	}
	return false;
}

/* A program with sockets looks host names up by itself, and does without a file that is missing. */
static int grant_resolver_files(struct libkjvm *kjvm)
{
	static const char *const paths[] = { "/etc/hosts", "/etc/resolv.conf" };
	struct stat status;
	int error = 0;

	for (size_t i = 0; i < COUNT_OF(paths) && !error; i++)
		if (!stat(paths[i], &status) && S_ISREG(status.st_mode) &&
		    !faccessat(AT_FDCWD, paths[i], R_OK, AT_EACCESS))
			error = grant(kjvm, paths[i], false);
	return error;
}

int grants_submit(struct libkjvm *kjvm, const struct libkjvm_launch *launch, const char *folder)
{
	char path[PATH_MAX];
	int error = 0;

	if (has_sockets(launch))
		error = grant_resolver_files(kjvm);
	else if (!launch->readable.count && !launch->writable.count)
		return 0;
	for (size_t i = 0; i < launch->readable.count && !error; i++)
		error = grant(kjvm, launch->readable.item[i], false);
	for (size_t i = 0; i < launch->writable.count && !error; i++)
		error = grant(kjvm, launch->writable.item[i], true);
	/* The caller may remove these folders at once, so a grant of /tmp must not hide them. */
	for (size_t i = 0; i < launch->eager.count && !error; i++)
		error = path_resolve(path, folder, launch->eager.item[i]) ?:
			submit(kjvm, path, -1, "", KJVM_PATH_FROZEN);
	return error;
}
