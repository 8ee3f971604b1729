// SPDX-License-Identifier: GPL-2.0
/* jdk.internal.util.SystemProps.Raw: the system properties that a VM starts with. */
#include <linux/utsname.h>

#include "lib/arch.h"
#include "lib/release.h"
#include "natives/string_array.h"
#include "options/flags.h"

/* Raw has a constant for the place of each of these in an array. They differ between releases. */
static const char * const platform[][2] = {
	{ "_file_separator_NDX", "/" },
	{ "_java_io_tmpdir_NDX", "/tmp" },
	{ "_line_separator_NDX", "\n" },
	{ "_os_arch_NDX", KJVM_OS_ARCH },
	{ "_os_name_NDX", "Linux" },
	{ "_path_separator_NDX", ":" },
	{ "_sun_arch_data_model_NDX", "64" },
	{ "_sun_cpu_endian_NDX", "little" },
	{ "_sun_io_unicode_encoding_NDX", "UnicodeLittle" },
	{ "_user_dir_NDX", "/" },
	{ "_user_home_NDX", "?" },
	{ "_user_name_NDX", "?" },
};

/* Defaults, which the launcher's properties may replace. */
static const char * const defaults[] = {
	"java.class.path=",
	"java.library.path=",
	"sun.jnu.encoding=UTF-8",
};

/* What they may not replace. */
static const char * const fixed[] = {
	"java.vm.name=kjvm",
	"java.vm.specification.name=Java Virtual Machine Specification",
	"java.vm.specification.vendor=Oracle Corporation",
	"java.vm.vendor=kjvm",
	"java.vm.version=" KJVM_RELEASE,
	"jdk.debug=release",
	"sun.boot.library.path=",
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

/* The library has a bean for compilation only if the compiler has a name. */
static void add_mode(struct pairs *pairs, const struct kjvm_options *options)
{
#define MODE_PROPERTY(name, text) "java.vm.info=" text,
	static const char * const modes[] = { KJVM_MODES(MODE_PROPERTY) };

	add_property(pairs, modes[kjvm_options_mode(options)]);
	if (options->use_compiler)
		add_property(pairs, "sun.management.compiler=kjvm eBPF Compiler");
}

/*
 * After so many reflective calls of a method, Java 17 generates a class that calls it. Making the
 * class costs as much as hundreds of calls of the native, and it is faster only once it has been
 * compiled. Later releases use method handles instead.
 */
static void add_inflation_threshold(struct pairs *pairs, const struct kjvm_options *options)
{
	add_property(pairs, options->use_compiler ? "sun.reflect.inflationThreshold=1000" :
						    "sun.reflect.inflationThreshold=2147483647");
}

/* If a key occurs twice, the library uses the later value. */
static int vm_properties(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_launch *launch = &thread->vm->sandbox->launch;
	u32 count = 5 + ARRAY_SIZE(defaults) + launch->properties.count + ARRAY_SIZE(fixed) +
		    launch->vm_properties.count;
	struct pairs pairs = { thread, kjvm_string_array(thread, 2 * count) };
	char version[40];
	u32 i;

	if (IS_ERR(pairs.array))
		return PTR_ERR(pairs.array);
	add_command(&pairs, launch);
	for (i = 0; i < ARRAY_SIZE(defaults); i++)
		add_property(&pairs, defaults[i]);
	add_list(&pairs, &launch->properties);
	for (i = 0; i < ARRAY_SIZE(fixed); i++)
		add_property(&pairs, fixed[i]);
	snprintf(version, sizeof(version), "java.vm.specification.version=%u", thread->vm->java);
	add_property(&pairs, version);
	add_mode(&pairs, thread->vm->options);
	add_inflation_threshold(&pairs, thread->vm->options);
	add_list(&pairs, &launch->vm_properties);
	return pairs.err ?: kjvm_return_ref(thread, *pairs.array);
}

/* The value of one of Raw's constants, or -1 if this release lacks it. */
static s32 constant_of(const struct kjvm_class *raw, const char *name)
{
	const struct kjvm_field *field;

	field = kjvm_declared_field(raw, kjvm_name_of(name), KJVM_NAME("I"));
	return field && kjvm_field_is_static(field) ? *(s32 *)(raw->statics + field->offset) : -1;
}

static void put(struct pairs *values, const struct kjvm_class *raw, const char *constant,
		const char *value)
{
	values->next = constant_of(raw, constant);
	if (values->next < kjvm_length(values->thread, *values->array))
		add(values, kjvm_name_of(value));
}

/* The launcher's encoding. The library derives file.encoding and those of the streams from it. */
static const char *native_encoding(const struct kjvm_launch *launch)
{
	static const char key[] = "native.encoding=";
	const char *property, *encoding = "UTF-8";

	kjvm_strings_for_each(property, &launch->properties)
		if (!strncmp(property, key, strlen(key)))
			encoding = property + strlen(key);
	return encoding;
}

static int platform_properties(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const char *encoding = native_encoding(&thread->vm->sandbox->launch);
	const struct kjvm_class *raw = kjvm_frame_of(args)->method->class;
	s32 count = constant_of(raw, "FIXED_LENGTH");
	struct pairs values = { thread, kjvm_string_array(thread, count) };

	if (IS_ERR(values.array))
		return PTR_ERR(values.array);
	for (u32 i = 0; i < ARRAY_SIZE(platform); i++)
		put(&values, raw, platform[i][0], platform[i][1]);
	put(&values, raw, "_os_version_NDX", init_utsname()->release);
	put(&values, raw, "_file_encoding_NDX", encoding);
	put(&values, raw, "_native_encoding_NDX", encoding);
	return values.err ?: kjvm_return_ref(thread, *values.array);
}

static const struct kjvm_native methods[] = {
	{ "platformProperties", "()[Ljava/lang/String;", platform_properties },
	{ "vmProperties", "()[Ljava/lang/String;", vm_properties },
};

KJVM_NATIVES(SystemProps, "jdk/internal/util/SystemProps$Raw", methods);
