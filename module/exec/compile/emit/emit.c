// SPDX-License-Identifier: GPL-2.0
/* The order of the back end's steps, and handing the program to the checker and the kernel. */
#include <linux/string.h>

#include "exec/bpf/print.h"
#include "exec/bpf/program.h"
#include "exec/compile/emit/emitter.h"
#include "exec/compiled/cache.h"

/* How many nodes take about as long as one unit of the countdown, given that many are skipped. */
#define NODES_PER_WORK 128

static void emit_blocks(struct kjvm_backend *e)
{
	kjvm_for_each_block(block, e->g) {
		kjvm_code_of(e, block)->label = kjvm_new_label(e);
		kjvm_asm_init(&kjvm_code_of(e, block)->code);
	}
	kjvm_for_each_block(block, e->g) {
		e->block = block;
		kjvm_find_last_uses(e);
		kjvm_begin_block(e);
		kjvm_for_each_node(node, block) {
			if (node->op == IR_PHI || !kjvm_graph_work(e->g, 4))
				continue;
			e->position = kjvm_value_of(e, node)->start;
			kjvm_emit_node(e, node);
			kjvm_release_registers(e);
		}
		kjvm_end_block(e);
	}
}

/* The routines, and those for floats that the graph calls. */
static void list_functions(struct kjvm_graph *g, struct kjvm_bpf_rules *rules)
{
	struct kjvm_bpf_function *functions;
	u32 count = KJVM_NR_ROUTINES;

	functions = kjvm_graph_alloc(g, count + g->nr_nodes, sizeof(*functions));
	if (!functions)
		return;
	memcpy(functions, kjvm_routines, sizeof(kjvm_routines));
	kjvm_for_each_block(block, g) {
		kjvm_for_each_node(node, block) {
			u32 i = 0;

			if (node->op != IR_CALL || !(node->flags & KJVM_NODE_NEEDS_FPU))
				continue;
			while (i < count && functions[i].address != node->function->address)
				i++;
			functions[i] = *node->function;
			count += i == count;
		}
	}
	rules->functions = functions;
	rules->nr_functions = count;
}

static int check(struct kjvm_backend *e, const struct bpf_insn *insns, u32 count,
		 struct kjvm_error *error)
{
	struct kjvm_graph *g = e->g;
	struct kjvm_bpf_cell *cells = kjvm_graph_alloc(g, e->nr_cells, sizeof(*cells));
	struct kjvm_bpf_rules rules = {
		.mask = g->mask,
		.class_mask = g->class_mask,
		.stack_bytes = e->nr_words * sizeof(u64),
		.frame_bytes = g->slots * sizeof(union kjvm_slot),
		.thread_start = offsetof(struct kjvm_thread, budget),
		.thread_end = offsetofend(struct kjvm_thread, current_object),
		.cells = cells,
	};

	list_functions(g, &rules);
	if (g->status)
		return g->status;
	for (const struct kjvm_cell_list *known = e->cells; known; known = known->next)
		cells[rules.nr_cells++] = known->cell;
	return kjvm_bpf_check(g->vm->account, insns, count, &rules, error);
}

static int load(struct kjvm_backend *e, struct kjvm_unit *unit, const struct bpf_insn *insns,
		u32 count)
{
	struct bpf_prog *program = kjvm_bpf_load(insns, count, e->nr_words * sizeof(u64));
	struct kjvm_graph *g = e->g;

	if (IS_ERR(program))
		return PTR_ERR(program);
	if (kjvm_charge(g->vm->account, KJVM_USE_CODE, kjvm_bpf_size(program))) {
		kjvm_bpf_free(program);
		return -ENOMEM;
	}
	unit->program = program;
	unit->size += kjvm_bpf_size(program);
	unit->run = program->bpf_func;
	unit->gate = g->gate;
	unit->slots = g->slots;
	unit->work = 1 + g->nr_nodes / NODES_PER_WORK + g->unpolled;
	unit->class_mask = e->uses_classes ? g->class_mask : 0;
	return 0;
}

struct kjvm_unit *kjvm_emit_unit(struct kjvm_graph *g, bool listed, struct kjvm_error *error)
{
	struct kjvm_backend *e = kjvm_graph_alloc(g, 1, sizeof(*e));
	struct kjvm_unit *unit;
	struct bpf_insn *insns;
	u32 count;

	if (!e)
		return NULL;
	e->g = g;
	e->values = kjvm_graph_alloc(g, g->nr_nodes, sizeof(*e->values));
	e->blocks = kjvm_graph_alloc(g, g->nr_blocks, sizeof(*e->blocks));
	e->save_all = kjvm_new_label(e);
	e->save_rest = kjvm_new_label(e);
	kjvm_asm_init(&e->cold);
	kjvm_find_live_values(e);
	emit_blocks(e);
	kjvm_assign_words(e);
	unit = g->status ? NULL : kjvm_new_unit(e);
	if (!unit)
		return NULL;

	kjvm_emit_exit_path(e, unit);
	insns = kjvm_assemble(e, &count);
	if (insns && listed)
		kjvm_bpf_print(g->vm->sandbox, insns, count);
	if (insns)
		kjvm_graph_fail(g, check(e, insns, count, error) ?: load(e, unit, insns, count));
	if (!g->status)
		return unit;
	kjvm_free_unit(g->vm, unit);
	return NULL;
}
