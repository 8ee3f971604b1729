// SPDX-License-Identifier: GPL-2.0
/* Classes, modules and loaders in words, for exceptions and the log. */

#include <linux/minmax.h>

#include "runtime/class/link/linkage.h"
#include "runtime/objects/strings.h"

/* The most of a name or a string that one message has room for. */
#define LONGEST_TEXT 256

static struct kjvm_name externalize(char *text, struct kjvm_name name)
{
	u32 length = min_t(u32, name.length, LONGEST_TEXT);

	for (u32 i = 0; i < length; i++)
		text[i] = kjvm_external_char(name.bytes[i]);
	return (struct kjvm_name){ text, length };
}

int kjvm_say_class_name(struct kjvm_thread *thread, struct kjvm_name name)
{
	char text[LONGEST_TEXT];

	name = externalize(text, name);
	return kjvm_say(thread, "%.*s", KJVM_NAME_ARG(name));
}

int kjvm_say_class(struct kjvm_thread *thread, const struct kjvm_class *class)
{
	return kjvm_say_class_name(thread, class->name);
}

int kjvm_say_string(struct kjvm_thread *thread, jref string)
{
	char text[LONGEST_TEXT] = "null";

	if (string)
		kjvm_encode_string(thread, string, text, sizeof(text));
	return kjvm_say(thread, "%s", text);
}

int kjvm_say_loader(struct kjvm_thread *thread, const struct kjvm_loader *loader)
{
	if (!loader->object)
		return kjvm_say(thread, "'bootstrap'");
	return kjvm_say_string(thread, kjvm_get_ref(thread, loader->object, ClassLoader_nameAndId));
}

int kjvm_say_quoted_method(struct kjvm_thread *thread, const struct kjvm_method *method)
{
	kjvm_say(thread, "'");
	kjvm_say_method(thread, method->class->name, method->info->name, method->info->descriptor);
	return kjvm_say(thread, "'");
}

static int say_module(struct kjvm_thread *thread, const struct kjvm_module *module)
{
	if (!module->name.bytes)
		return kjvm_say(thread, "unnamed module");
	return kjvm_say(thread, "module %.*s", KJVM_NAME_ARG(module->name));
}

static int say_home(struct kjvm_thread *thread, const struct kjvm_module *module)
{
	enum kjvm_loader_kind kind = module->loader->kind;

	say_module(thread, module);
	/* As HotSpot does, leave out the version of the JDK's own modules. */
	if (module->version.bytes && kind != KJVM_LOADER_BOOT && kind != KJVM_LOADER_PLATFORM)
		kjvm_say(thread, "@%.*s", KJVM_NAME_ARG(module->version));
	kjvm_say(thread, " of loader ");
	return kjvm_say_loader(thread, module->loader);
}

int kjvm_say_origin(struct kjvm_thread *thread, struct kjvm_origin origin)
{
	kjvm_say_class_name(thread, origin.name);
	kjvm_say(thread, " is in ");
	return say_home(thread, origin.package->module);
}

int kjvm_say_two_origins(struct kjvm_thread *thread, struct kjvm_origin a, struct kjvm_origin b)
{
	kjvm_say(thread, "(");
	if (a.package->module == b.package->module) {
		kjvm_say_class_name(thread, a.name);
		kjvm_say(thread, " and ");
		kjvm_say_class_name(thread, b.name);
		kjvm_say(thread, " are in ");
		say_home(thread, a.package->module);
	} else {
		kjvm_say_origin(thread, a);
		kjvm_say(thread, "; ");
		kjvm_say_origin(thread, b);
	}
	return kjvm_say(thread, ")");
}

int kjvm_say_origins(struct kjvm_thread *thread, const struct kjvm_class *a,
		     const struct kjvm_class *b)
{
	return kjvm_say_two_origins(thread, kjvm_origin_of(a), kjvm_origin_of(b));
}

static void say_class_in_module(struct kjvm_thread *thread, struct kjvm_origin origin)
{
	kjvm_say(thread, "class ");
	kjvm_say_class_name(thread, origin.name);
	kjvm_say(thread, " (in ");
	say_module(thread, origin.package->module);
	kjvm_say(thread, ")");
}

int kjvm_say_encapsulated(struct kjvm_thread *thread, struct kjvm_origin from,
			  const struct kjvm_class *class, enum kjvm_class_access access)
{
	const struct kjvm_module *reader = from.package->module, *owner = kjvm_module_of(class);

	say_class_in_module(thread, from);
	kjvm_say(thread, " cannot access ");
	say_class_in_module(thread, kjvm_origin_of(class));
	kjvm_say(thread, " because ");
	if (access == KJVM_NOT_READ) {
		say_module(thread, reader);
		kjvm_say(thread, " does not read ");
		return say_module(thread, owner);
	}
	say_module(thread, owner);
	kjvm_say(thread, " does not export ");
	kjvm_say_name(thread, class->package->entry.name);
	kjvm_say(thread, " to ");
	return say_module(thread, reader);
}

void kjvm_log_loaded(struct kjvm_vm *vm, const struct kjvm_class *class, struct kjvm_name source)
{
	char text[LONGEST_TEXT];
	struct kjvm_name name = externalize(text, class->name);
	const char *scheme = "";

	if (!class->links->owns_file) {
		scheme = "jrt:/";
		source = kjvm_module_of(class)->name;
	} else if (!source.bytes) {
		source = KJVM_NAME("__JVM_DefineClass__");
	}
	kjvm_log(vm->sandbox, KJVM_STREAM_LOG, "[Loaded %.*s from %s%.*s]\n", KJVM_NAME_ARG(name),
		 scheme, KJVM_NAME_ARG(source));
}

void kjvm_log_unloaded(struct kjvm_vm *vm, const struct kjvm_class *class)
{
	char text[LONGEST_TEXT];
	struct kjvm_name name = externalize(text, class->name);

	kjvm_log(vm->sandbox, KJVM_STREAM_LOG, "[Unloading class %.*s]\n", KJVM_NAME_ARG(name));
}
