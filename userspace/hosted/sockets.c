// SPDX-License-Identifier: GPL-2.0
/* Stands in for module/sandbox/sockets/ and natives/net/. No VM gets the grant, nor any socket. */
#include "natives/net/net.h"
#include "sandbox/sockets/sockets.h"

int kjvm_sockets_adopt(struct kjvm_sandbox *sandbox, struct kjvm_error *error)
{
	if (!kjvm_granted(sandbox, KJVM_GRANT_SOCKET))
		return 0;
	return kjvm_fail(error, -EOPNOTSUPP,
			 "--allow socket needs the kernel: use kjvm, not kjvm-hosted");
}

void kjvm_sockets_end_run(struct kjvm_sandbox *sandbox) { }
void kjvm_sockets_drop_kept(struct kjvm_sandbox *sandbox) { }
void kjvm_sockets_destroy(struct kjvm_sandbox *sandbox) { }
void kjvm_sockets_go_on_duty(struct kjvm_sandbox *sandbox) { }

bool kjvm_sockets_are_kept(struct kjvm_sandbox *sandbox)
{
	return false;
}

bool kjvm_sockets_are_busy(struct kjvm_sandbox *sandbox)
{
	return false;
}

u32 kjvm_sockets_count(const struct kjvm_sandbox *sandbox)
{
	return 0;
}

int kjvm_net_transfer(struct kjvm_thread *thread, const union kjvm_slot *args, u32 flags)
{
	return -EBADF;
}

int kjvm_net_close(struct kjvm_thread *thread, int fd)
{
	return -EBADF;
}
