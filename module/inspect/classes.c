// SPDX-License-Identifier: GPL-2.0
/* The reports that count by class: instances, objects that wait to be finalized, and Metaspace. */
#include "gc/objects.h"
#include "gc/walk.h"
#include "inspect/items.h"
#include "runtime/class/census.h"
#include "runtime/class/loader.h"
#include "runtime/objects/access.h"

/* The heap is smaller than 4 GiB, so neither field can overflow. */
struct tally {
	u32 count, bytes;
};

struct histogram {
	struct kjvm_report *report;
	struct tally *tallies;		/* by class id */
};

/* Returns the object's size. */
static __always_inline u32 count_object(const struct kjvm_objects *objects, struct tally *tallies,
					u32 at)
{
	struct tally *tally = &tallies[kjvm_object_at(objects, at)->class_id];
	u32 size = kjvm_size_at(objects, at);

	tally->count++;
	tally->bytes += size;
	return size;
}

static int count_run(void *data, u32 at, u32 end)
{
	struct histogram *histogram = data;
	const struct kjvm_objects objects = *kjvm_objects(&histogram->report->self);
	struct tally *tallies = histogram->tallies;
	int err = 0;

	while (at < end && !err) {
		u32 count = 0;

		for (; at < end && count < KJVM_REPORT_BATCH; count++)
			at += count_object(&objects, tallies, at);
		err = kjvm_report_work(histogram->report, count);
	}
	return err;
}

static int count_heap(struct histogram *histogram)
{
	return kjvm_heap_walk(&histogram->report->self.vm->heap, count_run, histogram);
}

/* The queue ends with a reference whose next field points to itself. */
static int count_finalizer_queue(struct histogram *histogram)
{
	const struct kjvm_thread *self = &histogram->report->self;
	jref queue = kjvm_peek_static(self->vm->known[KJVM_Finalizer], "queue");
	jref reference = kjvm_peek(self, queue, "head"), previous = KJVM_NULL;
	int err = 0;

	while (reference && reference != previous && !err) {
		jref referent = kjvm_get_ref(self, reference, Reference_referent);

		if (referent)
			count_object(kjvm_objects(self), histogram->tallies,
				     kjvm_offset_of(referent));
		previous = reference;
		reference = kjvm_get_ref(self, reference, Reference_next);
		err = kjvm_report_work(histogram->report, 1);
	}
	return err;
}

static int write_tally(struct kjvm_report *report, const struct kjvm_class *class,
		       struct tally tally)
{
	struct kjvm_instances_item instances = { tally.count, tally.bytes };
	struct kjvm_item *item;

	item = kjvm_item_begin(report, KJVM_ITEM_INSTANCES, &instances, sizeof(instances));
	kjvm_item_name(report, class->name);
	kjvm_item_module_of(report, class);
	return kjvm_item_end(report, item);
}

static int write_histogram(struct kjvm_report *report, int (*count)(struct histogram *histogram))
{
	const struct kjvm_objects *objects = kjvm_objects(&report->self);
	struct tally *tallies = kjvm_report_alloc(report, objects->class_mask + 1,
						  sizeof(*tallies));
	struct histogram histogram = { report, tallies };
	int err = tallies ? count(&histogram) : -ENOMEM;

	for (u32 id = 1; id <= objects->class_mask && !err; id++)
		if (tallies[id].count && !kjvm_is_unloaded(objects->classes[id]))
			err = write_tally(report, objects->classes[id], tallies[id]);
	kjvm_free(tallies);
	return err;
}

int kjvm_report_histogram(struct kjvm_report *report)
{
	return write_histogram(report, count_heap);
}

int kjvm_report_finalizers(struct kjvm_report *report)
{
	return write_histogram(report, count_finalizer_queue);
}

static int write_space(void *data, const struct kjvm_space_census *census)
{
	struct kjvm_report *report = data;
	jref loader = census->loader->object;
	struct kjvm_class_space_item space = {
		.held = census->committed,
		.used = census->used,
		.loader = kjvm_offset_of(loader),
		.classes = census->nr_classes,
		.hidden = census->hidden,
	};
	struct kjvm_item *item;

	if (loader)
		space.parent = kjvm_offset_of(kjvm_get_ref(&report->self, loader,
							   ClassLoader_parent));
	item = kjvm_item_begin(report, KJVM_ITEM_CLASS_SPACE, &space, sizeof(space));
	kjvm_item_class_of(report, loader);
	return kjvm_item_end(report, item);
}

int kjvm_report_metaspace(struct kjvm_report *report)
{
	return kjvm_count_spaces(report->self.vm, write_space, report);
}
