// SPDX-License-Identifier: GPL-2.0
/* The tables of natives against the installed JDK, as scripts/list-natives describes it. */
#include "kselftest_harness.h"

#undef ARRAY_SIZE
#include "natives/natives.h"
#include "runtime/class/loader.h"

#define TABLE(id) &kjvm_natives_##id,

static const struct kjvm_natives *const tables[] = { KJVM_NATIVE_CLASSES(TABLE) };

struct listed {
	char kind[16], class[256], name[256], descriptor[1024];
};

static bool next_method(FILE *list, struct listed *method)
{
	return fscanf(list, "%15s %255s %255s %1023s", method->kind, method->class, method->name,
		      method->descriptor) == 4;
}

static bool is_native(const struct listed *method)
{
	return !strcmp(method->kind, "native");
}

static bool is_row_for(const struct kjvm_natives *table, const struct kjvm_native *row,
		       const struct listed *method)
{
	return kjvm_name_equal(table->class, kjvm_name_of(method->class)) &&
	       !strcmp(row->name, method->name) && !strcmp(row->descriptor, method->descriptor);
}

/* The interpreter itself links the calls of these. */
static bool is_polymorphic(const struct listed *method)
{
	return !strcmp(method->class, "java/lang/invoke/MethodHandle") ||
	       !strcmp(method->class, "java/lang/invoke/VarHandle");
}

static bool is_accounted_for(const struct listed *listed)
{
	struct kjvm_loader loader = { .kind = KJVM_LOADER_BOOT };
	struct kjvm_module module = { .name = KJVM_NAME_INIT("java.base") };
	struct kjvm_package package = { .module = &module };
	struct kjvm_class class = {
		.name = kjvm_name_of(listed->class),
		.loader = &loader,
		.package = &package,
	};
	struct kjvm_method_info info = {
		.name = kjvm_name_of(listed->name),
		.descriptor = kjvm_name_of(listed->descriptor),
		.access = ACC_NATIVE,
	};
	struct kjvm_method method = { .class = &class, .info = &info };

	return is_polymorphic(listed) || kjvm_find_native(&method);
}

TEST(every_native_is_implemented_or_absent_on_purpose)
{
	FILE *list = fopen("methods", "r");
	struct listed method;
	int count = 0;

	ASSERT_NE(NULL, list);
	while (next_method(list, &method)) {
		if (!is_native(&method))
			continue;
		count++;
		EXPECT_TRUE(is_accounted_for(&method))
			TH_LOG("%s.%s%s", method.class, method.name, method.descriptor);
	}
	EXPECT_GT(count, 700);
	fclose(list);
}

/* A misspelt intrinsic would only make things slow, and nobody would know. */
TEST(every_row_names_a_method_of_its_kind)
{
	FILE *list = fopen("methods", "r");
	struct listed *methods = calloc(20000, sizeof(*methods));
	int count = 0;

	ASSERT_NE(NULL, list);
	while (count < 20000 && next_method(list, &methods[count]))
		count++;
	for (int i = 0; i < ARRAY_SIZE(tables); i++) {
		for (int j = 0; j < tables[i]->count; j++) {
			const struct kjvm_native *row = &tables[i]->methods[j];
			bool intrinsic = row->flags & KJVM_NATIVE_INTRINSIC;
			int k = 0;

			while (k < count && !is_row_for(tables[i], row, &methods[k]))
				k++;
			EXPECT_TRUE(k < count && is_native(&methods[k]) != intrinsic)
				TH_LOG("%.*s.%s%s", KJVM_NAME_ARG(tables[i]->class), row->name,
				       row->descriptor);
		}
	}
	free(methods);
	fclose(list);
}

TEST_HARNESS_MAIN
