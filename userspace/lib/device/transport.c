// SPDX-License-Identifier: GPL-2.0
/* The transport to the kernel module: system calls on /dev/kjvm. */
#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "transport.h"

bool kjvm_transport_outlives_process(void)
{
	return true;
}

int kjvm_transport_open(void)
{
	int descriptor = open("/dev/kjvm", O_RDWR | O_CLOEXEC);

	return descriptor < 0 ? -errno : descriptor;
}

long kjvm_transport_ioctl(int descriptor, unsigned long request, void *argument)
{
	int result = ioctl(descriptor, request, argument);

	return result < 0 ? -errno : result;
}

int kjvm_transport_close(int descriptor)
{
	return close(descriptor) ? -errno : 0;
}
