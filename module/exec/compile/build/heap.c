// SPDX-License-Identifier: GPL-2.0
/* The code that touches the heap: addresses, write barriers and allocation. */
#include <linux/hash.h>
#include <linux/minmax.h>

#include "exec/compile/build/builder.h"
#include "gc/barrier.h"
#include "lib/arch.h"
#include "object/mark.h"

/* An array of more bytes than this is left to the interpreter. */
#define MAX_ARRAY_BYTES SZ_32K

static struct kjvm_node *index_into(struct kjvm_graph *g, enum kjvm_table_kind kind,
				    struct kjvm_node *table, struct kjvm_node *index)
{
	struct kjvm_node *node = kjvm_new_node(g, IR_INDEX, 2);

	node->code = kind;
	node->in[0] = index;
	node->in[1] = table;
	return kjvm_append(g->block, node);
}

struct kjvm_node *kjvm_heap_address(struct kjvm_builder *b, struct kjvm_node *offset)
{
	return index_into(b->g, KJVM_INDEX_HEAP, b->heap_base, offset);
}

struct kjvm_node *kjvm_class_address(struct kjvm_builder *b, struct kjvm_node *id)
{
	struct kjvm_node *table = kjvm_load_fixed(b->g, b->vm->heap.objects.classes);

	return kjvm_load(b->g, index_into(b->g, KJVM_INDEX_CLASSES, table, id), 0, sizeof(void *),
			 KJVM_MEMORY_FIXED);
}

/* Only a small offset may be added after the masking. */
static struct kjvm_node *address_of(struct kjvm_builder *b, struct kjvm_node *object, u32 *offset)
{
	if (*offset >= min(KJVM_CAGE_GUARD / 2, S16_MAX)) {
		object = kjvm_alu_k(b->g, BPF_ADD, false, object, *offset);
		*offset = 0;
	}
	return kjvm_heap_address(b, object);
}

struct kjvm_node *kjvm_load_heap(struct kjvm_builder *b, struct kjvm_node *object, u32 offset,
				 u32 size, enum kjvm_memory_kind memory)
{
	struct kjvm_node *address = address_of(b, object, &offset);

	return kjvm_load(b->g, address, offset, size, memory);
}

struct kjvm_node *kjvm_store_heap(struct kjvm_builder *b, struct kjvm_node *object, u32 offset,
				  u32 size, enum kjvm_memory_kind memory, struct kjvm_node *value)
{
	struct kjvm_node *address = address_of(b, object, &offset);

	return kjvm_store(b->g, address, offset, size, memory, value);
}

enum kjvm_memory_kind kjvm_memory_of(const struct kjvm_builder *b, const struct kjvm_field *field)
{
	return KJVM_MEMORY_FIELDS +
	       hash_ptr(field, 16) % (KJVM_NR_MEMORY_KINDS - KJVM_MEMORY_FIELDS);
}

void kjvm_order_stores(struct kjvm_builder *b)
{
	if (!KJVM_LOADS_ARE_ORDERED)
		kjvm_call(b->g, ROUTINE_FENCE, 0, NULL);
}

/* As kjvm_before_overwrite(). */
static void record_old_value(struct kjvm_builder *b, struct kjvm_node *old)
{
	struct kjvm_graph *g = b->g;
	struct kjvm_node *marking = kjvm_load_fixed(g, b->vm->heap.snapshot);

	kjvm_call_if(g, kjvm_compare(BPF_JNE, false, marking, kjvm_const(g, 0)),
		     ROUTINE_RECORD_OLD_VALUE, NULL, KJVM_ARGS(old));
}

/* With regions too the card is always dirtied, because that costs less than testing for a need. */
void kjvm_store_reference(struct kjvm_builder *b, struct kjvm_node *object, u32 offset,
			  enum kjvm_memory_kind memory, struct kjvm_node *value)
{
	const struct kjvm_heap *heap = &b->vm->heap;
	struct kjvm_graph *g = b->g;
	struct kjvm_node *cards, *at;

	if (heap->barrier == KJVM_BARRIER_REGIONS)
		record_old_value(b, kjvm_load_heap(b, object, offset, sizeof(jref), memory));
	kjvm_store_heap(b, object, offset, sizeof(jref), memory, value);
	if (kjvm_is_const(value))
		return;
	if (heap->precleaned)
		kjvm_order_stores(b);
	at = kjvm_alu_k(g, BPF_ADD, false, object, offset);
	cards = kjvm_load_fixed(g, heap->cards);
	kjvm_store(g, index_into(g, KJVM_INDEX_CARDS, cards, at), 0, 1, KJVM_MEMORY_PRIVATE,
		   kjvm_const(g, KJVM_CARD_DIRTY));
}

void kjvm_store_static_reference(struct kjvm_builder *b, jref *cell, enum kjvm_memory_kind memory,
				 struct kjvm_node *value)
{
	struct kjvm_node *address = kjvm_pointer(b->g, cell);

	if (b->vm->heap.barrier == KJVM_BARRIER_REGIONS)
		record_old_value(b, kjvm_load(b->g, address, 0, sizeof(jref), memory));
	kjvm_store(b->g, address, 0, sizeof(jref), memory, value);
}

static struct kjvm_node *bytes_of_array(struct kjvm_builder *b, const struct kjvm_class *class,
				    struct kjvm_node *length)
{
	struct kjvm_graph *g = b->g;
	struct kjvm_node *size;

	kjvm_guard(b, kjvm_compare(BPF_JLE, false, length,
				   kjvm_const(g, MAX_ARRAY_BYTES >> class->element_shift)),
		   KJVM_EXIT_PLANNED);
	size = kjvm_alu_k(g, BPF_LSH, false, length, class->element_shift);
	size = kjvm_alu_k(g, BPF_ADD, false, size,
			  KJVM_ELEMENTS_OFFSET + KJVM_OBJECT_ALIGNMENT - 1);
	return kjvm_alu_k(g, BPF_AND, false, size, -KJVM_OBJECT_ALIGNMENT);
}

/* The sum has 64 bits, so that it cannot wrap round at the end of the largest heap. */
static struct kjvm_node *take_from_chunk(struct kjvm_builder *b, struct kjvm_node *size)
{
	struct kjvm_graph *g = b->g;
	struct kjvm_snapshot *snapshot = kjvm_snapshot(b);
	struct kjvm_node *needed = kjvm_alu(g, BPF_ADD, true, kjvm_load_thread(g, chunk.top), size);
	struct kjvm_node *object;

	kjvm_call_if(g, kjvm_compare(BPF_JGT, true, needed, kjvm_load_thread(g, chunk.end)),
		     ROUTINE_REFILL, snapshot, KJVM_ARGS(size));
	object = kjvm_load_thread(g, chunk.top);
	kjvm_store_thread(g, chunk.top, kjvm_alu(g, BPF_ADD, false, object, size));
	return object;
}

#define write_header(b, object, member, value) \
	kjvm_store_heap(b, object, offsetof(struct kjvm_object, member), \
			sizeof_field(struct kjvm_object, member), KJVM_MEMORY_FIXED, value)

struct kjvm_node *kjvm_allocate(struct kjvm_builder *b, const struct kjvm_class *class,
				struct kjvm_node *length)
{
	struct kjvm_graph *g = b->g;
	struct kjvm_node *object;

	object = take_from_chunk(b, length ? bytes_of_array(b, class, length) :
					     kjvm_const(g, class->instance_size));
	write_header(b, object, mark, b->vm->options->use_biased_locking ?
		     kjvm_load_fixed(g, class->prototype_mark) : kjvm_const(g, KJVM_MARK_UNLOCKED));
	write_header(b, object, class_id, kjvm_const(g, class->id));
	if (length)
		write_header(b, object, length, length);
	object->class = class;
	object->flags |= KJVM_NODE_NOT_NULL | KJVM_NODE_EXACT;
	return object;
}
