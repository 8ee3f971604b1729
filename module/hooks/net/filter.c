// SPDX-License-Identifier: GPL-2.0
/* kjvm.net.Filter and kjvm.net.Carrier: attaching a handler, and the threads that run it. */
#include <linux/random.h>
#include <net/net_namespace.h>

#include "hooks/carrier/carrier.h"
#include "hooks/grant.h"
#include "hooks/net/frames.h"
#include "hooks/net/services.h"
#include "natives/natives.h"
#include "runtime/frame.h"

/* The arguments of Filter.attach(). */
enum {
	NAME, SLOT, HOOK, VERSION, PRIORITY, FALLBACK, QUEUE_LIMIT, TIME_LIMIT_MS, TRACKS,
	INTERFACE, ALL_FRAMES, OUTLASTS_PAUSES
};

static void free_filter(struct kjvm_hook *hook)
{
	struct kjvm_filter *filter = container_of(hook, struct kjvm_filter, handler.hook);

	kjvm_filter_unregister(filter);
	kjvm_handler_destroy(&filter->handler);
	kjvm_free(filter);
}

#define FILTER_TYPE(name) {				\
	.kind = name,					\
	.plug = kjvm_handler_plug,			\
	.unplug = kjvm_handler_unplug,			\
	.wait = kjvm_handler_wait,			\
	.is_busy = kjvm_handler_is_busy,		\
	.leave_vm = kjvm_filter_leave_vm,		\
	.is_plugged = kjvm_handler_is_plugged,		\
	.free = free_filter,				\
}

static const struct kjvm_hook_type netfilter_type = FILTER_TYPE("netfilter");
static const struct kjvm_hook_type xdp_type = FILTER_TYPE("xdp");
static const struct kjvm_hook_type tc_type = FILTER_TYPE("tc");

static const struct kjvm_hook_type *type_at(u32 hook)
{
	return hook < KJVM_XDP ? &netfilter_type : hook == KJVM_XDP ? &xdp_type : &tc_type;
}

/* Returns one of the VM's filters with a reference, or NULL. */
static struct kjvm_filter *find_filter(struct kjvm_thread *thread, u32 id)
{
	struct kjvm_hook *hook = kjvm_hook_find(thread->vm->sandbox, id, NULL);

	if (hook && hook->type->free == free_filter)
		return container_of(hook, struct kjvm_filter, handler.hook);
	kjvm_hook_put(hook);
	return NULL;
}

/* Returns a hook's place in the order in which a packet can meet the hooks. */
static u64 stage_of(u32 hook)
{
	if (hook == KJVM_XDP || hook == KJVM_TC_INGRESS)
		return hook - KJVM_XDP;
	return hook + 2;
}

static int refuse_call(struct kjvm_thread *thread)
{
	return kjvm_throw(thread, KJVM_InternalError, "the script API does not match the module");
}

static bool configure(struct kjvm_filter *filter, const union kjvm_slot *args)
{
	bool is_at_link = args[HOOK].u >= KJVM_XDP;

	filter->handler.slot = args[SLOT].u;
	filter->handler.fallback = args[FALLBACK].i;
	filter->handler.queue_limit = min_t(u32, args[QUEUE_LIMIT].u, KJVM_MAX_QUEUE_LIMIT);
	filter->handler.outlasts_pauses = args[OUTLASTS_PAUSES].i;
	filter->handler.time_limit_ms = args[TIME_LIMIT_MS].u;
	filter->handler.type = is_at_link ? &kjvm_frame_events : &kjvm_packet_events;
	filter->handler.hook.position =
		(stage_of(args[HOOK].u) << 32) + ((s64)args[PRIORITY].i - S32_MIN);
	filter->seed = get_random_u32();
	filter->tracks_connections = args[TRACKS].i && !is_at_link;
	filter->sees_all_frames = args[ALL_FRAMES].i;
	filter->ops = (struct nf_hook_ops){
		.hook = kjvm_filter_packet,
		.priv = filter,
		.pf = args[VERSION].i == 4 ? NFPROTO_IPV4 :
		      args[VERSION].i == 6 ? NFPROTO_IPV6 : NFPROTO_INET,
		.hooknum = args[HOOK].u,
		.priority = args[PRIORITY].i,
	};
	return args[HOOK].u < KJVM_NR_PACKET_HOOKS && args[FALLBACK].u <= KJVM_REJECT;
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

static int explain_at_link(struct kjvm_thread *thread, int err, u32 hook, const char *interface)
{
	char what[sizeof("XDP on ") + ALTIFNAMSIZ];

	snprintf(what, sizeof(what), "%s on %s", hook == KJVM_XDP ? "XDP" : "tc", interface);
	kjvm_make_printable(what);
	switch (err) {
	case -ENONET:
		return explain(thread, err);
	case -ENODEV:
		return kjvm_throw(thread, KJVM_IllegalArgumentException,
				  "%s: the VM's network namespace has no such interface", what);
	case -EMEDIUMTYPE:
		return kjvm_throw(thread, KJVM_IllegalArgumentException,
				  "%s: the interface is not Ethernet; use Tc.ingress()", what);
	case -EBUSY:
	case -EEXIST:
		return kjvm_throw(thread, KJVM_IllegalStateException,
				  "%s: the interface, or one above or below it, has another XDP program",
				  what);
	}
	return kjvm_bridge_explain(thread, err, what);
}

/* Takes ownership of @filter, whose handler already has its slot. A GC point. */
static int plug_in(struct kjvm_thread *thread, struct kjvm_filter *filter, const char *name,
		   const char *interface)
{
	u32 hook = filter->ops.hooknum;
	struct net *net;
	int status, err;

	/*
	 * Registering patches the kernel's code, and may load a module. The safe region lets a
	 * collection go ahead meanwhile.
	 */
	kjvm_enter_safe_region(&thread->mutator);
	net = kjvm_find_namespace(thread->vm->sandbox->script.net.cookie);
	err = net ? kjvm_filter_register(filter, net, interface) : -ENONET;
	status = kjvm_leave_safe_region(&thread->mutator);

	if (!err && !status) {
		status = kjvm_hook_attach(thread, &filter->handler.hook, type_at(hook), "%s", name);
	} else {
		if (!err)
			kjvm_filter_unregister(filter);
		kjvm_handler_destroy(&filter->handler);
		kjvm_free(filter);
	}
	if (net)
		put_net(net);
	if (status)
		return status;
	return hook < KJVM_XDP ? explain(thread, err) :
				 explain_at_link(thread, err, hook, interface);
}

static int prepare(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_require_grant(thread, KJVM_GRANT_NET, "a packet filter") ?:
	       kjvm_carriers_init(thread->vm);
}

static int attach(struct kjvm_thread *thread, union kjvm_slot *args)
{
	char name[KJVM_HOOK_NAME_SIZE], interface[ALTIFNAMSIZ];
	int status = prepare(thread, args);
	struct kjvm_filter *filter;

	if (status)
		return status;
	if (!args[NAME].ref || !args[INTERFACE].ref)
		return kjvm_throw_null(thread);
	kjvm_encode_string(thread, args[NAME].ref, name, sizeof(name));
	kjvm_encode_string(thread, args[INTERFACE].ref, interface, sizeof(interface));
	filter = kjvm_alloc(thread->vm->account, KJVM_USE_INTERNAL, sizeof(*filter));
	if (!filter)
		return -ENOMEM;
	if (!configure(filter, args) || !kjvm_handler_init(&filter->handler, thread->vm)) {
		kjvm_free(filter);
		return refuse_call(thread);
	}
	filter->handler.hook.sandbox = thread->vm->sandbox;
	status = plug_in(thread, filter, name, interface);
	return status < 0 ? status : kjvm_return_int(thread, status);
}

static int is_taken(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread,
			       thread->vm->carriers && kjvm_slot_is_taken(thread->vm, args[0].u));
}

static int take_notices(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_filter *filter = find_filter(thread, args[0].u);
	unsigned long notices = 0;

	if (filter) {
		notices = xchg(&filter->handler.notices, 0);
		kjvm_hook_put(&filter->handler.hook);
	}
	return kjvm_return_int(thread, notices);
}

static int start_service(struct kjvm_thread *thread, union kjvm_slot *args)
{
	static const char * const modules[KJVM_NR_SERVICES] = {
		[KJVM_TRACKING] = "nf_conntrack",
		[KJVM_NAT] = "nf_nat",
		[KJVM_SOCKET_LOOKUP] = "nf_socket_ipv4 and nf_socket_ipv6",
		[KJVM_SHIFTING] = "nf_conntrack",
	};
	u32 service = args[1].u;
	struct kjvm_filter *filter;
	int status, err;

	if (service >= KJVM_NR_SERVICES)
		return refuse_call(thread);
	filter = find_filter(thread, args[0].u);
	if (!filter)
		return kjvm_throw(thread, KJVM_IllegalStateException, "the filter has been closed");
	kjvm_enter_safe_region(&thread->mutator);
	err = kjvm_filter_start_service(filter, service);
	kjvm_hook_put(&filter->handler.hook);
	status = kjvm_leave_safe_region(&thread->mutator);
	if (status || !err)
		return status;
	if (err == -ENOPKG)
		return kjvm_throw(thread, KJVM_UnsupportedOperationException,
				  "this needs the kernel's %s", modules[service]);
	return explain(thread, err);
}

static const struct kjvm_native filter_methods[] = {
	{ "attach", "(Ljava/lang/String;IIIIIIIZLjava/lang/String;ZZ)I", attach },
	{ "isTaken", "(I)Z", is_taken },
	{ "prepare", "()V", prepare },
	{ "startService", "(II)V", start_service },
	{ "takeNotices", "(I)I", take_notices },
};

KJVM_NATIVES(Filter, "kjvm/net/Filter", filter_methods);

/* The argument is KernelPacket's class. */
static int enlist(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_class *carrier = kjvm_frame_of(thread->fp)->method->class;
	const struct kjvm_field *serial;
	struct kjvm_method *entry;
	struct kjvm_class *packet;

	if (!args[0].ref)
		return kjvm_throw_null(thread);
	packet = kjvm_mirrored(thread, args[0].ref);
	entry = kjvm_declared_method(carrier, KJVM_NAME("call"), KJVM_NAME("(JI)I"));
	serial = kjvm_declared_field(packet, KJVM_NAME("serial"), KJVM_NAME("J"));
	if (!entry || !kjvm_method_is_static(entry) || !serial || kjvm_field_is_static(serial) ||
	    !thread->vm->carriers)
		return refuse_call(thread);
	return kjvm_initialize(thread, packet) ?:
	       kjvm_carrier_enlist(thread, entry, serial->offset);
}

static int next_packet(struct kjvm_thread *thread, union kjvm_slot *args)
{
	if (unlikely(!thread->borrowing.carrier || args[0].i < KJVM_NO_VERDICT))
		return refuse_call(thread);
	return kjvm_carrier_next(thread, args[0].i);
}

static int give_up(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int slot = thread->borrowing.carrier ? kjvm_carrier_fail(thread, args[0].ref) :
					       refuse_call(thread);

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
	{ "giveUp", "(Ljava/lang/Throwable;)I", give_up },
	{ "next", "(I)I", next_packet, KJVM_NATIVE_YIELDS },
};

KJVM_NATIVES(Carrier, "kjvm/net/Carrier", carrier_methods);
