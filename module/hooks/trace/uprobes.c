// SPDX-License-Identifier: GPL-2.0
/* Probes in programs and libraries: on their functions, and on the markers of USDT. */
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/uprobes.h>

#include "hooks/trace/probe.h"
#include "hooks/trace/programs.h"
#include "lib/compat.h"

#define MAX_SITES 512

/* Where an argument is; as in kjvm.trace.Marker. */
enum { BY_CONVENTION, CONSTANT, IN_REGISTER, IN_MEMORY };

/**
 * struct operand - how to read one argument
 * @kind: where it is
 * @index: the register, as a word of struct pt_regs
 * @number: the constant, or what is added to the register to get an address
 * @size: in bytes, and negative if it has a sign
 */
struct operand {
	u64 kind, index;
	s64 number, size;
};

/* Java passes these as longs. Both offsets are in the file; @semaphore is 0 if there is none. */
struct site_settings {
	u64 offset, semaphore;
	struct operand operands[KJVM_PROBE_ARGS];
};

struct site {
	struct site_settings settings;
	struct user_probe *owner;
	struct uprobe_consumer consumer;
	struct uprobe *uprobe;
};

/* @file has a reference only while the probe is armed. A hit's place is the index of its site. */
struct user_probe {
	struct kjvm_probe probe;
	u32 program;
	struct file *file;
	u32 nr_sites;
	struct site sites[];
};

static struct user_probe *user_of(struct kjvm_probe *probe)
{
	return container_of(probe, struct user_probe, probe);
}

/* The task has stopped in its own code and holds no lock, so this may wait for a page. */
static u64 read_operand(const struct operand *operand, struct pt_regs *regs, u32 position)
{
	u32 size = clamp_t(u64, abs(operand->size), 1, sizeof(u64)), unused = 64 - 8 * size;
	u64 bits = ((u64 *)regs)[operand->index % (sizeof(*regs) / sizeof(u64))];

	if (operand->kind == BY_CONVENTION)
		return regs_get_kernel_argument(regs, position);
	if (operand->kind == CONSTANT)
		return operand->number;
	if (operand->kind == IN_MEMORY &&
	    copy_from_user(&bits, u64_to_user_ptr(bits + operand->number), size))
		return 0;
	return operand->size < 0 ? (s64)(bits << unused) >> unused : bits << unused >> unused;
}

static int fire(struct uprobe_consumer *consumer, struct pt_regs *regs)
{
	struct site *site = container_of(consumer, struct site, consumer);
	struct kjvm_probe *probe = &site->owner->probe;
	u64 data[KJVM_PROBE_RESULT + 2] = {};
	struct kjvm_hit hit = {
		.data = data,
		.size = sizeof(data),
		.begins_user_function = consumer->handler &&
					site->settings.operands[0].kind == BY_CONVENTION,
		.place = site - site->owner->sites,
	};

	if (!kjvm_probe_wants(probe) || kjvm_probe_just_count(probe))
		return 0;
	for (u32 i = 0; consumer->handler && i < KJVM_PROBE_ARGS; i++)
		data[i] = read_operand(&site->settings.operands[i], regs, i);
	data[KJVM_PROBE_RESULT] = regs_return_value(regs);
	data[KJVM_PROBE_RESULT + 1] = hit.place;
	kjvm_probe_fire_preemptible(probe, &hit);
	/* A loop that calls the function may never make a system call. */
	kjvm_brake_collect(probe->tracer->brake);
	return 0;
}

static KJVM_UPROBE_HANDLER(on_entry, struct uprobe_consumer *consumer, struct pt_regs *regs)
{
	return fire(consumer, regs);
}

static KJVM_UPROBE_HANDLER(on_return, struct uprobe_consumer *consumer, unsigned long function,
			   struct pt_regs *regs)
{
	return fire(consumer, regs);
}

static void remove_sites(struct user_probe *user, u32 count)
{
	for (struct site *site = user->sites; site < user->sites + count; site++)
		kjvm_uprobe_unregister(site->uprobe, d_real_inode(user->file->f_path.dentry),
				       site->settings.offset, &site->consumer);
	uprobe_unregister_sync();
	fput(user->file);
}

static int arm(struct kjvm_probe *probe)
{
	struct user_probe *user = user_of(probe);

	user->file = kjvm_get_program(probe->hook.sandbox, user->program);
	if (!user->file)
		return -EBADF;
	for (u32 i = 0; i < user->nr_sites; i++) {
		struct site *site = &user->sites[i];

		site->uprobe = kjvm_uprobe_register(d_real_inode(user->file->f_path.dentry),
						    site->settings.offset, site->settings.semaphore,
						    &site->consumer);
		if (IS_ERR(site->uprobe)) {
			remove_sites(user, i);
			return PTR_ERR(site->uprobe);
		}
	}
	return 0;
}

static void disarm(struct kjvm_probe *probe)
{
	remove_sites(user_of(probe), user_of(probe)->nr_sites);
}

#define USER_TYPE(name) KJVM_PROBE_TYPE(name, NULL, arm, kjvm_probe_refused, disarm, NULL)

static const struct kjvm_probe_type entry_type = USER_TYPE("uprobe");
static const struct kjvm_probe_type return_type = USER_TYPE("uretprobe");

/* The last three arguments say whether to watch returns, and give the file and the sites. */
static int attach(struct kjvm_thread *thread, union kjvm_slot *args)
{
	size_t size = args[4].ref ? kjvm_length(thread, args[4].ref) * sizeof(u64) : 0;
	u32 count = min_t(size_t, size / sizeof(struct site_settings), MAX_SITES);
	struct user_probe *user = kjvm_probe_new(thread, args, struct_size(user, sites, count));

	if (IS_ERR(user))
		return PTR_ERR(user);
	user->program = args[3].u;
	user->nr_sites = count;
	for (u32 i = 0; i < count; i++) {
		struct site *site = &user->sites[i];

		site->settings = ((struct site_settings *)kjvm_elements(thread, args[4].ref))[i];
		site->owner = user;
		if (args[2].i)
			site->consumer.ret_handler = on_return;
		else
			site->consumer.handler = on_entry;
	}
	return kjvm_probe_attach(thread, &user->probe, args[2].i ? &return_type : &entry_type);
}

static const struct kjvm_native methods[] = {
	{ "attach", "([JLjava/lang/String;ZI[J)I", attach },
};

KJVM_NATIVES(ProgramSource, "kjvm/trace/ProgramSource", methods);
