// SPDX-License-Identifier: GPL-2.0
/* Running the compiler's passes on one request, until a unit comes of it. */
#include "exec/compile/attempt.h"

#include <linux/ktime.h>
#include <linux/minmax.h>
#include <linux/sizes.h>
#include <linux/string.h>

#include "exec/compile/build/build.h"
#include "exec/compile/emit/emit.h"
#include "exec/compile/optimize/optimize.h"
#include "exec/compiled/cache.h"
#include "lib/arch.h"

#define INLINE_BUDGET	3000
#define MAX_RESTARTS	6

/* In steps of about 10 ns. A pause has to wait for the builder, and so that gets fewer. */
#define MAX_BUILDING_WORK	(1 << 20)
#define MAX_WORK		(1 << 23)

/* Retired units are freed in a pause of their own, once they take this much. */
#define MAX_RETIRED	SZ_256K

struct attempt {
	struct kjvm_mutator *self;
	struct kjvm_vm *vm;
	struct kjvm_hot_gate request;
	struct kjvm_plan plan;
	u32 sweeps;
	struct kjvm_error error;
};

static bool is_commanded(const struct attempt *a, enum kjvm_compile_command command)
{
	const struct kjvm_method *method = a->request.method;

	return kjvm_compile_command(a->vm->options, command, method->class->name,
				    method->info->name, method->info->descriptor);
}

/* A name comes from a class file, and must not forge lines. */
static void copy_name(char *text, size_t size, struct kjvm_name name)
{
	u32 length = min_t(u32, name.length, size - 1);

	for (u32 i = 0; i < length; i++)
		text[i] = (u8)name.bytes[i] < ' ' ? '?' : name.bytes[i];
	text[length] = '\0';
	strreplace(text, '/', '.');
}

/* The columns are HotSpot's: the time, the unit's number, its attributes and the top tier. */
static noinline void print_line(struct kjvm_vm *vm, struct kjvm_hot_gate request, u32 id,
				const char *remark)
{
	const struct kjvm_method *method = request.method;
	const struct kjvm_position *position = kjvm_position_of(method, &request.gate->insn);
	bool is_loop = kjvm_is_loop_gate(request.gate);
	char class[128], name[64], loop[16] = "";

	copy_name(class, sizeof(class), method->class->name);
	copy_name(name, sizeof(name), method->info->name);
	if (is_loop)
		snprintf(loop, sizeof(loop), " @ %u", position->bci);
	kjvm_log(vm->sandbox, KJVM_STREAM_LOG,
		 "%7llu %4u %c%c%c%c   4       %s::%s%s (%u bytes)%s\n",
		 (ktime_get_ns() - vm->code_cache->start_ns) / NSEC_PER_MSEC, id,
		 is_loop ? '%' : ' ', method->info->access & ACC_SYNCHRONIZED ? 's' : ' ',
		 method->info->nr_handlers ? '!' : ' ',
		 vm->options->background_compilation ? ' ' : 'b', class, name, loop,
		 method->info->code_length, remark);
}

/* A loop whose every path takes an exit would only make the interpreter slower. */
static bool is_pointless(const struct kjvm_graph *g)
{
	bool has_end = false;

	kjvm_for_each_block(block, g) {
		kjvm_for_each_node(node, block) {
			has_end |= node->op == IR_POLL || node->op == IR_RETURN ||
				   (node->op == IR_EXIT && node->reason == KJVM_EXIT_UNSEEN);
		}
	}
	return !has_end;
}

/*
 * Where returns are not predicted, a call of a float routine takes about as long as four of the
 * interpreter's instructions, which needs no call for floats.
 */
static bool floats_make_it_slower(const struct kjvm_graph *g)
{
	u32 calls = 0;

	if (!kjvm_has_slow_returns() && !g->vm->options->assume_slow_returns)
		return false;
	kjvm_for_each_block(block, g)
		kjvm_for_each_node(node, block)
			calls += node->op == IR_CALL && node->flags & KJVM_NODE_NEEDS_FPU;
	return 4 * calls > g->nr_insns;
}

/* Only the builder reads the VM's classes and code. A pause need not wait for the other passes. */
static int try_once(struct attempt *a, struct kjvm_unit **unit)
{
	struct kjvm_graph *g = kjvm_new_graph(a->vm, a->request.gate);
	bool listed = is_commanded(a, KJVM_COMPILE_PRINT);
	int status;

	if (!g)
		return -ENOMEM;
	g->max_work = MAX_BUILDING_WORK;
	kjvm_build_graph(g, a->request.method, &a->plan);
	if (!g->status && is_pointless(g))
		kjvm_graph_fail(g, -ECANCELED);
	if (!g->status)
		WRITE_ONCE(a->request.gate->nodes, min_t(u32, g->nr_nodes, U16_MAX));

	kjvm_enter_safe_region(a->self);
	g->max_work = MAX_WORK;
	if (!g->status)
		kjvm_optimize(g);
	if (floats_make_it_slower(g))
		kjvm_graph_fail(g, -ERANGE);
	if (!g->status)
		*unit = kjvm_emit_unit(g, listed, &a->error);
	status = g->status;
	kjvm_free_graph(g);
	if (kjvm_leave_safe_region(a->self))
		return -EINTR;
	return a->sweeps == a->vm->code_cache->sweeps ? status : -ESTALE;
}

/* A graph that is too large is tried again with less inlining, and at last with none. */
static int make_unit(struct attempt *a, struct kjvm_unit **unit)
{
	struct kjvm_plan *plan = &a->plan;

	for (u32 restarts = 0;; restarts++) {
		int status = try_once(a, unit);

		if (status == -EAGAIN) {
			plan->replace_objects &= restarts < MAX_RESTARTS;
		} else if (status == -E2BIG && plan->inline_budget) {
			plan->inline_budget =
				plan->inline_budget < INLINE_BUDGET ? 0 : INLINE_BUDGET / 4;
			plan->replace_objects &= !!plan->inline_budget;
		} else {
			return status;
		}
	}
}

static int free_retired_units(struct attempt *a)
{
	struct kjvm_code_cache *cache = a->vm->code_cache;
	size_t most = min_t(u64, MAX_RETIRED, a->vm->options->reserved_code_cache_size / 8);

	if (READ_ONCE(cache->retired_bytes) <= most)
		return 0;
	if (kjvm_pause_begin(a->self))
		return -EINTR;
	kjvm_sweep_units(a->vm, false);
	kjvm_pause_end(a->self);
	return a->sweeps == cache->sweeps ? 0 : -ESTALE;
}

static const char *remark_on(int status)
{
	switch (status) {
	case -E2BIG:
		return "   COMPILE SKIPPED: it is too large";
	case -ECANCELED:
		return "   COMPILE SKIPPED: every path needs the interpreter";
	case -EOPNOTSUPP:
		return "   COMPILE SKIPPED: the kernel did not compile it";
	case -ERANGE:
		return "   COMPILE SKIPPED: its floats are faster in the interpreter";
	case -EINVAL:
		return "   COMPILE SKIPPED: the checker refused the code";
	case -ENOSPC:
		return "   COMPILE SKIPPED: the code cache is full";
	case -EAGAIN:
		return "   COMPILE SKIPPED: it is out of date";
	default:
		return "   COMPILE SKIPPED: out of memory";
	}
}

static int report_failure(struct attempt *a, int status)
{
	if (status == -EINVAL && a->vm->options->verify_translation)
		return kjvm_code_fault(a->vm, a->request.method, "compiled code: %s",
				       a->error.text);
	kjvm_stat_add(&a->vm->sandbox->stats, KJVM_STAT_COMPILE_FAILURES,
		      status != -ECANCELED && status != -ERANGE);
	if (a->vm->options->print_compilation)
		print_line(a->vm, a->request, 0, remark_on(status));
	return status == -ENOMEM || status == -ENOSPC || status == -EAGAIN ? -EAGAIN : -E2BIG;
}

static int compile(struct attempt *a)
{
	struct kjvm_vm *vm = a->vm;
	u32 old_id = a->request.gate->last_id;
	struct kjvm_unit *unit = NULL;
	int status;

	if (old_id && vm->options->print_compilation)
		print_line(vm, a->request, old_id, "   made not entrant");
	status = free_retired_units(a) ?: make_unit(a, &unit) ?: kjvm_install_unit(vm, unit);
	if (status && unit)
		kjvm_free_unit(vm, unit);
	if (status == -ESTALE || status == -EINTR)
		return status;
	a->request.gate->last_id = status ? 0 : unit->id;
	if (status)
		return report_failure(a, status);
	kjvm_stat_add(&vm->sandbox->stats, KJVM_STAT_COMPILES, 1);
	if (vm->options->print_compilation)
		print_line(vm, a->request, unit->id, "");
	return 0;
}

int kjvm_compile(struct kjvm_mutator *self, struct kjvm_hot_gate request)
{
	struct kjvm_vm *vm = kjvm_vm_of(self->heap);
	struct attempt *a = kjvm_alloc(vm->account, KJVM_USE_COMPILER, sizeof(*a));
	u64 start = ktime_get_ns();
	int status;

	if (!a)
		return -EAGAIN;
	a->self = self;
	a->vm = vm;
	a->request = request;
	a->plan.inline_budget = INLINE_BUDGET;
	a->plan.replace_objects = vm->options->do_escape_analysis;
	a->sweeps = vm->code_cache->sweeps;
	status = is_commanded(a, KJVM_COMPILE_EXCLUDE) ? -E2BIG : compile(a);
	kjvm_free(a);
	kjvm_stat_add(&vm->sandbox->stats, KJVM_STAT_COMPILE_NS, ktime_get_ns() - start);
	return status;
}
