// SPDX-License-Identifier: GPL-2.0
/* Where fields go. The offsets are what JDK 8 gives the same classes under the same flags. */
#include <stdlib.h>

#include "runtime/class/load/draft.h"

#include "kselftest_harness.h"

#define MAX_FIELDS 16

/* A class whose fields have the types in a string: a lower-case letter is a static. */
struct sample {
	struct kjvm_class_links links;
	struct kjvm_field_info infos[MAX_FIELDS];
	struct kjvm_classfile file;
	char letters[MAX_FIELDS], offsets[4 * MAX_FIELDS];
	struct kjvm_class class;
};

static struct kjvm_options options;
static struct kjvm_vm vm = { .options = &options };
static struct kjvm_thread thread = { .vm = &vm };

void *kjvm_class_alloc(struct kjvm_vm *vm, struct kjvm_class *class, size_t size)
{
	static u64 memory[4096];
	static size_t used;

	used += size / sizeof(u64) + 1;
	return &memory[used - size / sizeof(u64) - 1];
}

u32 kjvm_count_injected(const struct kjvm_vm *vm, enum kjvm_known_class id)
{
	return 0;
}

void kjvm_inject_fields(const struct kjvm_vm *vm, enum kjvm_known_class id,
			struct kjvm_field *fields)
{
}

int kjvm_throw_over_limit(struct kjvm_thread *thread, const struct kjvm_draft *draft, u32 limit,
			  const char *what)
{
	return -KJVM_THROWN;
}

static struct sample *lay_out(struct sample *super, const char *types)
{
	struct sample *sample = kjvm_class_alloc(&vm, NULL, sizeof(*sample));
	struct kjvm_draft draft = { .file = &sample->file, .known = KJVM_UNKNOWN };
	u32 count = strlen(types);
	char *end = sample->offsets;

	for (u32 i = 0; i < count; i++) {
		sample->letters[i] = types[i] & ~0x20;
		sample->infos[i].descriptor = (struct kjvm_name){ &sample->letters[i], 1 };
		sample->infos[i].access = types[i] & 0x20 ? ACC_STATIC : 0;
	}
	sample->file.fields = sample->infos;
	sample->file.nr_fields = count;
	sample->class.links = &sample->links;
	sample->class.super = super ? &super->class : NULL;
	if (kjvm_lay_out_fields(&thread, &draft, &sample->class))
		abort();
	for (u32 i = 0; i < count; i++)
		end += sprintf(end, i ? " %u" : "%u", sample->class.fields[i].offset);
	return sample;
}

static void use_flags(u64 style, bool compact)
{
	options.fields_allocation_style = style;
	options.compact_fields = compact;
}

#define MIXED "BLJSIDCZL"

TEST(the_widest_fields_come_first_and_references_last)
{
	use_flags(1, true);
	EXPECT_STREQ("36 40 16 32 12 24 34 37 44", lay_out(NULL, MIXED)->offsets);
}

TEST(style_0_puts_references_first)
{
	use_flags(0, true);
	EXPECT_STREQ("44 12 24 40 20 32 42 45 16", lay_out(NULL, MIXED)->offsets);
	EXPECT_STREQ("24 12 16", lay_out(NULL, "JLL")->offsets);
}

TEST(style_2_keeps_references_next_to_those_of_the_superclass)
{
	struct sample *second;

	use_flags(2, true);
	second = lay_out(lay_out(NULL, "IL"), "ILJ");
	EXPECT_STREQ("32 20 24", second->offsets);
	EXPECT_EQ(1, second->class.nr_ref_runs);
	EXPECT_STREQ("40 36", lay_out(second, "LS")->offsets);
}

TEST(small_fields_or_a_reference_fill_the_gap_before_a_long)
{
	use_flags(1, true);
	EXPECT_STREQ("16 14 12 15 24", lay_out(NULL, "JBSBB")->offsets);
	EXPECT_STREQ("16 12 24", lay_out(NULL, "JLL")->offsets);
}

TEST(without_compact_fields_the_gap_stays)
{
	use_flags(1, false);
	EXPECT_STREQ("40 44 16 36 32 24 38 41 48", lay_out(NULL, MIXED)->offsets);
	EXPECT_STREQ("16 26 24 27 28", lay_out(NULL, "JBSBB")->offsets);
}

TEST(a_subclass_starts_at_the_next_word_and_sizes_are_multiples_of_8)
{
	struct sample *sub;

	use_flags(1, true);
	sub = lay_out(lay_out(NULL, "B"), "BJ");
	EXPECT_STREQ("24 16", sub->offsets);
	EXPECT_EQ(32, sub->class.instance_size);
	EXPECT_EQ(16, lay_out(NULL, "")->class.instance_size);
}

TEST(the_reference_map_has_every_reference_and_nothing_else)
{
	const struct kjvm_class *class;

	use_flags(1, true);
	class = &lay_out(lay_out(NULL, "IL"), "ILLJl")->class;
	ASSERT_EQ(2, class->nr_ref_runs);
	EXPECT_EQ(16, class->ref_runs[0].offset);
	EXPECT_EQ(1, class->ref_runs[0].count);
	EXPECT_EQ(32, class->ref_runs[1].offset);
	EXPECT_EQ(2, class->ref_runs[1].count);
	for (u32 at = 0; at < class->instance_size; at += 4)
		EXPECT_EQ(at == 16 || at >= 32, !!class->guarded_words[at / 4]);
}

TEST(static_references_form_one_run_at_the_start)
{
	struct sample *sample;

	use_flags(1, true);
	sample = lay_out(NULL, "bljIll");
	EXPECT_STREQ("12 0 16 12 4 8", sample->offsets);
	EXPECT_EQ(3, sample->links.nr_static_refs);
	EXPECT_EQ(24, sample->class.statics_size);
}

TEST_HARNESS_MAIN
