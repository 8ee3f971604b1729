// SPDX-License-Identifier: GPL-2.0
/* Opening and closing the gates. */
#include <linux/file.h>

#include "hooks/policy/gates.h"
#include "hooks/trace/catalog.h"

/**
 * struct gate - one security hook
 * @bridge: open while @users is not 0. It is never freed, so nobody has to wait for its calls.
 * @function: the hook
 * @actions: a bit for each action that needs it
 * @users: the rules that need it, and a check of the kernel that is in progress
 */
struct gate {
	struct kjvm_bridge bridge;
	const char *function;
	u32 actions, users;
};

#define GATE(hook, actions) \
	{ { kjvm_on_##hook, KJVM_BRIDGE_SECURITY, true }, "bpf_lsm_" #hook, actions },

/* The lock guards the gates. The first is the one for opening a file. */
static DEFINE_MUTEX(lock);
static struct gate gates[] = { KJVM_GATES(GATE) };

bool kjvm_gates_work;

static int get_gate(struct gate *gate, struct kjvm_sandbox *sandbox)
{
	struct kjvm_bridge_target target = { gate->function };
	int err = gate->users ? 0 : kjvm_bridge_open(&gate->bridge, sandbox, &target);

	lockdep_assert_held(&lock);
	gate->users += !err;
	return err;
}

static void put_gate(struct gate *gate)
{
	lockdep_assert_held(&lock);
	if (!--gate->users)
		kjvm_bridge_close(&gate->bridge);
}

/* Puts those of the first @count gates that @action needs. */
static void put_gates(enum kjvm_action action, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (gates[i].actions & BIT(action))
			put_gate(&gates[i]);
}

/*
 * The kernel attaches a program to a security hook even if it was booted without BPF's security
 * module, and then never runs it. A policy must not seem to work there, so this tries an open.
 */
static int check_that_hooks_run(struct kjvm_sandbox *sandbox)
{
	struct file *file;
	int err;

	if (READ_ONCE(kjvm_gates_work))
		return 0;
	err = get_gate(gates, sandbox);
	if (err)
		return err;
	file = kjvm_open_kernel_file("sysfs", "kernel");
	put_gate(gates);
	if (IS_ERR(file))
		return PTR_ERR(file);
	fput(file);
	return READ_ONCE(kjvm_gates_work) ? 0 : -ENOTCONN;
}

int kjvm_open_gates(enum kjvm_action action, struct kjvm_sandbox *sandbox)
{
	size_t done = 0;
	int err = 0;

	mutex_lock(&lock);
	while (!err && done < ARRAY_SIZE(gates)) {
		if (gates[done].actions & BIT(action))
			err = get_gate(&gates[done], sandbox);
		done += !err;
	}
	err = err ?: check_that_hooks_run(sandbox);
	if (err)
		put_gates(action, done);
	mutex_unlock(&lock);
	return err;
}

void kjvm_close_gates(enum kjvm_action action)
{
	mutex_lock(&lock);
	put_gates(action, ARRAY_SIZE(gates));
	mutex_unlock(&lock);
}
