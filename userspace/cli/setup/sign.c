// SPDX-License-Identifier: GPL-2.0
/* Packing the class library into a file, and having the kernel's own program sign that. */
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/file.h"
#include "libkjvm.h"
#include "sign.h"

#define DKMS_KEY		"/var/lib/dkms/mok.key"
#define DKMS_CERTIFICATE	"/var/lib/dkms/mok.pub"

/* The signature does not depend on the kernel's release, so the program of any headers will do. */
static int find_program(char program[PATH_MAX])
{
	glob_t found;

	if (glob("/lib/modules/*/build/scripts/sign-file", 0, NULL, &found))
		return fail(-ENOENT, "found no kernel's sign-file; %s",
			    "run 'apt install linux-headers-$(uname -r)', or give --sign-file");
	snprintf(program, PATH_MAX, "%s", found.gl_pathv[found.gl_pathc - 1]);
	globfree(&found);
	return 0;
}

static int check_readable(const char *what, const char *path)
{
	if (after_prefix(path, "pkcs11:") || !access(path, R_OK))
		return 0;
	return fail(-errno, "cannot read the %s %s: %s; %s", what, path, strerror(errno),
		    errno == EACCES ? "run this as root" :
				      "install kjvm-dkms, or give --key and --certificate");
}

static int run_signer(const struct signer *signer, const char *path)
{
	const char *command[6] = {
		signer->program, "sha256", signer->key, signer->certificate, path
	};
	int error, status;
	pid_t child;

	error = posix_spawnp(&child, command[0], NULL, NULL, (char **)command, environ);
	if (error)
		return fail(-error, "cannot run %s: %s", command[0], strerror(error));
	if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
		return fail_errno("cannot wait for %s", command[0]);
	if (status)
		return fail(-EIO, "%s could not sign with the key %s and the certificate %s",
			    command[0], signer->key, signer->certificate);
	return 0;
}

/* sign-file has put a new file under the name, so that is opened again. */
static int publish(const char *draft, const char *path)
{
	int descriptor = open(draft, O_RDONLY | O_CLOEXEC), error = 0;

	if (descriptor < 0 || fchmod(descriptor, 0644) || fsync(descriptor) || rename(draft, path))
		error = fail_errno("cannot write %s", path);
	if (descriptor >= 0)
		close(descriptor);
	return error;
}

static int write_signed(const struct signer *signer, const char *path)
{
	char draft[PATH_MAX];
	int descriptor = -1, error;

	errno = ENAMETOOLONG;
	if (snprintf(draft, sizeof(draft), "%s.part-XXXXXX", path) < PATH_MAX)
		descriptor = mkostemp(draft, O_CLOEXEC);
	if (descriptor < 0)
		return fail_errno("cannot write %s", path);
	error = libkjvm_library_pack(NULL, descriptor);
	close(descriptor);
	error = error ?: run_signer(signer, draft) ?: publish(draft, path);
	if (error)
		unlink(draft);
	return error;
}

int sign_library(const struct signer *given, const char *path)
{
	char program[PATH_MAX], folder[] = LIBKJVM_SIGNED_LIBRARY;
	const struct signer signer = {
		.key = given->key ?: DKMS_KEY,
		.certificate = given->certificate ?: DKMS_CERTIFICATE,
		.program = given->program ?: program,
	};
	int error = check_readable("key", signer.key) ?:
		    check_readable("certificate", signer.certificate) ?:
		    (given->program ? 0 : find_program(program));

	path_to_parent(folder);
	if (!error && !path && mkdir(folder, 0755) && errno != EEXIST)
		error = fail_errno("cannot create %s", folder);
	return error ?: write_signed(&signer, path ?: LIBKJVM_SIGNED_LIBRARY);
}
