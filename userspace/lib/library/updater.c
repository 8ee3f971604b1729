// SPDX-License-Identifier: GPL-2.0
/*
 * A user asks by connecting to a socket, and sends nothing. So the user decides when root looks for
 * an upgrade, but not what root loads.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "common/file.h"
#include "identity.h"
#include "updater.h"

#define UPDATER_SOCKET	"/run/kjvm-library.socket"
#define PATIENCE_S	120

static void relay_warnings(int connection)
{
	char text[4096], *rest = text, *line;
	ssize_t length;
	size_t size = 0;

	while ((length = TEMP_FAILURE_RETRY(read(connection, text + size,
						 sizeof(text) - 1 - size))) > 0)
		size += length;
	text[size] = '\0';
	while ((line = strsep(&rest, "\n"))) {
		const char *message = after_prefix(line, "kjvm: ") ?: line;

		if (*message)
			warning("%s", after_prefix(message, "warning: ") ?: message);
	}
}

void updater_ask(void)
{
	const struct sockaddr_un address = { AF_UNIX, UPDATER_SOCKET };
	const struct timeval patience = { PATIENCE_S };
	int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

	if (connection < 0)
		return;
	setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
	setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
	if (!connect(connection, (const struct sockaddr *)&address, sizeof(address)))
		relay_warnings(connection);
	close(connection);
}

/* In a sticky folder, others can add names but cannot replace root's. */
static bool is_roots_alone(const char *path)
{
	struct stat status;

	return !stat(path, &status) && !status.st_uid &&
	       (!(status.st_mode & 0022) || (S_ISDIR(status.st_mode) && status.st_mode & S_ISVTX));
}

/* Checks @path and each folder above it, and overwrites it. */
static int check_way(char *path)
{
	for (; strcmp(path, "/"); path_to_parent(path))
		if (!is_roots_alone(path))
			return fail(-EPERM, "users other than root can change %s; %s", path,
				    "if you trust them, run 'kjvm library load' as root");
	return 0;
}

int updater_check_jdk(const struct jdk *jdk)
{
	char image[PATH_MAX], target[PATH_MAX];
	int error = path_join(image, jdk->home, JDK_IMAGE);

	if (!error && !realpath(image, target))
		error = fail_errno("cannot find %s", image);
	return error ?: check_way(image) ?: check_way(target);
}
