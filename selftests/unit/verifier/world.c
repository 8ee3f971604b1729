// SPDX-License-Identifier: GPL-2.0
/* A stand-in for the runtime, with one class loader. */
#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include <linux/container_of.h>
#include <linux/limits.h>

#include "classfile/descriptor.h"
#include "world.h"

static const u8 *read_record(const u8 *p, struct record *class)
{
	class->entry.name = (struct kjvm_name){ (const char *)p + 2, kjvm_u16_at(p) };
	p += 2 + class->entry.name.length;
	class->bytes = (struct kjvm_bytes){ p + 4, kjvm_u32_at(p) };
	return class->bytes.data + class->bytes.length;
}

static void open_pack(struct pack *pack, const char *path)
{
	int descriptor = open(path, O_RDONLY);
	struct record unused;
	const u8 *p;

	if (descriptor < 0)
		err(1, "%s", path);
	pack->size = lseek(descriptor, 0, SEEK_END);
	pack->contents = mmap(NULL, pack->size, PROT_READ, MAP_PRIVATE, descriptor, 0);
	if (pack->contents == MAP_FAILED)
		err(1, "%s", path);
	close(descriptor);

	for (p = pack->contents; p < pack->contents + pack->size; pack->count++)
		p = read_record(p, &unused);
	pack->classes = calloc(pack->count, sizeof(*pack->classes));
	p = pack->contents;
	for (size_t i = 0; i < pack->count; i++)
		p = read_record(p, &pack->classes[i]);
}

static void close_pack(struct pack *pack)
{
	for (size_t i = 0; i < pack->count; i++)
		kjvm_classfile_free(pack->classes[i].file);
	free(pack->classes);
	munmap(pack->contents, pack->size);
}

static void add_to_class_path(struct world *world, struct pack *pack, const char *path)
{
	open_pack(pack, path);
	for (size_t i = 0; i < pack->count; i++) {
		struct kjvm_entry *entry = &pack->classes[i].entry;

		if (!kjvm_table_find(&world->class_path, entry->name) &&
		    kjvm_table_add(&world->class_path, entry))
			errx(1, "out of memory");
	}
}

void world_open(struct world *world)
{
	kjvm_name_hash_init();
	kjvm_account_init(&world->account, S64_MAX);
	kjvm_account_init(&world->subject_account, S64_MAX);
	kjvm_table_init(&world->class_path, &world->account, KJVM_USE_SYMBOL);
	add_to_class_path(world, &world->jdk, "jdk.pack");
	add_to_class_path(world, &world->libraries, "libraries.pack");
	add_to_class_path(world, &world->fixtures, "fixtures.pack");
	open_pack(&world->samples, "samples.pack");
	open_pack(&world->cases, "cases.pack");
}

void world_close(struct world *world)
{
	kjvm_table_free(&world->class_path);
	close_pack(&world->cases);
	close_pack(&world->samples);
	close_pack(&world->fixtures);
	close_pack(&world->libraries);
	close_pack(&world->jdk);
	kjvm_account_destroy(&world->subject_account);
	kjvm_account_destroy(&world->account);
}

struct kjvm_bytes world_sample(struct world *world, const char *label)
{
	for (size_t i = 0; i < world->samples.count; i++) {
		if (kjvm_name_equal(world->samples.classes[i].entry.name, kjvm_name_of(label)))
			return world->samples.classes[i].bytes;
	}
	errx(1, "no sample is called %s", label);
}

static struct record *find(struct world *world, struct kjvm_name name)
{
	struct kjvm_entry *entry = kjvm_table_find(&world->class_path, name);

	if (world->subject && kjvm_name_equal(world->subject->file->name, name))
		return world->subject;
	return entry ? container_of(entry, struct record, entry) : NULL;
}

/* Links to the superclasses anew each time, since the subject may be one of them. */
static int load(struct world *world, struct record *class)
{
	struct record *super;
	int code = 0;

	if (!class || class->loading)
		return -WORLD_ABSENT;
	if (!class->file)
		code = kjvm_classfile_parse(&world->account, class->bytes.data, class->bytes.length,
					    KJVM_PARSE_TRUSTED, &world->error, &class->file);
	if (code || !class->file->super_class)
		return code;
	super = find(world, class->file->super_name);
	class->super = super;
	class->loading = true;
	code = load(world, super);
	class->loading = false;
	return code;
}

static int load_by_name(void *context, struct kjvm_name name, const void **result)
{
	struct world *world = context;
	struct record *class = find(world, name);

	world->loads++;
	if (class && world->slow_loader && class->asked_for_by != world->subjects) {
		class->asked_for_by = world->subjects;
		return -WORLD_PENDING;
	}
	*result = class;
	return load(world, class);
}

static const struct kjvm_classfile *classfile_of(const void *class)
{
	return ((const struct record *)class)->file;
}

static const void *super_of(const void *class)
{
	return ((const struct record *)class)->super;
}

static bool same_package(const void *a, const void *b)
{
	return kjvm_name_equal(kjvm_package_of(classfile_of(a)->name),
			       kjvm_package_of(classfile_of(b)->name));
}

static int tick(void *context)
{
	struct world *world = context;

	return ++world->ticks == world->kill_at_tick ? -WORLD_KILLED : 0;
}

static const struct kjvm_verify_ops ops = {
	.load = load_by_name,
	.classfile = classfile_of,
	.super = super_of,
	.same_package = same_package,
	.tick = tick,
};

static int verify(struct world *world, const struct record *class, bool hidden)
{
	struct kjvm_verify_progress progress = { .inferring = world->inferring };
	struct kjvm_verify_request request = {
		.ops = &ops,
		.context = world,
		.class = class,
		.hidden = hidden,
		.account = &world->subject_account,
		.progress = &progress,
		.error = &world->error,
	};

	for (;;) {
		int code = kjvm_verify(&request);

		if (code == -WORLD_PENDING) {
			world->retries++;
			continue;
		}
		kjvm_verify_abandon(&progress);
		if (code != -WORLD_ABSENT || !world->skip_absent)
			return code;
		world->methods_skipped++;
		progress.next_method++;
	}
}

int world_judge(struct world *world, struct kjvm_bytes bytes, bool hidden)
{
	/* A copy of exactly this size lets the sanitizer see any read beyond it. */
	u8 *copy = memcpy(malloc(bytes.length), bytes.data, bytes.length);
	struct record subject = {};
	int code;

	world->subjects++;
	world->error.text[0] = '\0';
	code = kjvm_classfile_parse(&world->subject_account, copy, bytes.length, 0, &world->error,
				    &subject.file);
	if (!code) {
		world->subject = hidden ? NULL : &subject;
		code = load(world, &subject) ?: verify(world, &subject, hidden);
		world->subject = NULL;
	}
	kjvm_classfile_free(subject.file);
	free(copy);
	if (atomic64_read(&world->subject_account.total))
		errx(1, "the parser or the verifier leaks memory");
	return code;
}

const char *world_verdict(int code)
{
	switch (-code) {
	case 0:
		return "ok";
	case KJVM_EFORMAT:
		return "ClassFormatError";
	case KJVM_EVERSION:
		return "UnsupportedClassVersionError";
	case KJVM_EVERIFY:
		return "VerifyError";
	case KJVM_ENOTCLASS:
	case WORLD_ABSENT:
		return "NoClassDefFoundError";
	default:
		return NULL;
	}
}
