// SPDX-License-Identifier: GPL-2.0
/* Reading jars with libzip: the manifest of a jar on the class path, or all of a jar's files. */
#include <endian.h>
#include <errno.h>
#include <string.h>
#include <zip.h>

#include "common/file.h"
#include "jar.h"
#include "libkjvm.h"

#define MANIFEST_NAME "META-INF/MANIFEST.MF"
#define MAX_ENTRY_SIZE 16000000		/* the JDK's own limit for a manifest */
#define MAX_EXPANDED_GIB 4

/* A zip archive ends with this record, which may be followed by a comment. */
#define END_SIZE 22
#define END_DIRECTORY_SIZE 12
#define END_DIRECTORY_OFFSET 16
#define MAX_COMMENT_SIZE 0xffff

static uint32_t read_le32(const unsigned char *bytes)
{
	uint32_t value;

	memcpy(&value, bytes, sizeof(value));
	return le32toh(value);
}

/*
 * Returns the size of a script that was put in front of the archive without adjusting its
 * offsets. java allows that and libzip does not. It shows as a central directory that lies
 * further into the file than the end record says.
 */
static size_t prefix_size(const struct mapping *file)
{
	for (size_t tail = END_SIZE; tail <= file->size && tail <= END_SIZE + MAX_COMMENT_SIZE;
	     tail++) {
		size_t end = file->size - tail, size, offset;

		if (memcmp(file->data + end, "PK\5\6", 4))
			continue;
		size = read_le32(file->data + end + END_DIRECTORY_SIZE);
		offset = read_le32(file->data + end + END_DIRECTORY_OFFSET);
		if (size + offset <= end && !memcmp(file->data + end - size, "PK\1\2", 4))
			return end - size - offset;
	}
	return 0;
}

static int open_archive(const struct mapping *file, zip_t **archive)
{
	size_t prefix = prefix_size(file);
	zip_error_t why = {};
	zip_source_t *source;
	int error = 0;

	if (!file->size)
		return fail(-EINVAL, "it is empty");
	source = zip_source_buffer_create(file->data + prefix, file->size - prefix, 0, &why);
	if (!source)
		return fail_no_memory();
	*archive = zip_open_from_source(source, ZIP_RDONLY, &why);
	if (!*archive) {
		if (why.zip_err == ZIP_ER_NOZIP && memmem(file->data, file->size, "PK\3\4", 4))
			error = fail(-EINVAL, "its zip directory is missing, as if cut short");
		else
			error = fail(-EINVAL, "%s", zip_error_strerror(&why));
		zip_source_free(source);
	}
	zip_error_fini(&why);
	return error;
}

/* Returns @error, after putting the jar's name in front of its text. @archive may be NULL. */
static int close_archive(const char *path, struct mapping *file, zip_t *archive, int error)
{
	if (archive)
		zip_discard(archive);
	file_unmap(file);
	if (error == -EFBIG)
		return fail(error, "cannot use the jar %s: %s", path, libkjvm_error());
	return error ? fail(error, "invalid or corrupt jar %s: %s", path, libkjvm_error()) : 0;
}

/*
 * Refuses a zip bomb. It adds up the sizes that the directory declares, since a class loader
 * reads no more than those. Entries that share their compressed bytes each count in full.
 */
static int check_expansion(zip_t *archive)
{
	zip_int64_t count = zip_get_num_entries(archive, 0);
	zip_uint64_t room = (zip_uint64_t)MAX_EXPANDED_GIB << 30;

	for (zip_int64_t i = 0; i < count; i++) {
		zip_stat_t entry;

		if (zip_stat_index(archive, i, ZIP_FL_ENC_RAW, &entry))
			return fail(-EINVAL, "%s", zip_strerror(archive));
		if (entry.size > room)
			return fail(-EFBIG, "it expands to more than kjvm's limit of %d GiB",
				    MAX_EXPANDED_GIB);
		room -= entry.size;
	}
	return 0;
}

static int read_entry(zip_t *archive, zip_uint64_t index, struct buffer *contents)
{
	zip_file_t *entry = zip_fopen_index(archive, index, 0);
	char chunk[4096];
	zip_int64_t got;
	int error = 0;

	if (!entry)
		return fail(-EINVAL, "%s", zip_strerror(archive));
	while (!error && (got = zip_fread(entry, chunk, sizeof(chunk)))) {
		if (got < 0)
			error = fail(-EINVAL, "%s", zip_file_strerror(entry));
		else if (contents->size + got > MAX_ENTRY_SIZE)
			error = fail(-EFBIG, "it is larger than %d bytes", MAX_ENTRY_SIZE);
		else
			buffer_add(contents, chunk, got);
	}
	zip_fclose(entry);
	return error ?: buffer_check(contents);
}

static int read_manifest(zip_t *archive, struct manifest *manifest)
{
	zip_int64_t index = zip_name_locate(archive, MANIFEST_NAME, ZIP_FL_NOCASE);
	struct buffer text = {};
	int error;

	if (index < 0)
		return 0;
	error = read_entry(archive, index, &text) ?: manifest_parse(manifest, text.data, text.size);
	buffer_free(&text);
	return error ? fail(error, "%s: %s", MANIFEST_NAME, libkjvm_error()) : 0;
}

int jar_read_manifest(const char *path, struct manifest *manifest)
{
	zip_t *archive = NULL;
	struct mapping file;
	int error;

	*manifest = (struct manifest){};
	error = file_map(path, &file);
	if (error)
		return error;
	error = open_archive(&file, &archive) ?: check_expansion(archive) ?:
		read_manifest(archive, manifest);
	return close_archive(path, &file, archive, error);
}

static int visit_entries(zip_t *archive, jar_entry_fn visit, void *context)
{
	zip_int64_t count = zip_get_num_entries(archive, 0);
	struct buffer contents = {};
	int error = 0;

	for (zip_int64_t i = 0; i < count && !error; i++) {
		const char *name = zip_get_name(archive, i, ZIP_FL_ENC_RAW);

		buffer_truncate(&contents, 0);
		if (name)
			error = read_entry(archive, i, &contents) ?:
				visit(name, &contents, context);
		else
			error = fail(-EINVAL, "%s", zip_strerror(archive));
	}
	buffer_free(&contents);
	return error;
}

int jar_read_entries(const char *path, jar_entry_fn visit, void *context)
{
	zip_t *archive = NULL;
	struct mapping file;
	int error = file_map(path, &file);

	if (error)
		return error;
	error = open_archive(&file, &archive) ?: visit_entries(archive, visit, context);
	return close_archive(path, &file, archive, error);
}
