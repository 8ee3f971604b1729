// SPDX-License-Identifier: GPL-2.0
/* kjvm.net.Filter and kjvm.net.Carrier: attaching a handler, and the threads that run it. */
#include <linux/random.h>
#include <net/net_namespace.h>

#include "hooks/carrier/carrier.h"
#include "hooks/grant.h"
#include "hooks/net/filter.h"
#include "natives/natives.h"
#include "runtime/frame.h"

/* The arguments of Filter.attach(). */
enum {
	NAME, SLOT, HOOK, VERSION, PRIORITY, FALLBACK, QUEUE_LIMIT, TIME_LIMIT_MS, TRACKS, ADDRESS
};

static void free_filter(struct kjvm_hook *hook)
{
	struct kjvm_filter *filter = container_of(hook, struct kjvm_filter, handler.hook);

	kjvm_filter_unregister(filter);
	kjvm_handler_destroy(&filter->handler);
	kjvm_free(filter);
}

static const struct kjvm_hook_type filter_type = {
	.kind = "netfilter",
	.plug = kjvm_handler_plug,
	.unplug = kjvm_handler_unplug,
	.wait = kjvm_handler_wait,
	.is_busy = kjvm_handler_is_busy,
	.leave_vm = kjvm_filter_leave_vm,
	.is_plugged = kjvm_handler_is_plugged,
	.free = free_filter,
};

static int refuse_call(struct kjvm_thread *thread)
{
	return kjvm_throw(thread, KJVM_InternalError, "the script API does not match the module");
}

/* Returns the offset of an instance field, or 0 if there is no such field. */
static u32 offset_of(const struct kjvm_class *class, const char *name, const char *descriptor)
{
	const struct kjvm_field *field =
		kjvm_declared_field(class, kjvm_name_of(name), kjvm_name_of(descriptor));

	return field && !kjvm_field_is_static(field) ? field->offset : 0;
}

/*
 * Returns the class that the java.lang.Class @mirror represents, initialised. It must be the script
 * API's own class @name: C writes the fields of its objects by offset, so any other class would
 * break type safety.
 */
static struct kjvm_class *ready_class(struct kjvm_thread *thread, jref mirror, const char *name)
{
	const struct kjvm_class *caller = kjvm_frame_of(thread->fp)->method->class;
	struct kjvm_class *class;

	if (!mirror)
		return ERR_PTR(kjvm_throw_null(thread));
	class = kjvm_mirrored(thread, mirror);
	if (class->loader != caller->loader || !kjvm_name_equal(class->name, kjvm_name_of(name)))
		return ERR_PTR(refuse_call(thread));
	return ERR_PTR(kjvm_initialize(thread, class)) ?: class;
}

static bool configure(struct kjvm_filter *filter, const union kjvm_slot *args,
		      const struct kjvm_class *address)
{
	filter->address = (struct kjvm_address_class){
		address, offset_of(address, "high", "J"), offset_of(address, "low", "J"),
		offset_of(address, "isIpv6", "Z"), offset_of(address, "hash", "I")
	};
	filter->handler.slot = args[SLOT].u;
	filter->handler.fallback = args[FALLBACK].i;
	filter->handler.queue_limit = min_t(u32, args[QUEUE_LIMIT].u, KJVM_MAX_QUEUE_LIMIT);
	filter->handler.time_limit_ms = args[TIME_LIMIT_MS].u;
	filter->handler.type = &kjvm_packet_events;
	/* Netfilter's hooks are numbered in the order in which a packet can meet them. */
	filter->handler.hook.position =
		((u64)args[HOOK].u << 32) + ((s64)args[PRIORITY].i - S32_MIN);
	filter->seed = get_random_u32();
	filter->tracks_connections = args[TRACKS].i;
	filter->ops = (struct nf_hook_ops){
		.hook = kjvm_filter_packet,
		.priv = filter,
		.pf = args[VERSION].i == 4 ? NFPROTO_IPV4 :
		      args[VERSION].i == 6 ? NFPROTO_IPV6 : NFPROTO_INET,
		.hooknum = args[HOOK].u,
		.priority = args[PRIORITY].i,
	};
	return filter->address.high && filter->address.low && filter->address.is_ipv6 &&
	       filter->address.hash && args[HOOK].u < NF_INET_NUMHOOKS &&
	       args[FALLBACK].u <= KJVM_REJECT;
}

static int explain(struct kjvm_thread *thread, int err)
{
	switch (err) {
	case -ENOMEM:
		return err;
	case -ENONET:
		return kjvm_throw(thread, KJVM_IllegalStateException,
				  "the network namespace in which the VM was started has gone");
	case -ENOPKG:
		return kjvm_throw(thread, KJVM_UnsupportedOperationException,
				  "trackConnections() needs the kernel module nf_conntrack");
	case -E2BIG:
		return kjvm_throw(thread, KJVM_IllegalStateException,
				  "too many filters at this hook: the kernel allows 1024 there in one network namespace, counting those of other VMs and nftables' chains");
	}
	return kjvm_throw(thread, KJVM_IllegalStateException,
			  "netfilter refused the filter with error %d", -err);
}

/* Takes ownership of @filter, whose handler already has its slot. A GC point. */
static int plug_in(struct kjvm_thread *thread, struct kjvm_filter *filter, const char *name)
{
	struct net *net;
	int status, err;

	/*
	 * Registering patches the kernel's code, and may load a module. The safe region lets a
	 * collection go ahead meanwhile.
	 */
	kjvm_enter_safe_region(&thread->mutator);
	net = kjvm_find_namespace(thread->vm->sandbox->script.net.cookie);
	err = net ? kjvm_filter_register(filter, net) : -ENONET;
	status = kjvm_leave_safe_region(&thread->mutator);

	if (!err && !status) {
		status = kjvm_hook_attach(thread, &filter->handler.hook, &filter_type, "%s", name);
	} else {
		if (!err)
			kjvm_filter_unregister(filter);
		kjvm_handler_destroy(&filter->handler);
		kjvm_free(filter);
	}
	if (net)
		put_net(net);
	return status ?: explain(thread, err);
}

static int prepare(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_require_grant(thread, KJVM_GRANT_NET, "a packet filter") ?:
	       kjvm_carriers_init(thread->vm);
}

static int attach(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_class *address = ready_class(thread, args[ADDRESS].ref, "kjvm/net/Address");
	int status = PTR_ERR_OR_ZERO(address) ?: prepare(thread, args);
	char name[KJVM_HOOK_NAME_SIZE];
	struct kjvm_filter *filter;

	if (status)
		return status;
	if (!args[NAME].ref)
		return kjvm_throw_null(thread);
	kjvm_encode_string(thread, args[NAME].ref, name, sizeof(name));
	filter = kjvm_alloc(thread->vm->account, KJVM_USE_INTERNAL, sizeof(*filter));
	if (!filter)
		return -ENOMEM;
	if (!configure(filter, args, address) || !kjvm_handler_init(&filter->handler, thread->vm)) {
		kjvm_free(filter);
		return refuse_call(thread);
	}
	status = plug_in(thread, filter, name);
	return status < 0 ? status : kjvm_return_int(thread, status);
}

static int is_taken(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread,
			       thread->vm->carriers && kjvm_slot_is_taken(thread->vm, args[0].u));
}

static int take_notices(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_hook *hook = kjvm_hook_find(thread->vm->sandbox, args[0].u, &filter_type);
	unsigned long notices = 0;

	if (hook)
		notices = xchg(&container_of(hook, struct kjvm_handler, hook)->notices, 0);
	kjvm_hook_put(hook);
	return kjvm_return_int(thread, notices);
}

static const struct kjvm_native filter_methods[] = {
	{ "attach", "(Ljava/lang/String;IIIIIIIZLjava/lang/Class;)I", attach },
	{ "isTaken", "(I)Z", is_taken },
	{ "prepare", "()V", prepare },
	{ "takeNotices", "(I)I", take_notices },
};

KJVM_NATIVES(Filter, "kjvm/net/Filter", filter_methods);

static int enlist(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_class *class = ready_class(thread, args[0].ref, "kjvm/net/KernelPacket");
	u32 slot_offset;

	if (IS_ERR(class))
		return PTR_ERR(class);
	slot_offset = offset_of(class, "slot", "I");
	if (!slot_offset || !thread->vm->carriers)
		return refuse_call(thread);
	return kjvm_carrier_enlist(thread, class, slot_offset);
}

static int next_packet(struct kjvm_thread *thread, union kjvm_slot *args)
{
	if (unlikely(!thread->borrowing.carrier || args[0].i < KJVM_NO_VERDICT))
		return refuse_call(thread);
	return kjvm_carrier_next(thread, args[0].i);
}

static int give_up(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int slot = thread->borrowing.carrier ? kjvm_carrier_fail(thread) : refuse_call(thread);

	return slot < 0 ? slot : kjvm_return_int(thread, slot);
}

static int await_task(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int task = thread->vm->carriers ? kjvm_carriers_await(thread) : refuse_call(thread);

	return task < 0 ? task : kjvm_return_int(thread, task);
}

static const struct kjvm_native carrier_methods[] = {
	{ "awaitNeed", "()Z", await_task },
	{ "enlist", "(Ljava/lang/Class;)V", enlist },
	{ "giveUp", "()I", give_up },
	{ "next", "(I)Lkjvm/net/KernelPacket;", next_packet, KJVM_NATIVE_YIELDS },
};

KJVM_NATIVES(Carrier, "kjvm/net/Carrier", carrier_methods);
