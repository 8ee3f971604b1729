// SPDX-License-Identifier: GPL-2.0
/*
 * Lets selftests/inputs/cage/Forger.java do for real what a program could otherwise do only
 * speculatively, or after a mistake of the verifier or the translator.
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <linux/vmalloc.h>

#include "exec/code/op_info.h"
#include "forgery.h"

#define FAULT_STATUS 99

static void report_fault(int signal, siginfo_t *info, void *context)
{
	dprintf(STDERR_FILENO, "fault at 0x%lx\n", (unsigned long)info->si_addr);
	_exit(FAULT_STATUS);
}

static void __attribute__((constructor)) expect_stray_accesses(void)
{
	struct sigaction action = { .sa_sigaction = report_fault, .sa_flags = SA_SIGINFO };

	if (!getenv("FORGERY"))
		return;
	hosted_filler_is_writable = true;
	sigaction(SIGSEGV, &action, NULL);
}

int forge(const struct kjvm_method *method, struct kjvm_code *code)
{
	if (!kjvm_name_is(method->class->name, "Forger"))
		return 0;
	/* Such a method only returns its first argument. Now it returns the second as that type. */
	if (kjvm_name_starts(method->info->name, "forge"))
		code->insns[0].b = 1;
	/* The method returns a constant, which this handler takes for the address of a static. */
	if (kjvm_name_is(method->info->name, "mispredicted"))
		wrong_handler = OP_GET_STATIC_64;
	return 0;
}
