// SPDX-License-Identifier: GPL-2.0
/*
 * The starter's network: what a VM's sockets take from the process that started it, since the
 * kernel would otherwise take it from the kernel thread that makes each call.
 */

#include <linux/bpf-cgroup.h>
#include <linux/cgroup.h>
#include <linux/memcontrol.h>
#include <linux/nsproxy.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>
#include <linux/security.h>

#include "lib/compat.h"
#include "sandbox/sockets/internal.h"

#ifdef CONFIG_SECURITY

static bool has_kernels_label(const struct cred *kernel)
{
	const struct cred *own_cred;
	KJVM_SECURITY_LABEL own, kernels;

	memset(&own, 0, sizeof(own));
	memset(&kernels, 0, sizeof(kernels));
	security_current_getlsmprop_subj(&own);
	own_cred = override_creds(kernel);
	security_current_getlsmprop_subj(&kernels);
	revert_creds(own_cred);
	return !memcmp(&own, &kernels, sizeof(own));
}

/*
 * Landlock judges a port in the hooks for bind() and connect(), which a module cannot call, and no
 * function tells whether a task is under Landlock. But that is recorded in the security modules'
 * part of the credentials. If this part differs from the kernel's own although the label is the
 * same, Landlock is the reason. If the label differs too, we go by no_new_privs, which Landlock
 * demands of a process without privileges.
 */
static bool may_be_under_landlock(void)
{
	const struct cred *kernel = get_task_cred(&init_task);
	const void *own = current_cred()->security;
	bool result = own && memcmp(own, kernel->security, ksize(own)) &&
		      (task_no_new_privs(current) || has_kernels_label(kernel));

	put_cred(kernel);
	return result;
}

#else

static bool may_be_under_landlock(void)
{
	return false;
}

#endif

#ifdef CONFIG_SOCK_CGROUP_DATA

/* The second reference keeps the cgroup's BPF programs attached, even after it has been removed. */
static struct cgroup *get_cgroup(struct cgroup *cgroup)
{
	cgroup_get(cgroup);
	cgroup_bpf_get(cgroup);
	return cgroup;
}

static void put_cgroup(struct cgroup *cgroup)
{
	cgroup_bpf_put(cgroup);
	cgroup_put(cgroup);
}

static struct cgroup *get_callers_cgroup(void)
{
	struct cgroup *cgroup;

	rcu_read_lock();
	do
		cgroup = task_dfl_cgroup(current);
	while (!cgroup_tryget(cgroup));
	cgroup_bpf_get(cgroup);
	rcu_read_unlock();
	return cgroup;
}

/* Nothing else knows of the socket yet. The starter's programs have not had their say on it. */
static int move_to_cgroup(struct sock *sk, struct cgroup *cgroup)
{
	if (sk->sk_cgrp_data.cgroup == cgroup)
		return 0;
	put_cgroup(sk->sk_cgrp_data.cgroup);
	sk->sk_cgrp_data.cgroup = get_cgroup(cgroup);
	return sk->sk_family == AF_UNIX ? 0 : BPF_CGROUP_RUN_PROG_INET_SOCK(sk);
}

#else

static void put_cgroup(struct cgroup *cgroup) { }
static struct cgroup *get_callers_cgroup(void) { return NULL; }
static int move_to_cgroup(struct sock *sk, struct cgroup *cgroup) { return 0; }

#endif

#ifdef CONFIG_MEMCG

/*
 * An accepted socket may have data already, for which the thread's cgroup has been charged. So we
 * reserve as much again from the starter's cgroup, and then give the first reservation back.
 */
static int move_to_memcg(struct sock *sk, struct mem_cgroup *memcg)
{
	struct mem_cgroup *old = sk->sk_memcg;
	int size, err = 0;

	if (!mem_cgroup_sockets_enabled || !memcg || !parent_mem_cgroup(memcg) || memcg == old ||
	    !cgroup_subsys_on_dfl(memory_cgrp_subsys))
		return 0;
	lock_sock(sk);
	size = PAGE_ALIGN(sk->sk_forward_alloc + atomic_read(&sk->sk_rmem_alloc));
	sk->sk_memcg = memcg;
	if (size > 0 && !__sk_mem_schedule(sk, size, SK_MEM_RECV))
		err = -ENOBUFS;
	sk->sk_memcg = old;
	if (!err) {
		if (size > 0)
			__sk_mem_reclaim(sk, size);
		css_get(&memcg->css);
		sk->sk_memcg = memcg;
		mem_cgroup_put(old);
	}
	release_sock(sk);
	return err;
}

#else

static int move_to_memcg(struct sock *sk, struct mem_cgroup *memcg) { return 0; }

#endif

/* An accepted socket has its listener's cgroup. A Unix socket's data is charged as it is sent. */
int kjvm_place_socket(struct kjvm_sockets *sockets, struct sock *sk, bool is_accepted)
{
	int err = is_accepted ? 0 : move_to_cgroup(sk, sockets->cgroup);

	if (err || sk->sk_family == AF_UNIX)
		return err;
	return move_to_memcg(sk, sockets->sandbox->account.memcg);
}

int kjvm_sockets_adopt(struct kjvm_sandbox *sandbox, struct kjvm_error *error)
{
	struct kjvm_sockets *sockets;

	if (!kjvm_granted(sandbox, KJVM_GRANT_SOCKET))
		return 0;
	if (may_be_under_landlock())
		return kjvm_fail(error, -EPERM,
				 "--allow socket is refused: this process seems to be confined by Landlock, whose rules for ports a kernel module cannot apply; start the program outside that sandbox");
	/* An earlier attempt to start the VM may have come this far. */
	kjvm_sockets_destroy(sandbox);
	sockets = kjvm_alloc(&sandbox->account, KJVM_USE_INTERNAL, sizeof(*sockets));
	if (!sockets)
		return -ENOMEM;
	sockets->sandbox = sandbox;
	sockets->net = get_net(current->nsproxy->net_ns);
	sockets->cred = get_current_cred();
	sockets->cgroup = get_callers_cgroup();
	memcpy(sockets->host_name, utsname()->nodename, __NEW_UTS_LEN);
	/* java raises its own limit to the hard one too. */
	sockets->max_descriptors = min_t(unsigned long, rlimit_max(RLIMIT_NOFILE),
					 KJVM_MAX_OPEN_FILES);
	xa_init_flags(&sockets->table, XA_FLAGS_ALLOC | XA_FLAGS_ACCOUNT);
	mutex_init(&sockets->interest_lock);
	kjvm_meter_init(sockets);
	/* kjvm_sockets_are_busy() may read the structure as soon as it sees the pointer. */
	smp_store_release(&sandbox->sockets, sockets);
	return 0;
}

void kjvm_network_destroy(struct kjvm_sockets *sockets)
{
	kjvm_meter_destroy(sockets);
	xa_destroy(&sockets->table);
	put_cgroup(sockets->cgroup);
	put_cred(sockets->cred);
	put_net(sockets->net);
	kjvm_free(sockets);
}

const char *kjvm_host_name(const struct kjvm_sockets *sockets)
{
	return sockets->host_name;
}
