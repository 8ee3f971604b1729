// SPDX-License-Identifier: GPL-2.0
/* A report's records, and reading what goes into them. */
#include "inspect/items.h"

#include "runtime/class/census.h"
#include "runtime/class/loader.h"
#include "runtime/objects/strings.h"

#define ALIGNMENT	8
#define LARGEST_ITEM	(KJVM_ITEM_STRINGS * (KJVM_ITEM_STRING_MAX + 1) + SZ_4K)

static_assert(LARGEST_ITEM < KJVM_PIPE_CHUNK_SIZE);

/* kjvm_report_work() counts objects. This many bytes of a record count as one. */
#define BYTES_PER_WORK	16

bool kjvm_item_fits(const struct kjvm_report *report)
{
	return kjvm_pipe_room(&report->pipe) >= LARGEST_ITEM;
}

struct kjvm_item *kjvm_item_begin(struct kjvm_report *report, enum kjvm_item_type type,
				  const void *fixed, size_t size)
{
	struct kjvm_item *item;

	/* A record stays in one chunk, so that its size can be filled in last. */
	if (!kjvm_item_fits(report))
		kjvm_pipe_flush(&report->pipe);
	item = (struct kjvm_item *)kjvm_pipe_claim(&report->pipe, sizeof(*item) + size);
	*item = (struct kjvm_item){ .type = type, .fixed_size = size };
	if (size)
		memcpy(item + 1, fixed, size);
	return item;
}

int kjvm_item_end(struct kjvm_report *report, struct kjvm_item *item)
{
	size_t size = report->pipe.next - (u8 *)item, padding = ALIGN(size, ALIGNMENT) - size;

	memset(kjvm_pipe_claim(&report->pipe, padding), 0, padding);
	item->size = size + padding;
	return kjvm_report_work(report, item->size / BYTES_PER_WORK);
}

void kjvm_item_name(struct kjvm_report *report, struct kjvm_name name)
{
	u32 length = min(name.length, KJVM_ITEM_STRING_MAX);
	u8 *bytes = kjvm_pipe_claim(&report->pipe, length + 1);

	if (length)
		memcpy(bytes, name.bytes, length);
	bytes[length] = '\0';
}

void kjvm_item_string(struct kjvm_report *report, jref string)
{
	char *bytes = (char *)report->pipe.next;

	*bytes = '\0';
	if (string)
		kjvm_encode_string(&report->self, string, bytes, KJVM_ITEM_STRING_MAX + 1);
	kjvm_pipe_claim(&report->pipe, strlen(bytes) + 1);
}

const struct kjvm_class *kjvm_class_behind(const struct kjvm_thread *self, jref object)
{
	const struct kjvm_class *class;

	if (!kjvm_is_instance(self, object, KJVM_Class))
		return NULL;
	/* A dead mirror may have a class id that has since been given to another class. */
	class = kjvm_mirrored(self, object);
	return !kjvm_is_unloaded(class) && class->mirror == object ? class : NULL;
}

void kjvm_item_class_of(struct kjvm_report *report, jref object)
{
	const struct kjvm_class *behind = kjvm_class_behind(&report->self, object);

	kjvm_item_name(report, object ? kjvm_class(&report->self, object)->name : KJVM_NAME(""));
	kjvm_item_name(report, behind ? behind->name : KJVM_NAME(""));
}

void kjvm_item_module_of(struct kjvm_report *report, const struct kjvm_class *class)
{
	kjvm_item_name(report, kjvm_module_of(class)->name);
	kjvm_item_name(report, kjvm_module_of(class)->version);
}

int kjvm_line_of(const struct kjvm_walk *walk)
{
	const struct kjvm_method *method = walk->method;
	int bci = kjvm_walk_bci(walk);

	if (method->info->access & ACC_NATIVE)
		return KJVM_LINE_NATIVE;
	if (!method->info->code || bci < 0)
		return KJVM_LINE_UNKNOWN;
	return kjvm_method_line(method->class->file, method->info, bci);
}

struct kjvm_name kjvm_source_of(const struct kjvm_class *class)
{
	return kjvm_attribute_name(class->file, class->file->attributes, KJVM_ATTR_SOURCE_FILE);
}

static const struct kjvm_field *find_field(const struct kjvm_class *class, const char *name,
					   bool is_static)
{
	if (!kjvm_is_boot_class(class))
		return NULL;
	for (u32 i = 0; i < class->nr_fields; i++) {
		const struct kjvm_field *field = &class->fields[i];

		if (field->type == KJVM_T_REF && kjvm_field_is_static(field) == is_static &&
		    kjvm_name_equal(field->info->name, kjvm_name_of(name)))
			return field;
	}
	return NULL;
}

jref kjvm_peek(const struct kjvm_thread *self, jref object, const char *name)
{
	const struct kjvm_class *class = object ? kjvm_class(self, object) : NULL;

	for (; class; class = class->super) {
		const struct kjvm_field *field = find_field(class, name, false);

		if (field)
			return *(jref *)kjvm_at(self, object, field->offset);
	}
	return KJVM_NULL;
}

jref kjvm_peek_static(const struct kjvm_class *class, const char *name)
{
	const struct kjvm_field *field = class ? find_field(class, name, true) : NULL;

	return field ? *(jref *)(class->statics + field->offset) : KJVM_NULL;
}
