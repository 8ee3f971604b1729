// SPDX-License-Identifier: GPL-2.0
/*
 * kjvm.trace.Btf: the kernel's description of its own types. This file loads and indexes it, which
 * would be slow in Java, and keeps it outside the heap. Java interprets the records.
 */
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/jhash.h>
#include <linux/log2.h>
#include <uapi/linux/btf.h>

#include "hooks/trace/catalog.h"
#include "hooks/trace/probe.h"

/* @offset is the record's, in bytes. @next is the index of the next type in its chain, plus 1. */
struct type {
	u32 offset, next;
};

/**
 * struct btf_file - the types of the kernel's image or of one module; constant once it is loaded
 * @hook: by which Java refers to it
 * @base: for a module, the image's types, with a reference. Its IDs and strings follow those.
 * @data: the whole file
 * @records: the types in there
 * @strings: their names
 * @strings_size: in bytes
 * @first_id: the ID of @types[0]
 * @count: of @types
 * @types: in the order of their IDs
 * @nr_chains: a power of two
 * @chains: by the hash of a name, the index of the first type plus 1
 */
struct btf_file {
	struct kjvm_hook hook;
	struct btf_file *base;
	void *data;
	const void *records;
	const char *strings;
	u32 strings_size, first_id, count;
	struct type *types;
	u32 nr_chains, *chains;
};

/* Returns 0 for a kind of type that is newer than this file. */
static u32 size_of(const struct btf_type *type)
{
	u32 members = BTF_INFO_VLEN(type->info);

	switch (BTF_INFO_KIND(type->info)) {
	case BTF_KIND_INT:
	case BTF_KIND_VAR:
	case BTF_KIND_DECL_TAG:
		return sizeof(*type) + sizeof(u32);
	case BTF_KIND_ARRAY:
		return sizeof(*type) + sizeof(struct btf_array);
	case BTF_KIND_STRUCT:
	case BTF_KIND_UNION:
	case BTF_KIND_DATASEC:
	case BTF_KIND_ENUM64:
		return sizeof(*type) + members * 3 * sizeof(u32);
	case BTF_KIND_ENUM:
	case BTF_KIND_FUNC_PROTO:
		return sizeof(*type) + members * 2 * sizeof(u32);
	default:
		return BTF_INFO_KIND(type->info) <= BTF_KIND_ENUM64 ? sizeof(*type) : 0;
	}
}

static const char *string_at(const struct btf_file *btf, u32 offset)
{
	if (btf->base && offset < btf->base->strings_size)
		btf = btf->base;
	else if (btf->base)
		offset -= btf->base->strings_size;
	return offset < btf->strings_size ? btf->strings + offset : "";
}

static const struct btf_type *record_of(const struct btf_file *btf, u32 id)
{
	if (btf->base && id < btf->first_id)
		btf = btf->base;
	id -= btf->first_id;
	return id < btf->count ? btf->records + btf->types[id].offset : NULL;
}

static u32 *chain_of(const struct btf_file *btf, const char *name)
{
	return &btf->chains[jhash(name, strlen(name), 0) & (btf->nr_chains - 1)];
}

/* Counts the records, and also notes their offsets if @btf has its @types. */
static void walk_records(struct btf_file *btf, u32 length)
{
	btf->count = 0;
	for (u32 at = 0, size; length - at >= sizeof(struct btf_type); at += size) {
		size = size_of(btf->records + at);
		if (!size || size > length - at)
			break;
		if (btf->types)
			btf->types[btf->count].offset = at;
		btf->count++;
	}
}

static int make_index(struct kjvm_account *account, struct btf_file *btf, size_t size)
{
	const struct btf_header *header = btf->data;

	if (size < sizeof(*header) || header->magic != BTF_MAGIC ||
	    (u64)header->hdr_len + header->type_off + header->type_len > size ||
	    (u64)header->hdr_len + header->str_off + header->str_len > size)
		return -EINVAL;
	btf->records = btf->data + header->hdr_len + header->type_off;
	btf->strings = btf->data + header->hdr_len + header->str_off;
	btf->strings_size = header->str_len;
	btf->first_id = btf->base ? btf->base->first_id + btf->base->count : 1;
	walk_records(btf, header->type_len);
	btf->nr_chains = roundup_pow_of_two(btf->count / 4 + 1);
	btf->types = kjvm_alloc_array(account, KJVM_USE_INTERNAL, btf->count, sizeof(struct type));
	btf->chains = kjvm_alloc_array(account, KJVM_USE_INTERNAL, btf->nr_chains, sizeof(u32));
	if (!btf->types || !btf->chains)
		return -ENOMEM;
	walk_records(btf, header->type_len);
	/* Going backwards puts the lowest ID first in each chain. */
	for (u32 i = btf->count; i--;) {
		const char *name = string_at(btf, record_of(btf, btf->first_id + i)->name_off);

		if (*name) {
			u32 *chain = chain_of(btf, name);

			btf->types[i].next = *chain;
			*chain = i + 1;
		}
		if (!(i % SZ_4K))
			cond_resched();
	}
	return 0;
}

static int load(struct kjvm_account *account, struct btf_file *btf, const char *path)
{
	struct file *file = kjvm_open_kernel_file("sysfs", path);
	loff_t size, done = 0;
	ssize_t result = 1;

	if (IS_ERR(file))
		return PTR_ERR(file);
	size = i_size_read(file_inode(file));
	/* The extra byte ends the last string for certain. */
	btf->data = kjvm_alloc(account, KJVM_USE_INTERNAL, size + 1);
	while (btf->data && done < size && result > 0) {
		result = kernel_read(file, btf->data + done, size - done, &done);
		cond_resched();
	}
	fput(file);
	if (!btf->data)
		return -ENOMEM;
	return result < 0 ? result : make_index(account, btf, done);
}

static void free_btf(struct kjvm_hook *hook)
{
	struct btf_file *btf = container_of(hook, struct btf_file, hook);

	kjvm_hook_put(btf->base ? &btf->base->hook : NULL);
	kjvm_free(btf->chains);
	kjvm_free(btf->types);
	kjvm_free(btf->data);
	kjvm_free(btf);
}

static const struct kjvm_hook_type btf_type = {
	.kind = "types",
	.is_support = true,
	.free = free_btf,
};

/* Returns the file with a reference, or NULL. */
static struct btf_file *find_btf(struct kjvm_thread *thread, u32 id)
{
	struct kjvm_hook *hook = kjvm_hook_find(thread->vm->sandbox, id, &btf_type);

	return hook ? container_of(hook, struct btf_file, hook) : NULL;
}

/*
 * The arguments are "vmlinux" or a module's name, and for a module the ID of the image's file.
 * Returns the new file's ID, or 0 if the kernel has no such file.
 */
static int open_btf(struct kjvm_thread *thread, union kjvm_slot *args)
{
	char path[sizeof("kernel/btf/") + KJVM_HOOK_NAME_SIZE] = "kernel/btf/";
	char *name = path + strlen(path);
	int err, result = kjvm_check_tracing(thread) ?: kjvm_probe_name(thread, args[0].ref, name);
	struct btf_file *btf;

	if (result)
		return result;
	btf = kjvm_alloc(thread->vm->account, KJVM_USE_INTERNAL, sizeof(*btf));
	if (!btf)
		return -ENOMEM;
	btf->base = find_btf(thread, args[1].i);
	kjvm_enter_safe_region(&thread->mutator);
	if (!*name || strpbrk(name, "/.") || (btf->base && btf->base->base))
		err = -ENOENT;
	else
		err = load(thread->vm->account, btf, path);
	result = kjvm_leave_safe_region(&thread->mutator);
	if (result || err) {
		free_btf(&btf->hook);
		return result ?: err == -ENOMEM ? err : kjvm_return_int(thread, 0);
	}
	result = kjvm_hook_attach(thread, &btf->hook, &btf_type, "%s", name);
	return result < 0 ? result : kjvm_return_int(thread, result);
}

static int throw_unknown(struct kjvm_thread *thread, struct btf_file *btf)
{
	kjvm_hook_put(btf ? &btf->hook : NULL);
	return kjvm_throw(thread, KJVM_IllegalStateException, "the kernel has no such type");
}

/* The arguments are a file and a type's ID. */
static int record(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct btf_file *btf = find_btf(thread, args[0].i);
	const struct btf_type *type = btf ? record_of(btf, args[1].u) : NULL;
	jref words;

	if (!type)
		return throw_unknown(thread, btf);
	words = kjvm_new_array(thread, thread->vm->arrays[KJVM_T_INT], size_of(type) / sizeof(u32));
	if (words)
		memcpy(kjvm_elements(thread, words), type, size_of(type));
	kjvm_hook_put(&btf->hook);
	return kjvm_return_new(thread, words);
}

/* The arguments are a file and a string's offset. */
static int string(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct btf_file *btf = find_btf(thread, args[0].i);
	jref text;

	if (!btf)
		return throw_unknown(thread, btf);
	text = kjvm_new_string(thread, kjvm_name_of(string_at(btf, args[1].u)));
	kjvm_hook_put(&btf->hook);
	return kjvm_return_new(thread, text);
}

/*
 * The arguments are a file, a bit for each kind that will do, and a name. Returns the ID of the
 * first such type in that file itself, or 0.
 */
static int find(struct kjvm_thread *thread, union kjvm_slot *args)
{
	char name[KJVM_HOOK_NAME_SIZE];
	int status = kjvm_probe_name(thread, args[2].ref, name);
	struct btf_file *btf;
	u32 id = 0;

	if (status)
		return status;
	btf = find_btf(thread, args[0].i);
	if (!btf)
		return throw_unknown(thread, btf);
	for (u32 at = *chain_of(btf, name); at && !id; at = btf->types[at - 1].next) {
		const struct btf_type *type = record_of(btf, btf->first_id + at - 1);

		if (args[1].u & BIT(BTF_INFO_KIND(type->info)) &&
		    !strcmp(string_at(btf, type->name_off), name))
			id = btf->first_id + at - 1;
	}
	kjvm_hook_put(&btf->hook);
	return kjvm_return_int(thread, id);
}

static const struct kjvm_native methods[] = {
	{ "find", "(IILjava/lang/String;)I", find },
	{ "open", "(Ljava/lang/String;I)I", open_btf },
	{ "record", "(II)[I", record },
	{ "string", "(II)Ljava/lang/String;", string },
};

KJVM_NATIVES(Btf, "kjvm/trace/Btf", methods);
