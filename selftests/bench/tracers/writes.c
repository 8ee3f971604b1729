// SPDX-License-Identifier: GPL-2.0
/* Makes as many writes to /dev/null as its argument says, and no other system call meanwhile. */
#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	int null = open("/dev/null", O_WRONLY);

	for (long left = atol(argv[1]); left; left--)
		if (write(null, "x", 1) != 1)
			err(1, "cannot write");
	return 0;
}
