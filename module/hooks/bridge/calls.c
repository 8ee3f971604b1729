// SPDX-License-Identifier: GPL-2.0
/*
 * The module's kfuncs. A program names its bridge by an ID and not by a pointer, because an
 * administrator can keep a program alive after its bridge has been freed.
 */
#include <linux/btf.h>
#include <linux/btf_ids.h>
#include <linux/module.h>

#include "hooks/bridge/calls.h"

#if KJVM_HAS_BRIDGE

/* A bridge's place is its ID modulo the size. The lock guards changes, and @last_id. */
static struct kjvm_bridge __rcu *bridges[KJVM_MAX_BRIDGES];
static DEFINE_MUTEX(bridges_lock);
static u32 last_id;

int kjvm_bridge_publish(struct kjvm_bridge *bridge)
{
	int err = -EMFILE;

	mutex_lock(&bridges_lock);
	for (u32 tries = 0; err && tries < KJVM_MAX_BRIDGES && last_id < S32_MAX; tries++) {
		if (rcu_access_pointer(bridges[++last_id % KJVM_MAX_BRIDGES]))
			continue;
		bridge->id = last_id;
		rcu_assign_pointer(bridges[last_id % KJVM_MAX_BRIDGES], bridge);
		err = 0;
	}
	mutex_unlock(&bridges_lock);
	return err;
}

void kjvm_bridge_withdraw(struct kjvm_bridge *bridge)
{
	mutex_lock(&bridges_lock);
	RCU_INIT_POINTER(bridges[bridge->id % KJVM_MAX_BRIDGES], NULL);
	mutex_unlock(&bridges_lock);
}

static __always_inline struct kjvm_bridge *find(u32 id)
{
	struct kjvm_bridge *bridge = rcu_dereference_raw(bridges[id % KJVM_MAX_BRIDGES]);

	return likely(bridge && bridge->id == id) ? bridge : NULL;
}

/*
 * The suffix of the first argument tells the verifier not to check it, so that one kfunc serves all
 * kinds of program. That is safe because only the module's own programs may call these.
 */

__bpf_kfunc notrace long kjvm_bridge_call(void *context__ign, u32 id, long neutral)
{
	struct kjvm_bridge *bridge = find(id);

	return likely(bridge) ? bridge->call(bridge, context__ign) : neutral;
}

__bpf_kfunc notrace long kjvm_bridge_call_and_sleep(void *context__ign, u32 id, long neutral)
{
	struct kjvm_bridge *bridge;

	/*
	 * If our bridge is closed, its place may hold one that does not sleep. That one is freed
	 * after an ordinary grace period, so its ID must be read under ordinary RCU.
	 */
	rcu_read_lock();
	bridge = find(id);
	rcu_read_unlock();
	return likely(bridge) ? bridge->call(bridge, context__ign) : neutral;
}

BTF_KFUNCS_START(kfunc_ids)
BTF_ID_FLAGS(func, kjvm_bridge_call)
BTF_ID_FLAGS(func, kjvm_bridge_call_and_sleep, KF_SLEEPABLE)
BTF_KFUNCS_END(kfunc_ids)

static int check_caller(const struct bpf_prog *program, u32 kfunc)
{
	return kjvm_bridge_has_written(program) ? 0 : -EACCES;
}

static const struct btf_kfunc_id_set kfuncs = {
	.owner = THIS_MODULE,
	.set = &kfunc_ids,
	.filter = check_caller,
};

/* BPF_PROG_TYPE_UNSPEC stands for all types. The kernel unregisters the set with the module. */
int kjvm_bridge_init(void)
{
	return register_btf_kfunc_id_set(BPF_PROG_TYPE_UNSPEC, &kfuncs);
}

#endif
