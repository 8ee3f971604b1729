// SPDX-License-Identifier: GPL-2.0
/* Once a VM has written a line to this program, unloads the module at the first chance. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(void)
{
	char line[256];

	if (!fgets(line, sizeof(line), stdin))
		errx(1, "the VM has written nothing");
	while (syscall(SYS_delete_module, "kjvm", O_NONBLOCK))
		if (errno != EWOULDBLOCK)
			err(1, "delete_module");
	fputs(line, stdout);
	return 0;
}
