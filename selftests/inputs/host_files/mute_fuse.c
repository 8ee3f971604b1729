// SPDX-License-Identifier: GPL-2.0
/*
 * Mounts a FUSE file system that takes each look-up and never answers it. A task that waits for
 * such an answer cannot be killed. Prints "mounted", and then "stuck" for each look-up.
 */
#include <fcntl.h>
#include <linux/fuse.h>
#include <stdio.h>
#include <sys/mount.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	static char request[FUSE_MIN_READ_BUFFER];
	const struct fuse_in_header *in = (void *)request;
	int device = open("/dev/fuse", O_RDWR);
	char options[80];

	setlinebuf(stdout);
	sprintf(options, "fd=%d,rootmode=40000,user_id=0,group_id=0", device);
	if (mount("mute", argv[1], "fuse", 0, options))
		return 1;
	while (read(device, request, sizeof(request)) > 0) {
		struct {
			struct fuse_out_header header;
			struct fuse_init_out init;
		} reply = {
			{ sizeof(reply), 0, in->unique },
			{ FUSE_KERNEL_VERSION, FUSE_KERNEL_MINOR_VERSION, .max_write = 4096 },
		};

		if (in->opcode == FUSE_INIT && write(device, &reply, sizeof(reply)) > 0)
			puts("mounted");
		else if (in->opcode == FUSE_LOOKUP)
			puts("stuck");
	}
	return 0;
}
