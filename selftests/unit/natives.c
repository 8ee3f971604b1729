// SPDX-License-Identifier: GPL-2.0
/* The tables of natives against each JDK, as scripts/list-natives describes it. */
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

static bool is_row_for(const struct kjvm_native *row, const struct listed *method)
{
	return !strcmp(row->name, method->name) && !strcmp(row->descriptor, method->descriptor);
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

/* One list for each JDK. The first is that of the JDK which runs the tests. */
static const char *const lists[] = { "methods", "methods-21", "methods-25" };

TEST(every_native_is_implemented_or_absent_on_purpose)
{
	for (int i = 0; i < ARRAY_SIZE(lists); i++) {
		FILE *list = fopen(lists[i], "r");
		struct listed method;
		int count = 0;

		ASSERT_NE(NULL, list);
		while (next_method(list, &method)) {
			if (!is_native(&method))
				continue;
			count++;
			EXPECT_TRUE(is_accounted_for(&method))
				TH_LOG("%s: %s.%s%s", lists[i], method.class, method.name,
				       method.descriptor);
		}
		EXPECT_GT(count, 650);
		fclose(list);
	}
}

#define MAX_ROWS 1024

/* Marks the rows that are for @method, and are of the right kind for it. */
static void mark_rows(const struct listed *method, bool used[][MAX_ROWS])
{
	for (int i = 0; i < ARRAY_SIZE(tables); i++) {
		if (!kjvm_name_equal(tables[i]->class, kjvm_name_of(method->class)))
			continue;
		for (int j = 0; j < tables[i]->count; j++) {
			const struct kjvm_native *row = &tables[i]->methods[j];
			bool intrinsic = row->flags & KJVM_NATIVE_INTRINSIC;

			used[i][j] |= is_row_for(row, method) && is_native(method) != intrinsic;
		}
	}
}

/* A misspelt intrinsic would only make things slow, and nobody would know. */
TEST(every_row_names_a_method_of_its_kind_in_some_release)
{
	static bool used[ARRAY_SIZE(tables)][MAX_ROWS];

	if (strcmp(getenv("KJVM_JAVA") ?: "17", "17"))
		SKIP(return, "the rows for Java 17 can be checked only with that JDK");
	for (int i = 0; i < ARRAY_SIZE(lists); i++) {
		FILE *list = fopen(lists[i], "r");
		struct listed method;

		ASSERT_NE(NULL, list);
		while (next_method(list, &method))
			mark_rows(&method, used);
		fclose(list);
	}
	for (int i = 0; i < ARRAY_SIZE(tables); i++) {
		for (int j = 0; j < tables[i]->count; j++) {
			const struct kjvm_native *row = &tables[i]->methods[j];

			EXPECT_TRUE(used[i][j])
				TH_LOG("%.*s.%s%s", KJVM_NAME_ARG(tables[i]->class), row->name,
				       row->descriptor);
		}
	}
}

TEST_HARNESS_MAIN
