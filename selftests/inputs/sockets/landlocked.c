// SPDX-License-Identifier: GPL-2.0
/* Usage: landlocked COMMAND...; runs it where it may neither bind nor connect TCP ports. */
#include <stdint.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define MAKE_BLOCK_DEVICE	(1 << 11)
#define BIND_AND_CONNECT	3

int main(int argc, char **argv)
{
	/* Before Linux 6.7 there are no rules for ports, so then it only may not make devices. */
	uint64_t handled[] = { MAKE_BLOCK_DEVICE, BIND_AND_CONNECT };
	int has_ports = syscall(SYS_landlock_create_ruleset, NULL, 0, 1) >= 4;
	int rules = syscall(SYS_landlock_create_ruleset, handled, has_ports ? 16 : 8, 0);

	/* Root can do without no_new_privs, which makes its sandbox harder to notice. */
	if (getuid())
		prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
	if (rules >= 0 && !syscall(SYS_landlock_restrict_self, rules, 0))
		execvp(argv[1], argv + 1);
	perror("landlocked");
	return 2;
}
