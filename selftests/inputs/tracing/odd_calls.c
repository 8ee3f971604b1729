// SPDX-License-Identifier: GPL-2.0
/* Makes the system calls whose number or path is hard to record. */
#include <fcntl.h>
#include <linux/mount.h>
#include <linux/quota.h>
#include <signal.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define PAGE 4096

static const char unmapped[PAGE] __attribute__((aligned(PAGE))) = "/bin/true";

static void ignore(int number)
{
}

int main(void)
{
	char *const arguments[] = { "true", NULL };

#ifdef __x86_64__
	long number = 20;	/* getpid(), for 32-bit programs */

	asm volatile("int $0x80" : "+a" (number) : : "r8", "r9", "r10", "r11");
#endif
	signal(SIGUSR1, ignore);
	raise(SIGUSR1);
	syscall(SYS_fsconfig, -1, FSCONFIG_SET_PATH, "key", "/absent/value", AT_FDCWD);
	syscall(SYS_quotactl, QCMD((unsigned int)Q_QUOTAON, USRQUOTA), "/absent/device", 0,
		"/absent/quotas");
	syscall(SYS_execveat, AT_FDCWD, "/absent", arguments, NULL, 0);
	if (!madvise((void *)unmapped, PAGE, MADV_DONTNEED))
		syscall(SYS_execveat, AT_FDCWD, unmapped, arguments, NULL, 0);
	return 1;
}
