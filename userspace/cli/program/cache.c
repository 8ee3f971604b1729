// SPDX-License-Identifier: GPL-2.0
/*
 * The entries of the cache of compiled programs. An entry is one file, which is named after the
 * hash of its key. It has these fields, each with its size in front, and then a checksum:
 *
 *	the key, whole, since two keys may have one hash
 *	the inputs: paths, with a NUL after each
 *	the inputs' stamps, which change whenever one of the inputs does
 *	for each class file, its path in the scratch folder and then its contents
 */
#include <errno.h>
#include <fts.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cache.h"
#include "cache_folder.h"
#include "common/file.h"

#define NAME_SIZE 17

/* The coarsest time stamps of any file system, which are FAT's. */
#define COARSE_SECONDS 2

struct field {
	const char *data;
	size_t size;
};

/* FNV-1a */
static uint64_t hash(const char *bytes, size_t size)
{
	uint64_t value = 0xcbf29ce484222325;

	while (size--)
		value = (value ^ (unsigned char)*bytes++) * 0x100000001b3;
	return value;
}

static const char *entry_name(const struct cache *cache, char name[NAME_SIZE])
{
	snprintf(name, NAME_SIZE, "%016" PRIx64, hash(cache->key.data, cache->key.size));
	return name;
}

static void add_field(struct buffer *entry, const char *data, size_t size)
{
	buffer_add(entry, &size, sizeof(size));
	buffer_add(entry, data, size);
}

static void add_buffer(struct buffer *entry, const struct buffer *field)
{
	add_field(entry, buffer_text(field), field->size);
	entry->failed |= field->failed;
}

static bool take_field(struct field *rest, struct field *field)
{
	if (rest->size < sizeof(field->size))
		return false;
	memcpy(&field->size, rest->data, sizeof(field->size));
	if (field->size > rest->size - sizeof(field->size))
		return false;
	field->data = rest->data + sizeof(field->size);
	rest->data += sizeof(field->size) + field->size;
	rest->size -= sizeof(field->size) + field->size;
	return true;
}

/* Takes a field that ends with a NUL, and so can be read as text. */
static bool take_text(struct field *rest, struct field *field)
{
	return take_field(rest, field) && field->size && !field->data[field->size - 1];
}

static bool field_equals(struct field field, const struct buffer *buffer)
{
	return !buffer->failed && field.size == buffer->size &&
	       !memcmp(field.data, buffer_text(buffer), field.size);
}

struct stamps {
	struct buffer bytes;
	struct timespec last_change;	/* of any file or folder that was looked at */
};

static void note_change(struct stamps *stamps, const struct stat *status)
{
	struct timespec change = status->st_ctim;

	/* A file system that counts whole seconds has rounded the time down. */
	if (!change.tv_nsec)
		change.tv_sec += COARSE_SECONDS;
	if (is_later(change, stamps->last_change))
		stamps->last_change = change;
}

/*
 * Returns whether @path is a folder. The stamp has the time of the inode's last change, since
 * programs such as cp and tar can give a new file the size and the date of the old one.
 */
static bool add_stamp(struct stamps *stamps, const char *path)
{
	struct stat status = {};
	int64_t stamp[5] = { stat(path, &status) ? errno : status.st_mode };

	if (status.st_mode && !S_ISDIR(status.st_mode)) {
		stamp[1] = status.st_ino;
		stamp[2] = status.st_size;
		stamp[3] = status.st_ctim.tv_sec;
		stamp[4] = status.st_ctim.tv_nsec;
	}
	buffer_add(&stamps->bytes, path, strlen(path) + 1);
	buffer_add(&stamps->bytes, stamp, sizeof(stamp));
	note_change(stamps, &status);
	return S_ISDIR(status.st_mode);
}

/* Of a folder, only the class files count: the user may well be editing other files there. */
static void stamp_class_files(struct stamps *stamps, const char *folder)
{
	struct strings names = {};
	char path[PATH_MAX];

	stamps->bytes.failed |= folder_list(folder, &names) == -ENOMEM;
	for (size_t i = 0; i < names.count; i++)
		if (has_suffix(names.item[i], ".class") && !path_join(path, folder, names.item[i]))
			add_stamp(stamps, path);
	strings_free(&names);
}

static void stamp_inputs(struct stamps *stamps, struct field inputs)
{
	for (size_t at = 0; at < inputs.size; at += strlen(inputs.data + at) + 1)
		if (add_stamp(stamps, inputs.data + at))
			stamp_class_files(stamps, inputs.data + at);
}

static bool is_up_to_date(const struct cache *cache, struct field *rest)
{
	struct field key, inputs, old_stamps;
	struct stamps stamps = {};
	bool is_same;

	if (!take_field(rest, &key) || !field_equals(key, &cache->key) ||
	    !take_text(rest, &inputs) || !take_field(rest, &old_stamps))
		return false;
	stamp_inputs(&stamps, inputs);
	is_same = field_equals(old_stamps, &stamps.bytes);
	buffer_free(&stamps.bytes);
	return is_same;
}

/* An entry is not flushed to the disk when it is written, so a crash may have damaged it. */
static bool check_sum(const struct buffer *entry, struct field *fields)
{
	uint64_t sum;

	if (entry->size < sizeof(sum))
		return false;
	*fields = (struct field){ entry->data, entry->size - sizeof(sum) };
	memcpy(&sum, fields->data + fields->size, sizeof(sum));
	return sum == hash(fields->data, fields->size);
}

static bool unpack(struct field rest, const struct scratch *scratch)
{
	struct field name, contents;

	while (rest.size)
		if (!take_text(&rest, &name) || !take_field(&rest, &contents) ||
		    scratch_write(scratch, name.data, contents.data, contents.size))
			return false;
	return true;
}

bool cache_fetch(const struct cache *cache, const struct scratch *scratch)
{
	struct buffer entry = {};
	char name[NAME_SIZE];
	struct field rest;
	bool is_found;

	is_found = cache->folder >= 0 &&
		   cache_folder_read(cache->folder, entry_name(cache, name), &entry) &&
		   check_sum(&entry, &rest) && is_up_to_date(cache, &rest) && unpack(rest, scratch);
	buffer_free(&entry);
	return is_found;
}

/*
 * The stamps can be taken only now, when the inputs are known. If one has changed since the
 * compiler was started, the compiler may have read the old contents while the stamp describes the
 * new ones. Such classes must not be kept.
 */
static bool add_inputs(struct buffer *entry, const struct cache *cache,
		       const struct scratch *scratch, const char *source_file)
{
	struct buffer inputs = {};
	struct stamps stamps = {};
	char path[PATH_MAX];
	struct stat source;
	bool is_known;

	is_known = !path_join(path, scratch->path, INPUTS_FILE) && !file_read(path, &inputs) &&
		   !stat(source_file, &source);
	if (is_known) {
		note_change(&stamps, &source);
		stamp_inputs(&stamps, (struct field){ inputs.data, inputs.size });
		add_buffer(entry, &inputs);
		add_buffer(entry, &stamps.bytes);
	}
	buffer_free(&inputs);
	buffer_free(&stamps.bytes);
	return is_known && !is_later(stamps.last_change, cache->opened);
}

static bool add_class_file(struct buffer *entry, const struct scratch *scratch, const char *path)
{
	const char *name = path_within(path, scratch->path);
	struct buffer contents = {};
	bool is_read = !file_read(path, &contents);

	add_field(entry, name, strlen(name) + 1);
	add_buffer(entry, &contents);
	buffer_free(&contents);
	return is_read;
}

static bool add_classes(struct buffer *entry, const struct scratch *scratch)
{
	char classes[PATH_MAX];
	bool is_whole = true;
	FTSENT *file;
	FTS *walk;

	if (path_join(classes, scratch->path, CLASSES_FOLDER))
		return false;
	walk = fts_open((char *[]){ classes, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
	if (!walk)
		return false;
	while (is_whole && (file = fts_read(walk)))
		if (file->fts_info != FTS_D && file->fts_info != FTS_DP)
			is_whole = add_class_file(entry, scratch, file->fts_path);
	/* At the end of the tree, fts_read() clears errno. */
	is_whole &= !errno;
	fts_close(walk);
	return is_whole;
}

void cache_keep(const struct cache *cache, const struct scratch *scratch, const char *source_file)
{
	struct buffer entry = {};
	char name[NAME_SIZE];
	uint64_t sum;

	add_buffer(&entry, &cache->key);
	if (cache->folder >= 0 && add_inputs(&entry, cache, scratch, source_file) &&
	    add_classes(&entry, scratch)) {
		sum = hash(entry.data, entry.size);
		buffer_add(&entry, &sum, sizeof(sum));
		if (!entry.failed)
			cache_folder_write(cache->folder, entry_name(cache, name), &entry);
	}
	buffer_free(&entry);
}

void cache_add_to_key(struct cache *cache, const char *bytes, size_t size)
{
	add_field(&cache->key, bytes, size);
}

void cache_add_text_to_key(struct cache *cache, const char *text)
{
	cache_add_to_key(cache, text, strlen(text));
}

void cache_open(struct cache *cache)
{
	*cache = (struct cache){ .folder = cache_folder_open() };
	clock_gettime(CLOCK_REALTIME, &cache->opened);
}

void cache_close(struct cache *cache)
{
	if (cache->folder >= 0)
		close(cache->folder);
	buffer_free(&cache->key);
}
