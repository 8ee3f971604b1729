// SPDX-License-Identifier: GPL-2.0
/* The tables by class: instances, objects that wait to be finalized, and class loaders. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/output/new_file.h"
#include "inspection.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int by_bytes(const void *first, const void *second)
{
	const struct item *a = first, *b = second;

	return COMPARE(b->instances.bytes, a->instances.bytes) ?: strcmp(a->text[0], b->text[0]);
}

static int by_count(const void *first, const void *second)
{
	const struct item *a = first, *b = second;

	return COMPARE(b->instances.count, a->instances.count) ?: strcmp(a->text[0], b->text[0]);
}

static struct kjvm_instances_item total_of(const struct items *items)
{
	struct kjvm_instances_item total = {};

	for (const struct item *item = items->item; item->type; item++) {
		total.count += item->instances.count;
		total.bytes += item->instances.bytes;
	}
	return total;
}

static void write_instances(const struct inspection *inspection, const struct items *items)
{
	struct json json = begin_json(inspection);

	json_number(&json, "instances", total_of(items).count);
	json_number(&json, "bytes", total_of(items).bytes);
	json_array(&json, "classes");
	for (const struct item *item = items->item; item->type; item++) {
		json_object(&json, NULL);
		json_string(&json, "name", item->text[0]);
		json_string(&json, "module", unless_empty(item->text[1]));
		json_number(&json, "instances", item->instances.count);
		json_number(&json, "bytes", item->instances.bytes);
		json_end(&json);
	}
	json_end(&json);
	json_end(&json);
}

static void print_histogram(const struct inspection *inspection, struct items *items)
{
	FILE *out = inspection->out;

	qsort(items->item, items->count, sizeof(*items->item), by_bytes);
	if (inspection->wants_json) {
		write_instances(inspection, items);
		return;
	}
	fputs(" num     #instances         #bytes  class name (module)\n"
	      "-------------------------------------------------------\n", out);
	for (const struct item *item = items->item; item->type; item++) {
		fprintf(out, "%4td: %13llu  %13llu  ", item - items->item + 1,
			item->instances.count, item->instances.bytes);
		print_text(out, item->text[0]);
		if (*item->text[1]) {
			fputs(" (", out);
			print_module(out, item->text[1], item->text[2]);
			putc(')', out);
		}
		putc('\n', out);
	}
	fprintf(out, "Total %13llu  %13llu\n", total_of(items).count, total_of(items).bytes);
}

int show_histogram(const struct inspection *inspection, bool live)
{
	return show_items(inspection, KJVM_REPORT_HISTOGRAM, live ? KJVM_INSPECT_LIVE : 0,
			  print_histogram);
}

/* Warns about parallel=N. 1 is what kjvm does anyway, and 0 lets the VM choose. */
void warn_of_counting_threads(const char *count)
{
	if (strcmp(count, "0") && strcmp(count, "1"))
		warning("ignoring parallel=%s: one thread counts", count);
}

static int write_histogram(const struct inspection *inspection, struct items *items,
			   const struct new_file *file)
{
	int descriptor = fcntl(file->descriptor, F_DUPFD_CLOEXEC, 0);
	struct inspection to_file = *inspection;

	to_file.out = fdopen(descriptor, "w");
	if (!to_file.out) {
		fail_errno("Unable to create %s", file->path);
		close(descriptor);
		return -EIO;
	}
	print_histogram(&to_file, items);
	if (ferror(to_file.out) | fclose(to_file.out))
		return fail_errno("Unable to write %s", file->path);
	return 0;
}

static int save_items(const struct inspection *inspection, struct items *items, const char *path)
{
	struct new_file file;
	int error = new_file_open(&file, path, true) ?: write_histogram(inspection, items, &file) ?:
		    new_file_publish(&file);

	new_file_close(&file);
	if (!error && !inspection->wants_json)
		fprintf(inspection->out, "Heap inspection file created: %s\n", path);
	return error;
}

int save_histogram(const struct inspection *inspection, bool live, const char *path)
{
	uint32_t flags = live ? KJVM_INSPECT_LIVE : 0;
	struct items items;
	int error = read_items(inspection, KJVM_REPORT_HISTOGRAM, flags, &items) ?:
		    save_items(inspection, &items, path);

	items_free(&items);
	return error;
}

static void print_finalizers(const struct inspection *inspection, struct items *items)
{
	FILE *out = inspection->out;

	qsort(items->item, items->count, sizeof(*items->item), by_count);
	if (inspection->wants_json) {
		write_instances(inspection, items);
		return;
	}
	fputs(!items->count ? "No instances waiting for finalization found\n" :
	      "Unreachable instances waiting for finalization\n#instances  class name\n"
	      "-----------------------\n", out);
	for (const struct item *item = items->item; item->type; item++) {
		fprintf(out, "%10llu  ", item->instances.count);
		print_text(out, item->text[0]);
		putc('\n', out);
	}
}

int show_finalizers(const struct inspection *inspection)
{
	return show_items(inspection, KJVM_REPORT_FINALIZERS, 0, print_finalizers);
}

static int by_loader(const void *first, const void *second)
{
	const struct item *a = first, *b = second;

	return COMPARE(a->space.loader, b->space.loader);
}

struct loader {
	const struct item *first;
	struct kjvm_class_space_item own, hidden;
};

static void add_space(struct kjvm_class_space_item *sum, const struct kjvm_class_space_item *space)
{
	sum->classes += space->classes;
	sum->held += space->held;
	sum->used += space->used;
}

/* Adds up the spaces of the loader at *@item, and moves on to the next. */
static struct loader take_loader(const struct item **item)
{
	struct loader loader = { *item };

	for (; (*item)->type && !by_loader(*item, loader.first); ++*item)
		add_space((*item)->space.hidden ? &loader.hidden : &loader.own, &(*item)->space);
	return loader;
}

static void write_loaders(const struct inspection *inspection, const struct items *items)
{
	struct json json = begin_json(inspection);

	json_array(&json, "loaders");
	for (const struct item *item = items->item; item->type;) {
		struct loader loader = take_loader(&item);

		json_object(&json, NULL);
		json_number(&json, "object", loader.first->space.loader);
		json_number(&json, "parent", loader.first->space.parent);
		json_string(&json, "class", unless_empty(loader.first->text[0]));
		json_number(&json, "classes", loader.own.classes);
		json_number(&json, "hidden_classes", loader.hidden.classes);
		json_number(&json, "committed", loader.own.held + loader.hidden.held);
		json_number(&json, "used", loader.own.used + loader.hidden.used);
		json_end(&json);
	}
	json_end(&json);
	json_end(&json);
}

static void print_sizes(FILE *out, const struct kjvm_class_space_item *space)
{
	fprintf(out, "%6u  %8llu  %8llu  ", space->classes, space->held, space->used);
}

static void print_loaders(const struct inspection *inspection, struct items *items)
{
	struct kjvm_class_space_item total = {};
	FILE *out = inspection->out;
	size_t count = 0;

	qsort(items->item, items->count, sizeof(*items->item), by_loader);
	if (inspection->wants_json) {
		write_loaders(inspection, items);
		return;
	}
	fprintf(out, "%-20s%-20s%-19sClasses   ChunkSz   BlockSz  Type\n", "ClassLoader", "Parent",
		"CLD*");
	for (const struct item *item = items->item; item->type; count++) {
		struct loader loader = take_loader(&item);

		fprintf(out, ADDRESS "  " ADDRESS "  " ADDRESS "  ", loader.first->space.loader,
			loader.first->space.parent, 0);
		print_sizes(out, &loader.own);
		print_text(out, unless_empty(loader.first->text[0]) ?: "<boot class loader>");
		putc('\n', out);
		if (loader.hidden.classes) {
			fprintf(out, "%60s", "");
			print_sizes(out, &loader.hidden);
			fputs(" + hidden classes\n", out);
		}
		add_space(&total, &loader.own);
		add_space(&total, &loader.hidden);
	}
	fprintf(out, "Total = %-52zu", count);
	print_sizes(out, &total);
	fputs("\nChunkSz: Total size of all allocated metaspace chunks\n", out);
	fputs("BlockSz: Total size of all allocated metaspace blocks", out);
	fputs(" (each chunk has several blocks)\n", out);
}

int show_loaders(const struct inspection *inspection)
{
	return show_items(inspection, KJVM_REPORT_METASPACE, 0, print_loaders);
}
