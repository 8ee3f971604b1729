// SPDX-License-Identifier: GPL-2.0
/* The heap verifier finds what is planted, says what it is, and ends only the VM. */
#include <linux/mm.h>

#include "gc/driver/verify.h"
#include "mock.h"

#define old	(vm.globals[0])
#define young	(vm.globals[1])
#define array	(vm.globals[2])

static void populate(void)
{
	boot();
	old = new_node(1);
	array = new_array(INTS, 1000);
	collect_full();
	young = new_node(2);
}

static void expect_report(const char *pattern)
{
	CHECK_EQ(kjvm_heap_collect(&main_thread->mutator, KJVM_GC_SYSTEM_GC), -EINTR);
	CHECK_EQ(count_in_log("kjvm: the heap is corrupt before a collection: "), 1);
	CHECK(log_matches(pattern));
	CHECK_EQ(vm.sandbox.exit.status, KJVM_CORRUPT_HEAP_STATUS);
	vm.sandbox.exit.status = 0;
}

CASE(verifier_finds_a_bad_class_id)
{
	populate();
	object_of(young)->class_id = 0x12345678;
	expect_report("\\(eden\\) has a bad class id: 0x12345678");
}

CASE(verifier_finds_a_forwarded_mark_word)
{
	populate();
	object_of(old)->mark |= KJVM_MARK_MARKED;
	expect_report("\\(old\\) has a collector's mark word");
}

CASE(verifier_finds_a_wild_array_length)
{
	populate();
	object_of(array)->length = U32_MAX;
	expect_report("a size that its space cannot hold");
}

CASE(verifier_finds_a_reference_into_an_object)
{
	populate();
	store(young, RIGHT, kjvm_ref_at(kjvm_offset_of(old) + 8));
	expect_report("offset 20 of the NODE at .* where no object is");
}

CASE(verifier_finds_a_store_without_its_barrier)
{
	populate();
	field(jref, old, LEFT) = young;
	expect_report("offset 16 of the NODE .* from a clean card");
}

CASE(verifier_finds_a_wrong_object_start)
{
	populate();
	collector->starts[(kjvm_offset_of(array) >> KJVM_CARD_SHIFT) + 2] += 8;
	expect_report("a card that leads elsewhere");
}

CASE(verifier_finds_a_stale_root)
{
	jref stale;

	populate();
	stale = young;
	collect_young();
	main_thread->locals[0] = stale;
	expect_report("a root refers to .* where no object is");
}

CASE(verifier_finds_a_weak_root_outside_the_heap)
{
	populate();
	vm.weak_root = kjvm_ref_at(0xfffffff8);
	expect_report("a weak root refers to 0xfffffff8");
}

CASE(verifier_finds_a_write_to_uncommitted_memory)
{
	populate();
	((u8 *)page_address(collector->memory.filler))[100] = 1;
	expect_report("where no memory is committed");
}
