// SPDX-License-Identifier: GPL-2.0
/*
 * Reducing a jimage to some of its modules, without copying a resource or hashing a name.
 *
 * The perfect hash and the strings stay as they are. A reader compares the name that it wants
 * with the location that the hash leads to, so the slot of a dropped resource only has to lead to
 * a location with another name. The kept contents stay in their order, so they form a few long
 * runs of the original.
 *
 * A jimage also holds the folders of the jrt: file system, as resources whose contents are
 * offsets. Those are rewritten:
 *
 *	/modules, /modules/MODULE/PATH, /packages	the locations of the children
 *	/packages/PACKAGE				pairs of (is empty, module's name)
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "reduce.h"
#include "selection.h"

#define NOT_KEPT (-1)
#define FOLDER (-2)

/* Locations start at least this many bytes apart, so @moved needs one entry for each four. */
#define LOCATION_GRAIN 4

/* In @moved, this marks a location that is kept but has no new offset yet. */
#define UNPLACED 1

#define NR_VERDICTS 251

/* A resource or folder that is kept. */
struct entry {
	uint32_t old_offset;
	int module;		/* a resource's */
	bool is_package;	/* a folder under /packages */
	union jimage_location location;
};

struct reducer {
	const struct jimage *image;
	const struct strings *modules;
	struct reduced_image *out;
	uint32_t *moved;		/* new offset of each location, or 0 if it is dropped */
	uint32_t seen_modules;		/* bits, by index in @modules */
	struct buffer resources;	/* of struct entry */
	struct buffer folders;		/* of struct entry */
	struct buffer runs;		/* of struct kjvm_buffer: the contents that are kept */
	uint32_t contents_size;		/* of the runs, and then of the folders too */
	struct {
		uint32_t string;
		int module;
	} verdicts[NR_VERDICTS];	/* a cache for classify() */
};

static const char *string(const struct reducer *r, uint32_t offset)
{
	return offset < r->image->header->strings_size ? r->image->strings + offset : "";
}

/* Returns the index of the module whose name is @path up to its first slash, or NOT_KEPT. */
static int find_module(const struct reducer *r, const char *path)
{
	for (size_t i = 0; i < r->modules->count; i++)
		if (path_within(path, r->modules->item[i]))
			return i;
	return NOT_KEPT;
}

/* Returns the index of a location's module, NOT_KEPT or FOLDER. */
static int classify(struct reducer *r, const union jimage_location *location)
{
	typeof(*r->verdicts) *verdict = &r->verdicts[location->module % NR_VERDICTS];

	if (!location->module)
		return FOLDER;
	if (verdict->string != location->module) {
		const char *name = string(r, location->module);
		bool is_folder = !strcmp(name, "modules") || !strcmp(name, "packages");

		verdict->string = location->module;
		verdict->module = is_folder ? FOLDER : find_module(r, name);
	}
	return verdict->module;
}

static uint32_t moved(const struct reducer *r, uint32_t old_offset)
{
	if (old_offset >= r->image->header->locations_size)
		return 0;
	return r->moved[old_offset / LOCATION_GRAIN];
}

static void keep_location(struct reducer *r, uint32_t old_offset,
			  const union jimage_location *location)
{
	/*
	 * Offset 0 is where the slots of dropped resources lead. Code that lists an image skips it,
	 * but a lookup still compares its name with the location there. An empty location would
	 * match the name "", so put a copy of a real one there. A lookup of that real name hashes
	 * to its own slot, and so never reaches the copy.
	 */
	if (!r->out->locations.size)
		jimage_write_location(&r->out->locations, location);
	r->moved[old_offset / LOCATION_GRAIN] = r->out->locations.size;
	jimage_write_location(&r->out->locations, location);
	r->out->header.resource_count++;
}

static void add_piece(struct buffer *pieces, const void *bytes, size_t size)
{
	struct kjvm_buffer piece = { (uintptr_t)bytes, size };

	if (pieces->size) {
		struct kjvm_buffer *last = (struct kjvm_buffer *)(pieces->data + pieces->size) - 1;

		if (last->address + last->size == piece.address) {
			last->size += size;
			return;
		}
	}
	if (size)
		buffer_add(pieces, &piece, sizeof(piece));
}

static void index_class(struct reducer *r, int module, const union jimage_location *location)
{
	struct buffer *names = &r->out->names;
	struct kjvm_class_spec class = {
		.module = module,
		.name_offset = names->size,
		.offset = location->offset,
		.size = location->size,
	};

	if (!location->parent || strcmp(string(r, location->extension), "class"))
		return;
	buffer_add_text(names, string(r, location->parent));
	buffer_add_byte(names, '/');
	buffer_add_text(names, string(r, location->base));
	class.name_size = names->size - class.name_offset;
	buffer_add(&r->out->classes, &class, sizeof(class));
}

static int place_resource(struct reducer *r, struct entry *resource)
{
	union jimage_location *location = &resource->location;

	if (location->compressed_size)
		return fail(-ENOTSUP, "%s is compressed; use a JDK linked without jlink --compress",
			    r->image->path);
	if (location->size > r->image->contents_size - r->contents_size)
		return jimage_fail_damaged(r->image);
	add_piece(&r->runs, r->image->contents + location->offset, location->size);
	location->offset = r->contents_size;
	r->contents_size += location->size;
	r->seen_modules |= 1u << resource->module;
	keep_location(r, resource->old_offset, location);
	index_class(r, resource->module, location);
	return 0;
}

static int compare_offsets(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	return (int)a->location.offset - (int)b->location.offset;
}

static int place_resources(struct reducer *r)
{
	struct entry *resources = (struct entry *)r->resources.data;
	size_t count = r->resources.size / sizeof(*resources);
	int error = buffer_check(&r->resources);

	if (count)
		qsort(resources, count, sizeof(*resources), compare_offsets);
	for (size_t i = 0; i < count && !error; i++)
		error = place_resource(r, &resources[i]);
	return error;
}

static uint32_t folder_word(const struct reducer *r, const struct entry *folder, size_t index)
{
	uint32_t word;

	memcpy(&word, r->image->contents + folder->location.offset + index * sizeof(word),
	       sizeof(word));
	return word;
}

/* Counts the words of a folder that stay, and adds them to @words unless that is NULL. */
static uint32_t filter_folder(const struct reducer *r, const struct entry *folder,
			      struct buffer *words)
{
	size_t step = folder->is_package ? 2 : 1, count = folder->location.size / sizeof(uint32_t);
	uint32_t kept = 0;

	for (size_t i = 0; i + step <= count; i += step) {
		uint32_t entry[2] = { folder_word(r, folder, i) };

		if (folder->is_package) {
			entry[1] = folder_word(r, folder, i + 1);
			if (find_module(r, string(r, entry[1])) == NOT_KEPT)
				continue;
		} else {
			entry[0] = moved(r, entry[0]);
			if (!entry[0])
				continue;
		}
		if (words)
			buffer_add(words, entry, step * sizeof(*entry));
		kept += step;
	}
	return kept;
}

static int consider_folder(struct reducer *r, uint32_t old_offset,
			   const union jimage_location *location)
{
	const char *tree = string(r, location->module);
	struct entry folder = { old_offset, FOLDER, !strcmp(tree, "packages"), *location };
	bool keep;

	if (location->compressed_size)
		return jimage_fail_damaged(r->image);
	if (folder.is_package)
		keep = filter_folder(r, &folder, NULL);
	else if (*tree)
		keep = find_module(r, string(r, location->base)) != NOT_KEPT;
	else
		keep = location->base;
	if (keep) {
		buffer_add(&r->folders, &folder, sizeof(folder));
		r->moved[old_offset / LOCATION_GRAIN] = UNPLACED;
	}
	return 0;
}

static bool is_selected(const struct reducer *r, const union jimage_location *location)
{
	return selection_keeps(string(r, location->module), string(r, location->parent),
			       string(r, location->base));
}

static int scan_locations(struct reducer *r)
{
	uint32_t next = 0;
	int error = 0;

	while (!error && next < r->image->header->locations_size) {
		struct entry entry = { .old_offset = next };

		error = jimage_read_location(r->image, &next, &entry.location);
		if (error)
			break;
		entry.module = classify(r, &entry.location);
		if (entry.module == FOLDER)
			error = consider_folder(r, entry.old_offset, &entry.location);
		else if (entry.module != NOT_KEPT && is_selected(r, &entry.location))
			buffer_add(&r->resources, &entry, sizeof(entry));
	}
	return error;
}

static int check_all_seen(const struct reducer *r)
{
	for (size_t i = 0; i < r->modules->count; i++)
		if (!(r->seen_modules & 1u << i))
			return fail(-ENOENT, "%s has no module %s; use a complete JDK or JRE",
				    r->image->path, r->modules->item[i]);
	return 0;
}

/* A folder's contents can be written only when all the folders in it have their places. */
static void place_folders(struct reducer *r)
{
	const struct entry *folders = (const struct entry *)r->folders.data;
	size_t count = r->folders.size / sizeof(*folders);

	for (size_t i = 0; i < count; i++) {
		union jimage_location location = folders[i].location;

		location.offset = r->contents_size;
		location.size = filter_folder(r, &folders[i], NULL) * sizeof(uint32_t);
		r->contents_size += location.size;
		keep_location(r, folders[i].old_offset, &location);
	}
	for (size_t i = 0; i < count; i++)
		filter_folder(r, &folders[i], &r->out->folders);
}

static void rewrite_offsets(struct reducer *r)
{
	uint32_t length = r->image->header->table_length;
	uint32_t *offsets = buffer_extend(&r->out->offsets, length * sizeof(*offsets));

	for (uint32_t slot = 0; offsets && slot < length; slot++)
		offsets[slot] = r->image->offsets[slot] ? moved(r, r->image->offsets[slot]) : 0;
}

static int assemble(struct reducer *r)
{
	struct reduced_image *out = r->out;
	struct kjvm_class_spec *classes = (struct kjvm_class_spec *)out->classes.data;
	size_t index_size;

	out->header.locations_size = out->locations.size;
	index_size = sizeof(out->header) + 2 * out->offsets.size + out->locations.size +
		     out->header.strings_size;
	for (size_t i = 0; i < out->classes.size / sizeof(*classes); i++)
		classes[i].offset += index_size;

	add_piece(&out->pieces, &out->header, sizeof(out->header));
	add_piece(&out->pieces, r->image->redirect, out->offsets.size);
	add_piece(&out->pieces, out->offsets.data, out->offsets.size);
	add_piece(&out->pieces, out->locations.data, out->locations.size);
	add_piece(&out->pieces, r->image->strings, out->header.strings_size);
	buffer_add(&out->pieces, r->runs.data, r->runs.size);
	add_piece(&out->pieces, out->folders.data, out->folders.size);

	if (r->folders.failed || r->runs.failed || out->pieces.failed || out->classes.failed ||
	    out->names.failed || out->offsets.failed || out->locations.failed)
		return fail_no_memory();
	return buffer_check(&out->folders);
}

int jimage_reduce(const struct jimage *image, const struct strings *modules,
		  struct reduced_image *reduced)
{
	struct reducer r = { .image = image, .modules = modules, .out = reduced };
	int error;

	*reduced = (struct reduced_image){ .header = *image->header };
	reduced->header.resource_count = 0;
	r.moved = calloc(image->header->locations_size / LOCATION_GRAIN + 1, sizeof(*r.moved));
	if (!r.moved)
		return fail_no_memory();

	error = scan_locations(&r) ?: place_resources(&r) ?: check_all_seen(&r);
	if (!error) {
		place_folders(&r);
		rewrite_offsets(&r);
		error = assemble(&r);
	}
	if (error)
		reduced_image_free(reduced);
	buffer_free(&r.runs);
	buffer_free(&r.resources);
	buffer_free(&r.folders);
	free(r.moved);
	return error;
}

void reduced_image_free(struct reduced_image *reduced)
{
	buffer_free(&reduced->pieces);
	buffer_free(&reduced->classes);
	buffer_free(&reduced->names);
	buffer_free(&reduced->offsets);
	buffer_free(&reduced->locations);
	buffer_free(&reduced->folders);
}
