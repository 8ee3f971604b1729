// SPDX-License-Identifier: GPL-2.0
/* Stands in for module/sandbox/host/. Every grant is refused, so no VM ever makes a call. */
#include "sandbox/host/host.h"
#include "sandbox/sandbox.h"

int kjvm_host_grant(struct kjvm_sandbox *sandbox, struct kjvm_name path, int folder,
		    struct kjvm_name name, u32 flags, struct kjvm_error *error)
{
	return kjvm_fail(error, -EOPNOTSUPP,
			 "--allow-read and --allow-write need the kernel: use kjvm, not kjvm-hosted");
}

int kjvm_host_adopt(struct kjvm_sandbox *sandbox, struct kjvm_error *error)
{
	return 0;
}

u32 kjvm_host_count_files(const struct kjvm_sandbox *sandbox)
{
	return 0;
}

const char *kjvm_host_missing_right(const struct kjvm_sandbox *sandbox)
{
	return NULL;
}

void kjvm_host_forget_rights(struct kjvm_sandbox *sandbox) { }
void kjvm_host_exit(void) { }
void kjvm_host_abandon_calls(struct kjvm_sandbox *sandbox) { }
void kjvm_host_end_run(struct kjvm_sandbox *sandbox) { }
void kjvm_host_destroy(struct kjvm_sandbox *sandbox) { }

struct kjvm_host_call *kjvm_host_get_call(struct kjvm_sandbox *sandbox)
{
	WARN_ON(1);
	return NULL;
}

void kjvm_host_put_call(struct kjvm_sandbox *sandbox, struct kjvm_host_call *call) { }

s64 kjvm_host_perform(struct kjvm_sandbox *sandbox, struct kjvm_host_call *call,
		      void (*abandon)(void *arg), void *arg)
{
	return -EOPNOTSUPP;
}
