// SPDX-License-Identifier: GPL-2.0
/* Finding a method's implementation in C. */
#include "natives/absent.h"
#include "natives/in_java.h"
#include "natives/natives.h"
#include "natives/renamed.h"
#include "runtime/class/loader.h"

#define TABLE_ADDRESS(id) &kjvm_natives_##id,

static const struct kjvm_natives * const tables[] = { KJVM_NATIVE_CLASSES(TABLE_ADDRESS) };

int kjvm_native_nothing(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return 0;
}

int kjvm_native_zero(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, 0);
}

static const struct kjvm_native *search(const struct kjvm_natives *table,
					const struct kjvm_native_key *key, bool has_bytecode)
{
	for (u32 i = 0; i < table->count; i++) {
		const struct kjvm_native *native = &table->methods[i];

		if ((!has_bytecode || native->flags & KJVM_NATIVE_INTRINSIC) &&
		    kjvm_name_equal(key->name, kjvm_name_of(native->name)) &&
		    kjvm_name_equal(key->descriptor, kjvm_name_of(native->descriptor)))
			return native;
	}
	return NULL;
}

static const struct kjvm_native *search_all(const struct kjvm_native_key *key, bool has_bytecode)
{
	const struct kjvm_native *native = NULL;

	for (u32 i = 0; !native && i < ARRAY_SIZE(tables); i++)
		if (kjvm_name_equal(tables[i]->class, key->class))
			native = search(tables[i], key, has_bytecode);
	return native;
}

int kjvm_forward_native(struct kjvm_thread *thread, const struct kjvm_natives *table,
			const char *name, const char *descriptor, union kjvm_slot *args)
{
	struct kjvm_native_key key = { table->class, kjvm_name_of(name), kjvm_name_of(descriptor) };
	const struct kjvm_native *native = search(table, &key, false);

	if (!native)
		return kjvm_throw(thread, KJVM_UnsatisfiedLinkError, "%s%s", name, descriptor);
	return native->call(thread, args);
}

const struct kjvm_native *kjvm_find_native(const struct kjvm_method *method)
{
	static const struct kjvm_native nothing = { .call = kjvm_native_nothing };
	const struct kjvm_method_info *info = method->info;
	const struct kjvm_class *class = method->class;
	struct kjvm_native_key key = { class->name, info->name, info->descriptor };
	const struct kjvm_native *native;

	/*
	 * A program can define a class of any name, but not in a named module of the boot or the
	 * platform loader. So only such classes get natives.
	 */
	if (class->loader->kind > KJVM_LOADER_PLATFORM || !kjvm_module_of(class)->name.bytes)
		return NULL;

	native = search_all(&key, info->code);
	if (!native && !info->code && kjvm_to_older_name(&key))
		native = search_all(&key, false);
	if (native || info->code)
		return native;
	if ((kjvm_name_is(info->name, "registerNatives") || kjvm_name_is(info->name, "initIDs")) &&
	    kjvm_name_is(info->descriptor, "()V"))
		return &nothing;
	return kjvm_native_in_java(method) ?: kjvm_absent_native(method);
}
