// SPDX-License-Identifier: GPL-2.0
/* jdk.internal.util.SystemProps.Raw: the system properties that a VM starts with. */
#include <linux/stringify.h>
#include <linux/utsname.h>

#include "lib/arch.h"
#include "lib/release.h"
#include "natives/string_array.h"

/* Those of Raw's _*_NDX constants that have a value here. */
enum {
	FILE_SEPARATOR = 5,
	JAVA_IO_TMPDIR = 18,
	LINE_SEPARATOR,
	OS_ARCH,
	OS_NAME,
	OS_VERSION,
	PATH_SEPARATOR,
	SUN_ARCH_DATA_MODEL = 28,
	SUN_CPU_ENDIAN,
	SUN_IO_UNICODE_ENCODING = 31,
	USER_DIR = 36,
	USER_HOME,
	USER_NAME,
	NR_PLATFORM_PROPERTIES
};

static const char * const platform[NR_PLATFORM_PROPERTIES] = {
	[FILE_SEPARATOR] = "/",
	[JAVA_IO_TMPDIR] = "/tmp",
	[LINE_SEPARATOR] = "\n",
	[OS_ARCH] = KJVM_OS_ARCH,
	[OS_NAME] = "Linux",
	[PATH_SEPARATOR] = ":",
	[SUN_ARCH_DATA_MODEL] = "64",
	[SUN_CPU_ENDIAN] = "little",
	[SUN_IO_UNICODE_ENCODING] = "UnicodeLittle",
	[USER_DIR] = "/",
	[USER_HOME] = "?",
	[USER_NAME] = "?",
};

/* Defaults, which the launcher's properties may replace. */
static const char * const defaults[] = {
	"file.encoding=UTF-8",
	"java.class.path=",
	"java.library.path=",
	"native.encoding=UTF-8",
	"sun.jnu.encoding=UTF-8",
};

/*
 * Properties that the launcher cannot replace. The last one keeps reflection from generating
 * bytecode accessors, which are slower in kjvm than the natives.
 */
static const char * const fixed[] = {
	"java.vm.info=interpreted mode",
	"java.vm.name=kjvm",
	"java.vm.specification.name=Java Virtual Machine Specification",
	"java.vm.specification.vendor=Oracle Corporation",
	"java.vm.specification.version=" __stringify(KJVM_JAVA_RELEASE),
	"java.vm.vendor=kjvm",
	"java.vm.version=" KJVM_RELEASE,
	"jdk.debug=release",
	"sun.boot.library.path=",
	"sun.reflect.inflationThreshold=2147483647",
};

/* Keys and values alternate in @array. After a failure, adding does nothing. */
struct pairs {
	struct kjvm_thread *thread;
	const jref *array;
	u32 next;
	int err;
};

static void add(struct pairs *pairs, struct kjvm_name text)
{
	if (!pairs->err)
		pairs->err =
			kjvm_string_array_set(pairs->thread, pairs->array, pairs->next++, text);
}

static void add_property(struct pairs *pairs, const char *property)
{
	u32 key_length = strcspn(property, "=");

	add(pairs, (struct kjvm_name){ property, key_length });
	add(pairs, kjvm_name_of(property + key_length + !!property[key_length]));
}

static void add_list(struct pairs *pairs, const struct kjvm_strings *list)
{
	const char *property;

	kjvm_strings_for_each(property, list)
		add_property(pairs, property);
}

/* The main class and its arguments, with spaces between them. */
static void add_command(struct pairs *pairs, const struct kjvm_launch *launch)
{
	u32 length = strlen(launch->main_class), i;
	char *command = kjvm_alloc(pairs->thread->vm->account, KJVM_USE_INTERNAL,
				   length + 1 + launch->arguments.size);

	if (!command) {
		pairs->err = pairs->err ?: -ENOMEM;
		return;
	}
	memcpy(command, launch->main_class, length);
	command[length++] = ' ';
	for (i = 0; i < launch->arguments.size; i++)
		command[length++] = launch->arguments.bytes[i] ?: ' ';
	add(pairs, KJVM_NAME("sun.java.command"));
	add(pairs, (struct kjvm_name){ command, length - 1 });
	kjvm_free(command);
}

/* If a key occurs twice, the library uses the later value. */
static int vm_properties(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_launch *launch = &thread->vm->sandbox->launch;
	u32 count = 1 + ARRAY_SIZE(defaults) + launch->properties.count + ARRAY_SIZE(fixed) +
		    launch->vm_properties.count;
	struct pairs pairs = { thread, kjvm_string_array(thread, 2 * count) };
	u32 i;

	if (IS_ERR(pairs.array))
		return PTR_ERR(pairs.array);
	add_command(&pairs, launch);
	for (i = 0; i < ARRAY_SIZE(defaults); i++)
		add_property(&pairs, defaults[i]);
	add_list(&pairs, &launch->properties);
	for (i = 0; i < ARRAY_SIZE(fixed); i++)
		add_property(&pairs, fixed[i]);
	add_list(&pairs, &launch->vm_properties);
	return pairs.err ?: kjvm_return_ref(thread, *pairs.array);
}

static int platform_properties(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const jref *array = kjvm_string_array(thread, NR_PLATFORM_PROPERTIES);
	int err = PTR_ERR_OR_ZERO(array);
	u32 i;

	for (i = 0; i < NR_PLATFORM_PROPERTIES && !err; i++) {
		const char *value = i == OS_VERSION ? init_utsname()->release : platform[i];

		if (value)
			err = kjvm_string_array_set(thread, array, i, kjvm_name_of(value));
	}
	return err ?: kjvm_return_ref(thread, *array);
}

static const struct kjvm_native methods[] = {
	{ "platformProperties", "()[Ljava/lang/String;", platform_properties },
	{ "vmProperties", "()[Ljava/lang/String;", vm_properties },
};

KJVM_NATIVES(SystemProps, "jdk/internal/util/SystemProps$Raw", methods);
