// SPDX-License-Identifier: GPL-2.0
/*
 * Probes with fentry and fexit, through a bridge. The kernel's trampoline saves only the function's
 * arguments, so they cost less than a kprobe, and any number of calls can be in progress.
 */
#include "hooks/bridge/bridge.h"
#include "hooks/trace/calls.h"

/* The kernel makes no trampoline for a function whose arguments take more words. */
#define MAX_WORDS 12

/* @nr_words is how many words the function's arguments take. Its result follows them. */
struct trampoline_probe {
	struct kjvm_probe probe;
	struct kjvm_bridge bridge;
	u32 nr_words;
};

static struct trampoline_probe *trampoline_of(struct kjvm_probe *probe)
{
	return container_of(probe, struct trampoline_probe, probe);
}

static long on_call(struct kjvm_bridge *bridge, void *context)
{
	struct trampoline_probe *trampoline = container_of(bridge, struct trampoline_probe, bridge);
	struct kjvm_probe *probe = &trampoline->probe;
	const u64 *words = context;
	u32 more_args = kjvm_more_args(trampoline->nr_words);
	struct kjvm_call call = {};

	if (!kjvm_wants_call(probe) || kjvm_probe_just_count(probe))
		return 0;
	for (u32 i = 0; i < min_t(u32, trampoline->nr_words, KJVM_PROBE_ARGS); i++)
		call.data[i] = words[i];
	for (u32 i = 0; i < more_args; i++)
		call.data[KJVM_PROBE_MORE_ARGS + i] = words[KJVM_PROBE_ARGS + i];
	if (bridge->kind == KJVM_BRIDGE_FEXIT)
		call.data[KJVM_PROBE_RESULT] = words[trampoline->nr_words];
	kjvm_fire_call(probe, &call, KJVM_PROBE_MORE_ARGS + more_args);
	return 0;
}

static int arm(struct kjvm_probe *probe)
{
	struct kjvm_bridge_target target = { probe->name };

	return kjvm_bridge_open(&trampoline_of(probe)->bridge, probe->hook.sandbox, &target);
}

static int explain(struct kjvm_thread *thread, struct kjvm_probe *probe, int err)
{
	if (err == -EINVAL || err == -ENOENT)
		return kjvm_probe_refused(thread, probe, err);
	return kjvm_bridge_explain(thread, err, probe->hook.type->kind);
}

static void disarm(struct kjvm_probe *probe)
{
	kjvm_bridge_close(&trampoline_of(probe)->bridge);
}

static void settle(struct kjvm_probe *probe)
{
	kjvm_bridge_wait(&trampoline_of(probe)->bridge);
}

#define TRAMPOLINE_TYPE(name) KJVM_PROBE_TYPE(name, NULL, arm, explain, disarm, settle)

static const struct kjvm_probe_type entry_type = TRAMPOLINE_TYPE("fentry");
static const struct kjvm_probe_type exit_type = TRAMPOLINE_TYPE("fexit");

/* The last two arguments say whether to watch the exit, and how many words the arguments take. */
static int attach(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct trampoline_probe *trampoline = kjvm_probe_new(thread, args, sizeof(*trampoline));

	if (IS_ERR(trampoline))
		return PTR_ERR(trampoline);
	trampoline->bridge.call = on_call;
	trampoline->bridge.kind = args[2].i ? KJVM_BRIDGE_FEXIT : KJVM_BRIDGE_FENTRY;
	trampoline->nr_words = min_t(u32, args[3].u, MAX_WORDS);
	return kjvm_probe_attach(thread, &trampoline->probe, args[2].i ? &exit_type : &entry_type);
}

static const struct kjvm_native methods[] = {
	{ "attach", "([JLjava/lang/String;ZI)I", attach },
};

KJVM_NATIVES(TrampolineSource, "kjvm/trace/TrampolineSource", methods);
