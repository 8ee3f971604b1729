// SPDX-License-Identifier: GPL-2.0
/* Grants a path as one user, and then goes on with the same descriptor as others. */
#include <err.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "device.h"
#include "uapi/kjvm_paths.h"

static long device_ioctl(int device, unsigned long number, void *argument)
{
	return ioctl(device, number, argument) ? -errno : 0;
}

static void become(uid_t user)
{
	if (seteuid(0) || seteuid(user))
		err(1, "seteuid");
}

static int grant(int device)
{
	struct kjvm_ioc_grant_path args = { .path = STRING("/etc"), .folder = open("/etc", O_PATH) };

	return ask(device, KJVM_IOC_GRANT_PATH, &args);
}

static void show(const char *what, int error)
{
	printf("%s: %s\n", what, error ? refusal : "done");
}

int main(void)
{
	int device = open(KJVM_DEVICE_PATH, O_RDWR);

	become(1234);
	if (create(device, NOTHING) < 0 || grant(device))
		errx(1, "%s", refusal);
	become(0);
	show("start as root", run(device, "Try", NOTHING, NOTHING));
	show("grant as root", grant(device));
	become(1235);
	show("start as another user", run(device, "Try", NOTHING, NOTHING));
	become(1234);
	show("grant again", grant(device));
	return 0;
}
