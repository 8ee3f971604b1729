// SPDX-License-Identifier: GPL-2.0
/* Writing a bridge's program, having it loaded and linked, and detaching it again. */
#include <linux/fdtable.h>
#include <linux/file.h>
#include <linux/filter.h>
#include <linux/if_link.h>
#include <linux/rcupdate_trace.h>

#include "hooks/bridge/calls.h"
#include "hooks/bridge/loader.h"

#if KJVM_HAS_BRIDGE

#define MAX_INSTRUCTIONS 8

/* The place of our module's BTF in the descriptors that go with a program. 0 means the kernel's. */
#define OWN_BTF 1

/**
 * struct kind - what differs between the kinds of bridge
 * @type: of the program
 * @attach_type: of the program and its link
 * @neutral: the result that lets an event pass
 * @program_flags: for BPF_PROG_LOAD
 * @link_flags: for BPF_LINK_CREATE
 */
struct kind {
	enum bpf_prog_type type;
	enum bpf_attach_type attach_type;
	int neutral;
	u32 program_flags, link_flags;
};

#define XDP(mode)	{ BPF_PROG_TYPE_XDP, BPF_XDP, XDP_PASS, BPF_F_XDP_HAS_FRAGS, mode }
#define TC(direction)	{ BPF_PROG_TYPE_SCHED_CLS, direction, TCX_NEXT, 0, BPF_F_BEFORE }

static const struct kind kinds[] = {
	[KJVM_BRIDGE_XDP] = XDP(XDP_FLAGS_DRV_MODE),
	[KJVM_BRIDGE_GENERIC_XDP] = XDP(XDP_FLAGS_SKB_MODE),
	[KJVM_BRIDGE_TC_INGRESS] = TC(BPF_TCX_INGRESS),
	[KJVM_BRIDGE_TC_EGRESS] = TC(BPF_TCX_EGRESS),
	[KJVM_BRIDGE_FENTRY] = { BPF_PROG_TYPE_TRACING, BPF_TRACE_FENTRY },
	[KJVM_BRIDGE_FEXIT] = { BPF_PROG_TYPE_TRACING, BPF_TRACE_FEXIT },
	[KJVM_BRIDGE_SECURITY] = { BPF_PROG_TYPE_LSM, BPF_LSM_MAC },
};

/* A program on its way to being attached. */
struct draft {
	struct kjvm_bridge *bridge;
	const struct kind *kind;
	const struct kjvm_bridge_target *target;
	const struct kjvm_bpf_loader *loader;
	struct bpf_insn code[MAX_INSTRUCTIONS];
	u32 length;
	int btfs[OWN_BTF + 1];
};

/*
 * One bridge is opened at a time, since the descriptors of all kernel threads are in one table.
 * @writer is the task that holds the lock, and only that task reads @current_draft.
 */
static DEFINE_MUTEX(writing_lock);
static struct task_struct *writer;
static const struct draft *current_draft;

/*
 * The loader comes from userspace, and could try to load something else in place of the draft. So
 * this compares everything that decides what the kfunc's first argument points to.
 */
bool kjvm_bridge_has_written(const struct bpf_prog *program)
{
	const struct draft *draft;

	if (READ_ONCE(writer) != current)
		return false;
	draft = current_draft;
	return program->type == draft->kind->type &&
	       program->expected_attach_type == draft->kind->attach_type &&
	       program->len == draft->length &&
	       !memcmp(program->insnsi, draft->code, draft->length * sizeof(*draft->code)) &&
	       !program->aux->dst_prog &&
	       !strcmp(program->aux->attach_func_name ?: "", draft->target->function ?: "");
}

static void write_code(struct draft *draft, int kfunc)
{
	struct bpf_insn *next = draft->code;

	/* The program's own argument is still in the first register. */
	*next++ = BPF_MOV64_IMM(BPF_REG_2, draft->bridge->id);
	*next++ = BPF_MOV64_IMM(BPF_REG_3, draft->kind->neutral);
	*next++ = BPF_RAW_INSN(BPF_JMP | BPF_CALL, 0, BPF_PSEUDO_KFUNC_CALL, OWN_BTF, kfunc);
	/* For these two types, the verifier wants to see that the result is in its range. */
	if (draft->kind->type == BPF_PROG_TYPE_TRACING) {
		*next++ = BPF_MOV64_IMM(BPF_REG_0, 0);
	} else if (draft->kind->type == BPF_PROG_TYPE_LSM) {
		*next++ = BPF_JMP_IMM(BPF_JSGT, BPF_REG_0, 0, 1);
		*next++ = BPF_JMP_IMM(BPF_JSGE, BPF_REG_0, -MAX_ERRNO, 1);
		*next++ = BPF_MOV64_IMM(BPF_REG_0, -EPERM);
	}
	*next++ = BPF_EXIT_INSN();
	draft->length = next - draft->code;
}

/* Returns the program's descriptor, or an error. */
static int load(struct draft *draft)
{
	int function = 0, btf = 0, program;
	union bpf_attr attributes;

	/* Our own BTF has a descriptor by now, so another module's cannot get the number 0. */
	if (draft->target->function)
		function = kjvm_bpf_loader_find(draft->loader, draft->target->function, &btf);
	if (function < 0)
		return function;

	memset(&attributes, 0, sizeof(attributes));
	attributes.prog_type = draft->kind->type;
	attributes.expected_attach_type = draft->kind->attach_type;
	attributes.prog_flags = draft->kind->program_flags |
				(draft->bridge->sleeps ? BPF_F_SLEEPABLE : 0);
	attributes.insns = (uintptr_t)draft->code;
	attributes.insn_cnt = draft->length;
	attributes.license = (uintptr_t)"GPL";
	attributes.fd_array = (uintptr_t)draft->btfs;
	attributes.attach_btf_id = function;
	attributes.attach_btf_obj_fd = btf;
	strscpy(attributes.prog_name, KBUILD_MODNAME);
	program = kjvm_bpf_loader_call(draft->loader, BPF_PROG_LOAD, &attributes, NULL);
	if (btf)
		close_fd(btf);
	return program;
}

static int link(struct draft *draft, int program)
{
	union bpf_attr attributes;
	int descriptor;

	memset(&attributes, 0, sizeof(attributes));
	attributes.link_create.prog_fd = program;
	attributes.link_create.target_ifindex = draft->target->ifindex;
	attributes.link_create.attach_type = draft->kind->attach_type;
	attributes.link_create.flags = draft->kind->link_flags;
	descriptor = kjvm_bpf_loader_call(draft->loader, BPF_LINK_CREATE, &attributes,
					  draft->target->net);
	if (descriptor < 0)
		return descriptor;
	draft->bridge->link = fget(descriptor);
	close_fd(descriptor);
	return draft->bridge->link ? 0 : -EBADF;
}

/*
 * A kernel thread's last reference to a file is normally dropped some time later. A program keeps
 * the module loaded, so that would make rmmod fail just after a script has stopped.
 */
static void close_at_once(int descriptor)
{
	struct file *file = fget(descriptor);

	close_fd(descriptor);
	if (file)
		__fput_sync(file);
}

static int attach(struct draft *draft)
{
	bool sleeps = draft->bridge->sleeps;
	const char *name = sleeps ? "kjvm_bridge_call_and_sleep" : "kjvm_bridge_call";
	int kfunc = kjvm_bpf_loader_find(draft->loader, name, &draft->btfs[OWN_BTF]);
	int program, err;

	if (kfunc < 0)
		return kfunc == -ENOENT ? -ENOPKG : kfunc;
	write_code(draft, kfunc);
	program = load(draft);
	close_fd(draft->btfs[OWN_BTF]);
	if (program < 0)
		return program;
	err = link(draft, program);
	close_at_once(program);
	return err;
}

int kjvm_bridge_open(struct kjvm_bridge *bridge, struct kjvm_sandbox *sandbox,
		     const struct kjvm_bridge_target *target)
{
	struct draft draft = { bridge, &kinds[bridge->kind], target, kjvm_bpf_loader_of(sandbox) };
	int err = draft.loader ? kjvm_bridge_publish(bridge) : -ENOKEY;

	if (err)
		return err;
	mutex_lock(&writing_lock);
	current_draft = &draft;
	WRITE_ONCE(writer, current);
	err = attach(&draft);
	WRITE_ONCE(writer, NULL);
	current_draft = NULL;
	mutex_unlock(&writing_lock);
	if (err) {
		kjvm_bridge_withdraw(bridge);
		kjvm_bridge_wait(bridge);
	}
	return err;
}

void kjvm_bridge_close(struct kjvm_bridge *bridge)
{
	kjvm_bridge_withdraw(bridge);
	__fput_sync(bridge->link);
	bridge->link = NULL;
}

void kjvm_bridge_wait(const struct kjvm_bridge *bridge)
{
	synchronize_rcu_expedited();
	if (bridge->sleeps)
		synchronize_rcu_tasks_trace();
}

#endif
