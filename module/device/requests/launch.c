// SPDX-License-Identifier: GPL-2.0
/* KJVM_IOC_RUN: copying in what a VM is to run, and checking its properties and modules. */

#include <linux/kernel.h>
#include <linux/sched.h>

#include "device/instance/instance.h"

/*
 * The library reads these while it boots, to decide what is in a module, who may reach into it and
 * where trusted classes come from. A user may not set them. An entry that ends in a dot matches
 * every key with that prefix.
 */
static const char * const reserved_properties[] = {
	"java.home", "jdk.boot.", "jdk.image.", "jdk.internal.", "jdk.module.", "sun.boot.",
};

static bool is_reserved(struct kjvm_name key)
{
	for (size_t i = 0; i < ARRAY_SIZE(reserved_properties); i++) {
		struct kjvm_name reserved = kjvm_name_of(reserved_properties[i]);

		if (kjvm_name_has_prefix(key, reserved) &&
		    (key.length == reserved.length || reserved.bytes[reserved.length - 1] == '.'))
			return true;
	}
	return false;
}

/* Java may decode malformed UTF-8 leniently: an overlong form must not spell a reserved key. */
static bool has_overlong_form(struct kjvm_name key)
{
	const u8 *bytes = (const u8 *)key.bytes;

	/* An '=' follows the key, so there is always a next byte. */
	for (u32 i = 0; i < key.length; i++)
		if (bytes[i] == 0xc0 || bytes[i] == 0xc1 ||
		    (bytes[i] == 0xe0 && bytes[i + 1] < 0xa0) ||
		    (bytes[i] == 0xf0 && bytes[i + 1] < 0x90))
			return true;
	return false;
}

static int check_properties(struct kjvm_call *call, const struct kjvm_strings *properties)
{
	const char *property;

	kjvm_strings_for_each(property, properties) {
		struct kjvm_name key = { property, strcspn(property, "=") };

		if (!key.length || !property[key.length])
			return kjvm_refuse(call, -EINVAL, "property \"%.200s\" is not key=value",
					   property);
		if (has_overlong_form(key))
			return kjvm_refuse(call, -EINVAL, "a property's key is not valid UTF-8");
		if (is_reserved(key))
			return kjvm_refuse(call, -EPERM,
					   "property %.*s cannot be set: it could open the library's modules",
					   KJVM_NAME_BRIEF(key));
		cond_resched();
	}
	return 0;
}

/* @list is module names with commas between them. */
static int check_module_list(struct kjvm_call *call, const char *list,
			     const struct kjvm_library *library)
{
	for (;;) {
		struct kjvm_name name = { list, strcspn(list, ",") };

		if (!name.length)
			return kjvm_refuse(call, -EINVAL, "--add-modules has an empty module name");
		if (kjvm_library_find_module(library, name) < 0)
			return kjvm_refuse(call, -ENOPKG,
					   "module %.*s is not in the class library that is loaded",
					   KJVM_NAME_BRIEF(name));
		list += name.length;
		if (!*list++)
			return 0;
		cond_resched();
	}
}

int kjvm_check_modules(struct kjvm_call *call, const struct kjvm_options *options,
		       const struct kjvm_library *library)
{
	int err = check_module_list(call, KJVM_DEFAULT_MODULES, library);
	const char *option;

	kjvm_strings_for_each(option, &options->list) {
		if (!err && strstarts(option, KJVM_ADD_MODULES))
			err = check_module_list(call, option + strlen(KJVM_ADD_MODULES), library);
		cond_resched();
	}
	return err;
}

/* Room for the keys and a number. */
#define VM_PROPERTIES_OVERHEAD 256

static int make_vm_properties(struct kjvm_sandbox *sandbox, struct kjvm_strings *properties)
{
	const struct kjvm_options *options = &sandbox->options;
	struct kjvm_name home = sandbox->library->java_home;
	const struct kjvm_strings *modules = &sandbox->library->module_list;
	size_t room = VM_PROPERTIES_OVERHEAD + home.length + modules->size;
	char *bytes = kjvm_alloc(&sandbox->account, KJVM_USE_INTERNAL, room);
	const char *module, *before = "jdk.module.limitmods=";
	size_t size;

	if (!bytes)
		return -ENOMEM;
	*properties = (struct kjvm_strings){ .bytes = bytes, .count = 2 };
	size = scnprintf(bytes, room, "java.home=%s", home.bytes) + 1;
	if (kjvm_option_given(options, MaxDirectMemorySize)) {
		size += scnprintf(bytes + size, room - size, "sun.nio.MaxDirectMemorySize=%llu",
				  options->max_direct_memory_size) + 1;
		properties->count++;
	}
	kjvm_strings_for_each(module, modules) {
		/*
		 * The script API is not a module of the JDK. ScriptApi defines it when it is first
		 * used.
		 */
		if (!strcmp(module, "kjvm"))
			continue;
		size += scnprintf(bytes + size, room - size, "%s%s", before, module);
		before = ",";
		cond_resched();
	}
	properties->size = size + 1;
	return 0;
}

void kjvm_launch_free(struct kjvm_launch *launch)
{
	kjvm_free(launch->vm_properties.bytes);
	kjvm_free(launch->properties.bytes);
	kjvm_free(launch->arguments.bytes);
	kjvm_free(launch->main_class);
}

static int take_launch(struct kjvm_call *call, struct kjvm_launch *launch)
{
	struct kjvm_sandbox *sandbox = &call->instance->sandbox;
	struct kjvm_account *account = &sandbox->account;
	struct kjvm_ioc_run *args = &call->args.run;
	struct kjvm_name main_class;
	int err;

	if (!args->main_class.size)
		return kjvm_refuse(call, -EINVAL, "no main class was given");
	err = kjvm_take_string(call, "the main class", &args->main_class, account, &main_class);
	if (err)
		return err;
	launch->main_class = main_class.bytes;
	return kjvm_take_strings(call, "the arguments", &args->arguments, account,
				 &launch->arguments) ?:
	       kjvm_take_strings(call, "the properties", &args->properties, account,
				 &launch->properties) ?:
	       check_properties(call, &launch->properties) ?:
	       make_vm_properties(sandbox, &launch->vm_properties);
}

int kjvm_ioctl_run(struct kjvm_call *call)
{
	struct kjvm_launch launch = {};
	int err = take_launch(call, &launch) ?: kjvm_instance_start(call, &launch);

	kjvm_launch_free(&launch);
	return err;
}
