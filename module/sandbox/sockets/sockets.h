/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The sockets of a VM that has --allow socket, as the device and the reaper see them. The natives
 * use endpoint.h. The hosted build leaves out this folder, and refuses the grant.
 *
 * All of these may sleep, and do nothing for a VM without the grant.
 */
#ifndef KJVM_SANDBOX_SOCKETS_SOCKETS_H
#define KJVM_SANDBOX_SOCKETS_SOCKETS_H

#include "lib/error.h"

struct kjvm_sandbox;

/* Makes the calling task the starter, whose network, credentials and cgroup all sockets have. */
int kjvm_sockets_adopt(struct kjvm_sandbox *sandbox, struct kjvm_error *error);

/*
 * Closes the sockets of a VM that has no thread left. If the VM has crashed, its listening sockets
 * stay open, so that connections wait for its restart.
 */
void kjvm_sockets_end_run(struct kjvm_sandbox *sandbox);

/* For the reaper: whether sockets have stayed open in that way, and closing them. */
bool kjvm_sockets_are_kept(struct kjvm_sandbox *sandbox);
void kjvm_sockets_drop_kept(struct kjvm_sandbox *sandbox);

/* Lets go of the starter's network, after the last run has ended. */
void kjvm_sockets_destroy(struct kjvm_sandbox *sandbox);

/* Wakes the threads that wait at a socket which two VMs share, since their VM may now use it. */
void kjvm_sockets_go_on_duty(struct kjvm_sandbox *sandbox);

/* Whether the VM has accepted a connection that is still open. Any task may ask. */
bool kjvm_sockets_are_busy(struct kjvm_sandbox *sandbox);

/* How many descriptors of this folder's are open. Any thread of the VM may ask. */
u32 kjvm_sockets_count(const struct kjvm_sandbox *sandbox);

#endif
