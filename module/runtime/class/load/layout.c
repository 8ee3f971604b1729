// SPDX-License-Identifier: GPL-2.0
/*
 * The layout of fields, by the rules of HotSpot in JDK 8. The superclass's fields come first. The
 * rest are grouped by width, widest first, with the references either before or after them.
 */

#include <linux/log2.h>
#include <linux/minmax.h>

#include "classfile/constants.h"
#include "runtime/class/load/draft.h"

#define WORD_SIZE sizeof(jref)

enum group { LONGS, INTS, SHORTS, BYTES, REFS, NR_GROUPS };

static const u8 widths[NR_GROUPS] = { 8, 4, 2, 1, WORD_SIZE };

/* -XX:FieldsAllocationStyle */
enum { STYLE_REFS_FIRST, STYLE_REFS_LAST, STYLE_REFS_TOGETHER };

/*
 * For each group of fields: how many go in the alignment gap before the longs, how many go in the
 * group's normal place, and the next free offset in each of the two.
 */
struct plan {
	u32 in_gap[NR_GROUPS], next_in_gap[NR_GROUPS];
	u32 count[NR_GROUPS], next[NR_GROUPS];
};

static enum group group_of(const struct kjvm_field *field)
{
	u32 size = kjvm_type_size(field->type);

	if (field->type == KJVM_T_REF)
		return REFS;
	/* @guarded_words protects whole words from Unsafe, so an injected field gets its own. */
	if (field->flags & KJVM_FIELD_INJECTED)
		size = max_t(u32, size, WORD_SIZE);
	return BYTES - ilog2(size);
}

/* Moves as many of @group as fit into the gap from @at to @end, and returns where they end. */
static u32 fill_gap(struct plan *plan, enum group group, u32 at, u32 end)
{
	u32 count = min((end - at) / widths[group], plan->count[group]);

	plan->count[group] -= count;
	plan->in_gap[group] = count;
	plan->next_in_gap[group] = at;
	return at + count * widths[group];
}

static u32 place_group(struct plan *plan, enum group group, u32 at)
{
	if (!plan->count[group])
		return at;
	plan->next[group] = ALIGN(at, widths[group]);
	return plan->next[group] + plan->count[group] * widths[group];
}

static u32 place_groups(struct plan *plan, u32 at, bool refs_first, bool compact)
{
	enum group last = refs_first ? BYTES : REFS;

	if (refs_first)
		at = place_group(plan, REFS, at);
	if (compact && plan->count[LONGS]) {
		u32 end = ALIGN(at, widths[LONGS]);

		for (enum group group = INTS; group <= last; group++)
			at = fill_gap(plan, group, at, end);
	}
	for (enum group group = LONGS; group <= last; group++)
		at = place_group(plan, group, at);
	return ALIGN(at, WORD_SIZE);
}

static u32 take_offset(struct plan *plan, enum group group)
{
	u32 *next = &plan->next[group];

	if (plan->in_gap[group]) {
		plan->in_gap[group]--;
		next = &plan->next_in_gap[group];
	}
	*next += widths[group];
	return *next - widths[group];
}

/* Assigns offsets from @start on, to the static or to the instance fields. Returns their end. */
static u32 place_fields(struct kjvm_class *class, bool statics, u32 start, bool refs_first,
			bool compact)
{
	struct kjvm_field *field, *end = class->fields + class->nr_fields;
	struct plan plan = {};
	u32 size;

	for (field = class->fields; field < end; field++)
		if (kjvm_field_is_static(field) == statics)
			plan.count[group_of(field)]++;
	size = place_groups(&plan, start, refs_first, compact);
	for (field = class->fields; field < end; field++)
		if (kjvm_field_is_static(field) == statics)
			field->offset = take_offset(&plan, group_of(field));
	return size;
}

static void set_primitive_constant(struct kjvm_class *class, const struct kjvm_field *field)
{
	void *place = class->statics + field->offset;
	u32 index = field->info->constant_value, size = kjvm_type_size(field->type), value;

	if (size == sizeof(u64)) {
		*(u64 *)place = kjvm_constant_u64(class->file, index);
		return;
	}
	value = kjvm_constant_u32(class->file, index);
	if (size == sizeof(u32))
		*(u32 *)place = value;
	else if (size == sizeof(u16))
		*(u16 *)place = value;
	else
		*(u8 *)place = field->type == KJVM_T_BOOLEAN ? value & 1 : value;
}

/*
 * References come first, so that the collector can visit them as one run. Primitive constants are
 * set here, but constant strings only when the class is initialised.
 */
static int make_statics(struct kjvm_vm *vm, struct kjvm_class *class)
{
	class->statics_size = place_fields(class, true, 0, true, true);
	class->statics = kjvm_class_alloc(vm, class, class->statics_size);
	if (!class->statics)
		return -ENOMEM;

	for (u32 i = 0; i < class->nr_fields; i++) {
		const struct kjvm_field *field = &class->fields[i];

		if (!kjvm_field_is_static(field))
			continue;
		if (field->type == KJVM_T_REF) {
			class->links->nr_static_refs++;
			if (field->info->constant_value)
				class->links->has_constant_strings = true;
		} else if (field->info->constant_value) {
			set_primitive_constant(class, field);
		}
	}
	return 0;
}

static bool word_is_ref(const struct kjvm_class *class, u32 word)
{
	return class->guarded_words[word] && class->guarded_words[word]->type == KJVM_T_REF;
}

static int make_guarded_words(struct kjvm_vm *vm, struct kjvm_class *class)
{
	const struct kjvm_class *super = class->super;
	struct kjvm_field **words;

	words = kjvm_class_alloc(vm, class, class->instance_size / WORD_SIZE * sizeof(*words));
	if (!words)
		return -ENOMEM;
	if (super)
		memcpy(words, super->guarded_words,
		       super->instance_size / WORD_SIZE * sizeof(*words));

	for (u32 i = 0; i < class->nr_fields; i++) {
		struct kjvm_field *field = &class->fields[i];

		if (kjvm_field_is_static(field) ||
		    (field->type != KJVM_T_REF && !(field->flags & KJVM_FIELD_INJECTED)))
			continue;
		for (u32 at = 0; at < kjvm_type_size(field->type); at += WORD_SIZE)
			words[(field->offset + at) / WORD_SIZE] = field;
	}
	class->guarded_words = words;
	return 0;
}

static int make_ref_runs(struct kjvm_vm *vm, struct kjvm_class *class)
{
	u32 first = KJVM_FIELDS_OFFSET / WORD_SIZE, end = class->instance_size / WORD_SIZE;
	struct kjvm_ref_run *runs;
	u32 count = 0;

	for (u32 word = first; word < end; word++)
		count += word_is_ref(class, word) && !word_is_ref(class, word - 1);
	runs = kjvm_class_alloc(vm, class, count * sizeof(*runs));
	if (!runs)
		return -ENOMEM;

	for (u32 word = first; word < end; word++) {
		if (!word_is_ref(class, word))
			continue;
		if (!word_is_ref(class, word - 1))
			runs[class->nr_ref_runs++].offset = word * WORD_SIZE;
		runs[class->nr_ref_runs - 1].count++;
	}
	class->ref_runs = runs;
	return 0;
}

static bool wants_refs_first(const struct kjvm_options *options, const struct kjvm_class *super)
{
	if (options->fields_allocation_style == STYLE_REFS_TOGETHER)
		return super && word_is_ref(super, super->links->fields_end / WORD_SIZE - 1);
	return options->fields_allocation_style == STYLE_REFS_FIRST;
}

static int lay_out_instance(struct kjvm_thread *thread, const struct kjvm_draft *draft,
			    struct kjvm_class *class)
{
	const struct kjvm_options *options = thread->vm->options;
	const struct kjvm_class *super = class->super;
	u32 start = super ? super->links->fields_end : KJVM_FIELDS_OFFSET;
	u32 end = place_fields(class, false, start, wants_refs_first(options, super),
			       options->compact_fields);

	if (end > KJVM_MAX_INSTANCE_SIZE)
		return kjvm_throw_over_limit(thread, draft, KJVM_MAX_INSTANCE_SIZE,
					     "bytes in an instance");
	class->links->fields_end = end;
	class->instance_size = ALIGN(end, KJVM_OBJECT_ALIGNMENT);
	if (!super || end != start)
		return make_guarded_words(thread->vm, class) ?: make_ref_runs(thread->vm, class);

	class->guarded_words = super->guarded_words;
	class->ref_runs = super->ref_runs;
	class->nr_ref_runs = super->nr_ref_runs;
	return 0;
}

int kjvm_lay_out_fields(struct kjvm_thread *thread, const struct kjvm_draft *draft,
			struct kjvm_class *class)
{
	const struct kjvm_classfile *file = draft->file;

	class->nr_fields = file->nr_fields + kjvm_count_injected(thread->vm, draft->known);
	class->fields = kjvm_class_alloc(thread->vm, class,
					 class->nr_fields * sizeof(*class->fields));
	if (!class->fields)
		return -ENOMEM;
	for (u32 i = 0; i < file->nr_fields; i++)
		class->fields[i].info = &file->fields[i];
	kjvm_inject_fields(thread->vm, draft->known, class->fields + file->nr_fields);
	for (u32 i = 0; i < class->nr_fields; i++) {
		class->fields[i].class = class;
		class->fields[i].type = kjvm_descriptor_type(class->fields[i].info->descriptor);
	}
	return lay_out_instance(thread, draft, class) ?: make_statics(thread->vm, class);
}
