// SPDX-License-Identifier: GPL-2.0
/* libkjvm's transport in the hosted build: calls in place of system calls. */

#include "hosted.h"
#include "lib/device/transport.h"

bool kjvm_transport_outlives_process(void)
{
	return false;
}

int kjvm_transport_open(void)
{
	return hosted_open();
}

long kjvm_transport_ioctl(int descriptor, unsigned long request, void *argument)
{
	return hosted_ioctl(descriptor, request, argument);
}

int kjvm_transport_close(int descriptor)
{
	return hosted_close(descriptor);
}
