/* SPDX-License-Identifier: GPL-2.0 */
/* Who is calling: always this process, which is root of its own device. */
#ifndef HOSTED_LINUX_CRED_H
#define HOSTED_LINUX_CRED_H

#include <linux/sched.h>

typedef struct { uid_t val; } kuid_t;
struct cred;
struct pid;

kuid_t current_euid(void);
pid_t pid_vnr(struct pid *pid);

#define CAP_KILL	5
#define CAP_NET_ADMIN	12
#define CAP_SYS_MODULE	16
#define CAP_SYS_ADMIN	21
#define CAP_MKNOD	27
#define CAP_MAC_ADMIN	33

#define GLOBAL_ROOT_UID				((kuid_t){ 0 })
#define uid_eq(a, b)				((a).val == (b).val)
#define from_kuid_munged(namespace, uid)	((uid).val)
#define capable(capability)			true
#define file_ns_capable(file, namespace, capability) true
#define cap_clear(set)				((void)0)
#define prepare_creds()				((struct cred *)current)
#define override_creds(cred)			(cred)
#define revert_creds(cred)			((void)(cred))
#define put_cred(cred)				((void)(cred))
#define task_tgid(task)				((struct pid *)NULL)
#define get_pid(pid)				(pid)
#define put_pid(pid)				((void)(pid))

#endif
