// SPDX-License-Identifier: GPL-2.0
/*
 * A dispatch loop for the hosted build that runs each operation by itself, and counts the
 * traces: the stretches of operations from one jump to the next. At exit it writes them to the
 * file $TRACES, a line each: the count, and the operations as in "THEN:GET_32 INTO:LENGTH".
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "exec/interp/steps.h"

#define LONGEST_TRACE	31
#define TABLE_SIZE	SZ_1M

struct trace {
	u16 length;
	u16 ops[LONGEST_TRACE];
};

/* Open addressing, under table_lock. */
static struct entry {
	struct trace trace;
	u64 count;
} table[TABLE_SIZE];
static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;

static void count(const struct trace *trace)
{
	u32 hash = 0;

	for (u32 i = 0; i < trace->length; i++)
		hash = (hash + trace->ops[i]) * 0x9e3779b1;
	pthread_mutex_lock(&table_lock);
	for (hash >>= 12; ; hash++) {
		struct entry *entry = &table[hash % TABLE_SIZE];

		if (!entry->count || !memcmp(&entry->trace, trace, sizeof(*trace))) {
			entry->trace = *trace;
			entry->count++;
			break;
		}
	}
	pthread_mutex_unlock(&table_lock);
}

/* The benchmarks all share its random numbers, which would pass for a common idiom. */
static bool is_in_harness(union kjvm_slot *fp)
{
	const struct kjvm_method *method = kjvm_frame_of(fp)->method;

	return method && kjvm_name_is(method->class->name, "Workload");
}

/* These always leave the loop, or are not part of any method's code. */
static bool can_be_fused(enum kjvm_op op)
{
	switch (op & ~KJVM_ACC) {
	case OP_NATIVE: case OP_POLL: case OP_SITE: case OP_CALL_SITE: case OP_PREPARE:
	case OP_TASK: case OP_RESERVE: case OP_THROW: case OP_MULTI_ARRAY: case OP_CONCAT:
		return false;
	default:
		return true;
	}
}

/* Returns @op less any fusion. */
static noinline u32 record(const struct registers *r, u32 op, bool went_on)
{
	static __thread struct trace trace;

	if (kjvm_op_info(op)->first)
		op = kjvm_own_op(r->pc) | (op & KJVM_ACC);
	if (trace.length && (!went_on || trace.length == LONGEST_TRACE)) {
		count(&trace);
		trace = (struct trace){};
	}
	if (can_be_fused(op) && !is_in_harness(r->fp))
		trace.ops[trace.length++] = op;
	return op;
}

static void __attribute__((destructor)) write_traces(void)
{
	FILE *file = fopen(getenv("TRACES"), "w");

	for (const struct entry *entry = table; entry < table + TABLE_SIZE; entry++) {
		if (!entry->count)
			continue;
		fprintf(file, "%llu", entry->count);
		for (u32 i = 0; i < entry->trace.length; i++)
			fprintf(file, " %s:%s", entry->trace.ops[i] & KJVM_ACC ? "INTO" : "THEN",
				kjvm_op_name(entry->trace.ops[i]));
		fputc('\n', file);
	}
	fclose(file);
}

#define TRACED(op) record(r, op, outcome == WENT_ON)
#include "exec/interp/dispatch.c"
