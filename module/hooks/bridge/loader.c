// SPDX-License-Identifier: GPL-2.0
/*
 * Keeping and running a VM's loader. The launcher could submit any program, so the loader runs with
 * the launcher's credentials, and can do nothing that the launcher could not do itself.
 */
#include <linux/cred.h>
#include <linux/filter.h>
#include <linux/nsproxy.h>
#include <linux/rcupdate_trace.h>
#include <linux/sched/task.h>

#include "hooks/bridge/loader.h"
#include "hooks/hook.h"
#include "uapi/kjvm_bridge.h"

#if KJVM_HAS_BRIDGE

struct kjvm_bpf_loader {
	struct bpf_prog *program;
	const struct cred *credentials;
};

static void free_loader(struct kjvm_bpf_loader *loader)
{
	bpf_prog_put(loader->program);
	put_cred(loader->credentials);
	kfree(loader);
}

int kjvm_bridge_set_loader(struct kjvm_sandbox *sandbox, int descriptor)
{
	struct bpf_prog *program = bpf_prog_get_type(descriptor, BPF_PROG_TYPE_SYSCALL);
	struct kjvm_bpf_loader *loader;
	int err = 0;

	if (IS_ERR(program))
		return PTR_ERR(program);
	loader = kmalloc(sizeof(*loader), GFP_KERNEL_ACCOUNT);
	if (!loader) {
		bpf_prog_put(program);
		return -ENOMEM;
	}
	*loader = (struct kjvm_bpf_loader){ program, get_current_cred() };
	if (program->aux->max_ctx_offset > sizeof(struct kjvm_loader_call))
		err = -EINVAL;
	else if (cmpxchg(kjvm_bpf_loader_slot(sandbox), NULL, loader))
		err = -EALREADY;
	if (err)
		free_loader(loader);
	return err;
}

void kjvm_bridge_drop_loader(struct kjvm_sandbox *sandbox)
{
	if (sandbox->hooks && *kjvm_bpf_loader_slot(sandbox))
		free_loader(*kjvm_bpf_loader_slot(sandbox));
}

const struct kjvm_bpf_loader *kjvm_bpf_loader_of(struct kjvm_sandbox *sandbox)
{
	/* The loader is published with cmpxchg(). This acquire ensures that we see its fields. */
	return smp_load_acquire(kjvm_bpf_loader_slot(sandbox));
}

static void run(const struct kjvm_bpf_loader *loader, struct kjvm_loader_call *call)
{
	const struct cred *own = override_creds(loader->credentials);

	rcu_read_lock_trace();
	bpf_prog_run_pin_on_cpu(loader->program, call);
	rcu_read_unlock_trace();
	revert_creds(own);
}

static void set_namespaces(struct nsproxy *namespaces)
{
	task_lock(current);
	current->nsproxy = namespaces;
	task_unlock(current);
}

/*
 * bpf() looks an interface up in the calling task's network namespace, so the thread enters @net
 * for the call. Another task that inspects this thread meanwhile may take a short reference to its
 * namespaces. They are on our stack, so we wait until that reference is gone.
 */
static void run_in(const struct kjvm_bpf_loader *loader, struct kjvm_loader_call *call,
		   struct net *net)
{
	struct nsproxy *own = current->nsproxy, visited = *own;

	refcount_set(&visited.count, 1);
	visited.net_ns = net;
	set_namespaces(&visited);
	run(loader, call);
	set_namespaces(own);
	while (!refcount_dec_if_one(&visited.count))
		schedule_timeout_idle(1);
}

int kjvm_bpf_loader_call(const struct kjvm_bpf_loader *loader, enum bpf_cmd command,
			 const union bpf_attr *attributes, struct net *net)
{
	struct kjvm_loader_call call = { command, -EINVAL };

	memcpy(call.data, attributes, sizeof(call.data));
	if (net)
		run_in(loader, &call, net);
	else
		run(loader, &call);
	return call.result;
}

int kjvm_bpf_loader_find(const struct kjvm_bpf_loader *loader, const char *function, int *btf)
{
	struct kjvm_loader_call call = { KJVM_LOADER_FIND, -EINVAL };

	if (strscpy((char *)call.data, function, sizeof(call.data)) <= 0)
		return -ENOENT;
	run(loader, &call);
	*btf = call.result < 0 ? 0 : call.result >> 32;
	return call.result;
}

#endif
