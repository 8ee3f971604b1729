// SPDX-License-Identifier: GPL-2.0
/*
 * The classes of a heap dump. HPROF has no place for the fields of a class's mirror or for its
 * resolved constants, although those can keep objects alive. So they are written as statics with
 * names in angle brackets, such as <resolved_reference>.
 */
#include "inspect/hprof.h"
#include "runtime/class/census.h"
#include "runtime/class/loader.h"
#include "runtime/objects/access.h"

/* The fixed part of a class record: all from the tag to the instance size, and three counts. */
#define CLASS_HEAD_SIZE		(1 + 7 * HPROF_ID_SIZE + 2 * sizeof(u32) + 3 * sizeof(u16))
#define FIELD_HEAD_SIZE		(HPROF_ID_SIZE + 1)
#define LONGEST_MIRROR_FIELD	64

#define for_each_field(field, class)								\
	for (const struct kjvm_field *field = (class)->fields;					\
	     field && field < (class)->fields + (class)->nr_fields; field++)

static u32 size_in_heap(const struct kjvm_field *field)
{
	return field->type == KJVM_T_REF ? 0 : kjvm_type_size(field->type);
}

static u32 size_in_dump(const struct kjvm_field *field)
{
	return size_in_heap(field) ?: HPROF_ID_SIZE;
}

static int plan_class(struct hprof *dump, const struct kjvm_class *class)
{
	struct hprof_class *plan;

	plan = kjvm_arena_alloc(&dump->arena, struct_size(plan, fields, class->nr_fields));
	if (!plan)
		return -ENOMEM;
	plan->id = kjvm_offset_of(class->mirror);
	plan->first_name = dump->last_id + 1;
	for_each_field(field, class) {
		kjvm_hprof_string(dump, field->info->name);
		if (kjvm_field_is_static(field))
			continue;
		plan->fields[plan->nr_fields++] =
			(struct hprof_field){ field->offset, size_in_heap(field) };
		plan->own_size += size_in_dump(field);
	}
	dump->classes[class->id] = plan;
	return kjvm_report_work(dump->report, 1 + class->nr_fields);
}

/*
 * Adds the inherited fields to a plan. This needs a second pass, because class ids are reused, so a
 * superclass may have a higher id than its subclass.
 */
static int inherit(struct hprof *dump, const struct kjvm_class *class)
{
	struct hprof_class *plan = dump->classes[class->id];

	plan->size = plan->own_size;
	for (const struct kjvm_class *super = class->super; super; super = super->super) {
		const struct hprof_class *above = dump->classes[super->id];

		if (!plan->next && above->nr_fields)
			plan->next = above;
		plan->size += above->own_size;
	}
	return kjvm_report_work(dump->report, 1 + class->depth);
}

static int name_class(struct hprof *dump, const struct kjvm_class *class)
{
	u64 name = kjvm_hprof_string(dump, class->name);

	/* HotSpot's dumps have a '+' before the suffix of a hidden class's name. */
	for (u8 *c = dump->pipe->next - class->name.length; c < dump->pipe->next; c++)
		if (*c == '.')
			*c = '+';
	kjvm_hprof_record(dump, HPROF_LOAD_CLASS, 2 * (sizeof(u32) + HPROF_ID_SIZE));
	hprof_u32(dump, class->id);
	hprof_ref(dump, class->mirror);
	hprof_u32(dump, HPROF_NO_TRACE);
	hprof_id(dump, name);
	return plan_class(dump, class);
}

/* Skips primitive classes, which are dumped only as instances of java.lang.Class. */
static int go_over_classes(struct hprof *dump,
			   int (*visit)(struct hprof *dump, const struct kjvm_class *class))
{
	const struct kjvm_objects *objects = kjvm_objects(&dump->report->self);
	int err = 0;

	for (u32 id = 1; id <= objects->class_mask && !err; id++) {
		const struct kjvm_class *class = kjvm_class_with_id(objects, id);

		if (class && !kjvm_is_primitive(class) && !kjvm_is_unloaded(class))
			err = visit(dump, class);
	}
	return err;
}

int kjvm_hprof_name_classes(struct hprof *dump)
{
	char name[LONGEST_MIRROR_FIELD];

	dump->constant_name = kjvm_hprof_string(dump, KJVM_NAME("<resolved_reference>"));
	dump->mirror_names = dump->last_id + 1;
	for_each_field(field, dump->report->self.vm->known[KJVM_Class]) {
		snprintf(name, sizeof(name), "<%.*s>", KJVM_NAME_BRIEF(field->info->name));
		kjvm_hprof_string(dump, kjvm_name_of(name));
	}
	return go_over_classes(dump, name_class) ?: go_over_classes(dump, inherit);
}

/* The statics of a class are visited twice: first to measure them, and then to write them. */
struct statics {
	struct kjvm_visitor constants;
	struct hprof *dump;
	bool writing;
	u32 count, size;
};

static void add_static(struct statics *statics, u64 name, enum kjvm_type type, const void *value)
{
	u32 size = type == KJVM_T_REF ? 0 : kjvm_type_size(type);
	struct hprof *dump = statics->dump;

	if (statics->count == U16_MAX)
		return;
	statics->count++;
	statics->size += FIELD_HEAD_SIZE + (size ?: HPROF_ID_SIZE);
	if (!statics->writing)
		return;
	hprof_id(dump, name);
	hprof_u8(dump, size ? type : HPROF_OBJECT_TYPE);
	hprof_store(kjvm_pipe_claim(dump->pipe, size ?: HPROF_ID_SIZE), value, size);
}

static void add_constant(struct kjvm_visitor *visitor, jref *slot)
{
	struct statics *statics = container_of(visitor, struct statics, constants);

	add_static(statics, statics->dump->constant_name, KJVM_T_REF, slot);
}

static struct statics go_through_statics(struct hprof *dump, const struct kjvm_class *class,
					 bool writing)
{
	const struct kjvm_thread *self = &dump->report->self;
	struct statics statics = { { add_constant }, dump, writing };
	u64 name = dump->classes[class->id]->first_name;

	for_each_field(field, class) {
		if (kjvm_field_is_static(field))
			add_static(&statics, name, field->type, class->statics + field->offset);
		name++;
	}
	name = dump->mirror_names;
	for_each_field(field, self->vm->known[KJVM_Class]) {
		const jref *value = kjvm_at(self, class->mirror, field->offset);

		if (field->type == KJVM_T_REF && !kjvm_field_is_static(field) && *value)
			add_static(&statics, name, KJVM_T_REF, value);
		name++;
	}
	/* The constants of a class that cannot be unloaded are written as roots instead. */
	if (class->flags & KJVM_CLASS_UNLOADABLE)
		kjvm_visit_constants(class, &statics.constants);
	return statics;
}

static int write_class(struct hprof *dump, const struct kjvm_class *class)
{
	const struct kjvm_thread *self = &dump->report->self;
	const struct hprof_class *plan = dump->classes[class->id];
	struct statics statics = go_through_statics(dump, class, false);
	u64 name = plan->first_name;

	hprof_make_way(dump, CLASS_HEAD_SIZE + statics.size + plan->nr_fields * FIELD_HEAD_SIZE);
	hprof_u8(dump, HPROF_CLASS);
	hprof_id(dump, plan->id);
	hprof_u32(dump, HPROF_NO_TRACE);
	hprof_ref(dump, class->super ? class->super->mirror : KJVM_NULL);
	hprof_ref(dump, class->loader->object);
	hprof_ref(dump, kjvm_get_ref(self, class->mirror, Class_signers));
	hprof_ref(dump, kjvm_get_ref(self, class->mirror, Class_protectionDomain));
	hprof_id(dump, 0);	/* two that the format reserves */
	hprof_id(dump, 0);
	hprof_u32(dump, plan->size);
	hprof_u16(dump, 0);	/* constants */
	hprof_u16(dump, statics.count);
	go_through_statics(dump, class, true);
	hprof_u16(dump, plan->nr_fields);
	for_each_field(field, class) {
		if (!kjvm_field_is_static(field)) {
			hprof_id(dump, name);
			hprof_u8(dump, size_in_heap(field) ? field->type : HPROF_OBJECT_TYPE);
		}
		name++;
	}
	return kjvm_report_work(dump->report, 1 + statics.count + plan->nr_fields);
}

int kjvm_hprof_write_classes(struct hprof *dump)
{
	return go_over_classes(dump, write_class);
}
