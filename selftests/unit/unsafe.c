// SPDX-License-Identifier: GPL-2.0
/*
 * What the checked Unsafe refuses. No Java program can reach Unsafe to try, so
 * its natives are called here, on a small heap and classes that are laid out by hand.
 */
#include <stdlib.h>

#include "gc/collectors/g1/g1.h"
#include "natives/direct/direct.h"
#include "natives/natives.h"
#include "natives/unsafe/unsafe.h"

#include "kselftest_harness.h"

#define HEAP_SIZE	4096
#define DIRECT_SIZE	24
#define NR_BYTES	5
#define NR_ELEMENTS	3

enum { ID_CLASS = 1, ID_NODE, ID_BYTES, ID_NODES, NR_IDS };

/* A Node has an int, a reference, a long and a short, and then an injected reference. */
enum { AT_INT = 12, AT_NEXT = 16, AT_LONG = 24, AT_SHORT = 32, AT_INJECTED = 36, NODE_SIZE = 40 };
enum { NEXT, STATIC_NODE, STATIC_BYTE, INJECTED, NR_FIELDS };

static const struct kjvm_field_info instance_info, static_info = { .access = ACC_STATIC };
static const struct kjvm_classfile node_file = { .nr_fields = INJECTED };

static struct kjvm_class class_class, node_class, bytes_class, nodes_class;
static struct kjvm_class *classes[NR_IDS] = {
	NULL, &class_class, &node_class, &bytes_class, &nodes_class
};

static struct kjvm_field fields[NR_FIELDS] = {
	[NEXT] = { &node_class, &instance_info, &node_class, AT_NEXT, KJVM_T_REF },
	[STATIC_NODE] = { &node_class, &static_info, &node_class, 0, KJVM_T_REF },
	[STATIC_BYTE] = { &node_class, &static_info, NULL, 5, KJVM_T_BYTE },
	[INJECTED] = { &node_class, &instance_info, &node_class, AT_INJECTED, KJVM_T_REF,
		       KJVM_FIELD_INJECTED },
};

static struct kjvm_field *node_words[NODE_SIZE / 4] = {
	[AT_NEXT / 4] = &fields[NEXT], [AT_INJECTED / 4] = &fields[INJECTED]
};

static struct kjvm_field *class_words[KJVM_MIN_OBJECT_SIZE / 4] = { [3] = &fields[INJECTED] };

static u64 heap[HEAP_SIZE / 8], statics;
static u8 cards[HEAP_SIZE >> KJVM_CARD_SHIFT];
static u8 writable_bytes[DIRECT_SIZE] __aligned(16), fixed_bytes[DIRECT_SIZE];
static struct kjvm_direct_block writable = { writable_bytes, DIRECT_SIZE };
static struct kjvm_direct_block fixed = { fixed_bytes, DIRECT_SIZE, true };
static struct kjvm_direct_table table = { .capacity = 4,
					  .blocks = { NULL, &writable, &fixed, NULL } };
static struct kjvm_direct_memory direct = { &table };
static struct kjvm_vm vm;
static struct kjvm_thread thread;
static jref mirror, node, bytes, nodes;

static jref place(struct kjvm_class *class, u32 id, u8 kind, u32 size, u32 length)
{
	struct kjvm_object *object = (void *)heap + 64 * id;

	class->name = KJVM_NAME("Some");
	class->kind = kind;
	class->instance_size = size;
	class->display[0] = class;
	object->class_id = id;
	object->length = length;
	return kjvm_ref_at(64 * id);
}

/* Each test runs in a process of its own, and so starts from this. */
static void __attribute__((constructor)) lay_out(void)
{
	mirror = place(&class_class, ID_CLASS, KJVM_KIND_HOLDER, KJVM_MIN_OBJECT_SIZE, ID_NODE);
	node = place(&node_class, ID_NODE, KJVM_KIND_PLAIN, NODE_SIZE, 0);
	bytes = place(&bytes_class, ID_BYTES, KJVM_KIND_VALUE_ARRAY, 0, NR_BYTES);
	nodes = place(&nodes_class, ID_NODES, KJVM_KIND_REF_ARRAY, 0, NR_ELEMENTS);
	class_class.guarded_words = class_words;
	node_class.guarded_words = node_words;
	node_class.file = &node_file;
	node_class.fields = fields;
	node_class.statics = (u8 *)&statics;
	node_class.statics_size = sizeof(statics);
	nodes_class.component = &node_class;
	nodes_class.element_shift = 2;

	vm.heap.objects = (struct kjvm_objects){ (u8 *)heap, classes, U32_MAX, U32_MAX };
	vm.heap.cards = cards;
	vm.known[KJVM_Class] = &class_class;
	vm.offsets.Class_classId = KJVM_FIELDS_OFFSET;
	vm.direct_memory = &direct;
	thread.vm = &vm;
	thread.mutator.heap = &vm.heap;
	thread.budget = LONG_MAX;
}

/* True if the native succeeds, false if it throws an InternalError. */
static bool call(const char *name, union kjvm_slot *args)
{
	const struct kjvm_natives *tables[] = {
		&kjvm_natives_UnsafeValues, &kjvm_natives_UnsafeReferences, &kjvm_natives_UnsafeBulk
	};

	for (u32 t = 0; t < ARRAY_SIZE(tables); t++) {
		for (u32 i = 0; i < tables[t]->count; i++) {
			int status;

			if (strcmp(tables[t]->methods[i].name, name))
				continue;
			status = tables[t]->methods[i].call(&thread, args);
			if (status && (status != -KJVM_THROWN ||
				       thread.thrown.class != KJVM_InternalError))
				abort();
			return !status;
		}
	}
	abort();
}

static bool try_value(const char *name, jref base, s64 offset, u64 value)
{
	union kjvm_slot args[8] = { {}, kjvm_ref_slot(base), { .j = offset }, {}, { value } };

	return call(name, args);
}

static bool try_store(jref base, s64 offset, jref value)
{
	return try_value("putReference", base, offset, kjvm_offset_of(value));
}

/* A bit for each of the 64 offsets from @first on at which the access is allowed. */
static u64 allowed(const char *name, jref base, s64 first)
{
	u64 offsets = 0;

	for (u32 i = 0; i < 64; i++)
		offsets |= (u64)try_value(name, base, first + i, 0) << i;
	return offsets;
}

static bool try_copy(jref from, s64 from_offset, jref to, s64 to_offset, s64 size)
{
	union kjvm_slot args[] = {
		{}, kjvm_ref_slot(from), { .j = from_offset }, {},
		kjvm_ref_slot(to), { .j = to_offset }, {}, { .j = size }
	};

	return call("copyMemory0", args);
}

static s64 address_of(u64 block)
{
	return block << KJVM_DIRECT_BLOCK_SHIFT;
}

TEST(primitives_avoid_the_header_and_references)
{
	EXPECT_EQ(GENMASK_ULL(15, 12) | GENMASK_ULL(35, 20), allowed("putByte", node, 0));
	EXPECT_EQ(BIT_ULL(12) | GENMASK_ULL(32, 20), allowed("getInt", node, 0));
	EXPECT_EQ(GENMASK_ULL(28, 20), allowed("putLong", node, 0));
	EXPECT_EQ(0, allowed("getByte", nodes, 0));
	EXPECT_EQ(0, allowed("getByte", mirror, 0));
}

TEST(primitives_stay_within_an_array_and_its_padding)
{
	EXPECT_EQ(GENMASK_ULL(23, 16), allowed("putByte", bytes, 0));
	EXPECT_EQ(BIT_ULL(16), allowed("getLong", bytes, 0));
}

TEST(atomic_accesses_are_aligned)
{
	EXPECT_EQ(BIT_ULL(AT_LONG), allowed("compareAndSetLong", node, 0));
	EXPECT_EQ(BIT_ULL(16) | BIT_ULL(20), allowed("getIntVolatile", bytes, 0));
	EXPECT_EQ(BIT_ULL(0) | BIT_ULL(8) | BIT_ULL(16),
		  allowed("putLongVolatile", KJVM_NULL, address_of(1)));
}

TEST(offsets_do_not_wrap)
{
	const s64 starts[] = { -64, 1LL << 32, S64_MAX - 63, S64_MIN,
			       KJVM_STATIC_TAG + (1LL << 32) };
	const jref bases[] = { mirror, node, bytes, nodes };

	for (u32 i = 0; i < ARRAY_SIZE(starts); i++) {
		for (u32 j = 0; j < ARRAY_SIZE(bases); j++) {
			EXPECT_EQ(0, allowed("putLong", bases[j], starts[i]));
			EXPECT_EQ(0, allowed("putByte", bases[j], starts[i]));
			EXPECT_EQ(0, allowed("getReference", bases[j], starts[i]));
		}
	}
}

TEST(references_hit_only_declared_fields_and_elements)
{
	EXPECT_EQ(BIT_ULL(AT_NEXT), allowed("getReference", node, 0));
	EXPECT_EQ(BIT_ULL(AT_NEXT), allowed("compareAndSetReference", node, 0));
	EXPECT_EQ(BIT_ULL(16) | BIT_ULL(20) | BIT_ULL(24), allowed("putReference", nodes, 0));
	EXPECT_EQ(0, allowed("getReference", bytes, 0));
	EXPECT_EQ(0, allowed("getReference", KJVM_NULL, address_of(1)));
}

TEST(stores_are_type_checked_and_dirty_their_card)
{
	EXPECT_FALSE(try_store(node, AT_NEXT, bytes));
	EXPECT_FALSE(try_store(nodes, KJVM_ELEMENTS_OFFSET, bytes));
	EXPECT_FALSE(try_store(mirror, kjvm_unsafe_offset(&fields[STATIC_NODE]), bytes));
	EXPECT_EQ(0, cards[0]);
	EXPECT_EQ(0, statics);
	EXPECT_TRUE(try_store(node, AT_NEXT, node));
	EXPECT_EQ(KJVM_CARD_DIRTY, cards[0]);
	EXPECT_TRUE(*(jref *)kjvm_at(&thread, node, AT_NEXT) == node);
}

/* Whether G1, while it marks, hears of what the native reads from a java.lang.ref.Reference. */
static bool keeps_referent_alive(const char *name)
{
	u64 marks[HEAP_SIZE / KJVM_BLOCK_SIZE] = {};
	u32 mark_top = HEAP_SIZE, notes[SMP_CACHE_BYTES] = {};
	struct kjvm_g1 g1 = {
		.gc.cycle_marks = marks,
		.regions.shift = ilog2(HEAP_SIZE),
		.mark_tops = &mark_top,
		.snapshot = { .buffers = notes, .nr_buffers = 1, .size = 1 },
	};

	try_store(node, AT_NEXT, node);
	vm.known[KJVM_Reference] = &node_class;
	vm.heap.collector = &g1.gc;
	vm.heap.snapshot = true;
	try_value(name, node, AT_NEXT, 0);
	vm.heap.snapshot = false;
	vm.heap.collector = NULL;
	return memchr_inv(notes, 0, sizeof(notes));
}

TEST(a_marking_hears_of_a_referent_that_is_read)
{
	EXPECT_TRUE(keeps_referent_alive("getReference"));
	EXPECT_TRUE(keeps_referent_alive("compareAndExchangeReference"));
}

TEST(statics_are_reached_only_through_their_mirror)
{
	u32 byte_word = STATIC_BYTE * KJVM_STATIC_STRIDE + 4;

	EXPECT_EQ(GENMASK_ULL(byte_word + 3, byte_word),
		  allowed("putByte", mirror, KJVM_STATIC_TAG));
	EXPECT_EQ(BIT_ULL(byte_word), allowed("compareAndSetInt", mirror, KJVM_STATIC_TAG));
	EXPECT_EQ(0, allowed("getLong", mirror, KJVM_STATIC_TAG));
	EXPECT_EQ(BIT_ULL(STATIC_NODE * KJVM_STATIC_STRIDE),
		  allowed("getReference", mirror, KJVM_STATIC_TAG));
	EXPECT_EQ(0, allowed("getByte", node, KJVM_STATIC_TAG));
	EXPECT_TRUE(try_value("putByte", mirror, kjvm_unsafe_offset(&fields[STATIC_BYTE]), 7));
	EXPECT_EQ(7, node_class.statics[fields[STATIC_BYTE].offset]);
}

TEST(direct_accesses_stay_within_a_live_block)
{
	EXPECT_EQ(GENMASK_ULL(DIRECT_SIZE - 4, 0), allowed("putInt", KJVM_NULL, address_of(1)));
	EXPECT_EQ(GENMASK_ULL(DIRECT_SIZE - 1, 0), allowed("getByte", KJVM_NULL, address_of(2)));
	EXPECT_EQ(0, allowed("putByte", KJVM_NULL, address_of(2)));
	EXPECT_EQ(0, allowed("getByte", KJVM_NULL, 0));
	EXPECT_EQ(0, allowed("getByte", KJVM_NULL, address_of(3)));
	EXPECT_EQ(0, allowed("getByte", KJVM_NULL, address_of(4)));
}

TEST(copies_check_both_ranges_before_they_write)
{
	memset(fixed_bytes, 1, sizeof(fixed_bytes));
	EXPECT_FALSE(try_copy(KJVM_NULL, address_of(2), bytes, KJVM_ELEMENTS_OFFSET, 9));
	EXPECT_FALSE(try_copy(KJVM_NULL, address_of(2), bytes, KJVM_ELEMENTS_OFFSET - 1, 1));
	EXPECT_FALSE(try_copy(KJVM_NULL, address_of(2), bytes, KJVM_ELEMENTS_OFFSET, -1));
	EXPECT_FALSE(try_copy(KJVM_NULL, address_of(2) + 20, bytes, KJVM_ELEMENTS_OFFSET, 5));
	EXPECT_FALSE(try_copy(KJVM_NULL, address_of(2), nodes, KJVM_ELEMENTS_OFFSET, 4));
	EXPECT_FALSE(try_copy(node, AT_NEXT, bytes, KJVM_ELEMENTS_OFFSET, 4));
	EXPECT_FALSE(try_copy(bytes, KJVM_ELEMENTS_OFFSET, KJVM_NULL, address_of(2), 1));
	EXPECT_EQ(0, *(u64 *)kjvm_elements(&thread, bytes));
	EXPECT_TRUE(try_copy(KJVM_NULL, address_of(2), bytes, KJVM_ELEMENTS_OFFSET, 2));
	EXPECT_EQ(0x0101, *(u64 *)kjvm_elements(&thread, bytes));
}

TEST_HARNESS_MAIN
