// SPDX-License-Identifier: GPL-2.0
/*
 * Checking a jar and reading its manifest, with libzip. That library brings libcrypto with it,
 * and loading the two takes longer than all else that the tool does, so it waits for a jar.
 */
#include <dlfcn.h>
#include <endian.h>
#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <zip.h>

#include "common/file.h"
#include "jar.h"
#include "libkjvm.h"

#define MANIFEST_NAME "META-INF/MANIFEST.MF"
#define MAX_MANIFEST_SIZE 16000000	/* the JDK's own limit */
#define MAX_EXPANDED_GIB 4

/* The record that ends a zip archive, but for a comment. */
#define END_SIZE 22
#define END_DIRECTORY_SIZE 12
#define END_DIRECTORY_OFFSET 16
#define MAX_COMMENT_SIZE 0xffff

static struct {
	typeof(zip_discard) *discard;
	typeof(zip_error_fini) *error_fini;
	typeof(zip_error_strerror) *error_strerror;
	typeof(zip_fclose) *fclose;
	typeof(zip_file_strerror) *file_strerror;
	typeof(zip_fopen_index) *fopen_index;
	typeof(zip_fread) *fread;
	typeof(zip_get_num_entries) *get_num_entries;
	typeof(zip_name_locate) *name_locate;
	typeof(zip_open_from_source) *open_from_source;
	typeof(zip_source_buffer_create) *source_buffer_create;
	typeof(zip_source_free) *source_free;
	typeof(zip_stat_index) *stat_index;
	typeof(zip_strerror) *strerror;
	bool loaded;
} libzip;

static void *find_function(void *library, const char *name)
{
	void *function = dlsym(library, name);

	if (!function)
		libzip.loaded = false;
	return function;
}

#define BIND(library, name) (libzip.name = find_function(library, "zip_" #name))

static void load_libzip(void)
{
	/* Debian numbers the same interface 4 that others number 5. */
	void *library = dlopen("libzip.so.4", RTLD_LAZY) ?: dlopen("libzip.so.5", RTLD_LAZY);

	if (!library)
		return;
	libzip.loaded = true;
	BIND(library, discard);
	BIND(library, error_fini);
	BIND(library, error_strerror);
	BIND(library, fclose);
	BIND(library, file_strerror);
	BIND(library, fopen_index);
	BIND(library, fread);
	BIND(library, get_num_entries);
	BIND(library, name_locate);
	BIND(library, open_from_source);
	BIND(library, source_buffer_create);
	BIND(library, source_free);
	BIND(library, stat_index);
	BIND(library, strerror);
}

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
	source = libzip.source_buffer_create(file->data + prefix, file->size - prefix, 0, &why);
	if (!source)
		return fail_no_memory();
	*archive = libzip.open_from_source(source, ZIP_RDONLY, &why);
	if (!*archive) {
		if (why.zip_err == ZIP_ER_NOZIP && memmem(file->data, file->size, "PK\3\4", 4))
			error = fail(-EINVAL, "its zip directory is missing, as if cut short");
		else
			error = fail(-EINVAL, "%s", libzip.error_strerror(&why));
		libzip.source_free(source);
	}
	libzip.error_fini(&why);
	return error;
}

/* By the directory, which is also how much a class loader reads. Shared bytes count each time. */
static int check_expansion(zip_t *archive)
{
	zip_int64_t count = libzip.get_num_entries(archive, 0);
	zip_uint64_t room = (zip_uint64_t)MAX_EXPANDED_GIB << 30;

	for (zip_int64_t i = 0; i < count; i++) {
		zip_stat_t entry;

		if (libzip.stat_index(archive, i, ZIP_FL_ENC_RAW, &entry))
			return fail(-EINVAL, "%s", libzip.strerror(archive));
		if (entry.size > room)
			return fail(-EFBIG, "it expands to more than kjvm's limit of %d GiB",
				    MAX_EXPANDED_GIB);
		room -= entry.size;
	}
	return 0;
}

static int read_entry(zip_t *archive, zip_uint64_t index, struct buffer *contents)
{
	zip_file_t *entry = libzip.fopen_index(archive, index, 0);
	char chunk[4096];
	zip_int64_t got;
	int error = 0;

	if (!entry)
		return fail(-EINVAL, "%s", libzip.strerror(archive));
	while (!error && (got = libzip.fread(entry, chunk, sizeof(chunk)))) {
		if (got < 0)
			error = fail(-EINVAL, "%s", libzip.file_strerror(entry));
		else if (contents->size + got > MAX_MANIFEST_SIZE)
			error = fail(-EFBIG, "it is larger than %d bytes", MAX_MANIFEST_SIZE);
		else
			buffer_add(contents, chunk, got);
	}
	libzip.fclose(entry);
	return error ?: buffer_check(contents);
}

static int read_manifest(zip_t *archive, struct manifest *manifest)
{
	zip_int64_t index = libzip.name_locate(archive, MANIFEST_NAME, ZIP_FL_NOCASE);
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
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	zip_t *archive = NULL;
	struct mapping file;
	int error;

	*manifest = (struct manifest){};
	pthread_once(&once, load_libzip);
	if (!libzip.loaded)
		return fail(-ELIBACC, "reading %s takes libzip; install it (on Debian: %s)", path,
			    "apt install libzip4");
	error = file_map(path, &file);
	if (error)
		return error;
	error = open_archive(&file, &archive);
	if (!error) {
		error = check_expansion(archive) ?: read_manifest(archive, manifest);
		libzip.discard(archive);
	}
	file_unmap(&file);
	if (error == -EFBIG)
		return fail(error, "cannot use the jar %s: %s", path, libkjvm_error());
	return error ? fail(error, "invalid or corrupt jar %s: %s", path, libkjvm_error()) : 0;
}
