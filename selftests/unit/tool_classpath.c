// SPDX-License-Identifier: GPL-2.0
/* Jars, class paths, and which of the host's files a VM may ask for. */
#include "common/file.h"
#include "common/wildcards.h"
#include "lib/classpath/classpath.h"
#include "lib/classpath/jar.h"
#include "tool.h"

FIXTURE(path) {
	char here[PATH_MAX];
	struct mounts mounts;
	struct strings warnings;
};

static void keep_warning(const char *text, void *warnings)
{
	strings_add(warnings, text);
}

FIXTURE_SETUP(path)
{
	ASSERT_NE(NULL, getcwd(self->here, sizeof(self->here)));
	libkjvm_on_warning(keep_warning, &self->warnings);
}

FIXTURE_TEARDOWN(path)
{
	mounts_free(&self->mounts);
	strings_free(&self->warnings);
}

/* Mounts a class path, and returns where the VM sees things, relative to the inputs. */
static const char *mount(struct _test_data_path *self, const char *class_path)
{
	struct strings entries = {}, paths = {};
	int error = class_path_expand(class_path, &entries);

	for (size_t i = 0; i < entries.count && !error; i++)
		error = mounts_add(&self->mounts, self->here, entries.item[i], false);
	strings_free(&entries);
	if (error || mounts_follow_jars(&self->mounts))
		return libkjvm_error();
	for (size_t i = 0; i < self->mounts.count; i++)
		strings_add(&paths, path_within(self->mounts.item[i].path, self->here) ?: "?");
	return drain(&paths);
}

TEST(a_wildcard_is_the_jars_of_one_folder)
{
	struct strings entries = {};

	ASSERT_EQ(0, class_path_expand("wild/*::absent/*:wild/*.jar", &entries));
	EXPECT_TRUE(strings_contain(&entries, "wild/a.jar"));
	EXPECT_TRUE(strings_contain(&entries, "wild/b.JAR"));
	EXPECT_EQ(5, entries.count);
	EXPECT_TEXT_HAS(drain(&entries), "[][absent/*][wild/*.jar]");
}

TEST_F(path, repeated_and_missing_entries_are_dropped)
{
	EXPECT_STREQ("[wild][][plain.jar]", mount(self, "wild::absent:./wild/:plain.jar:wild/.."));
	EXPECT_STREQ("", drain(&self->warnings));
}

TEST_F(path, manifests_are_followed_through_a_cycle)
{
	EXPECT_STREQ("[app/one.jar][app/my lib/two.jar][wild]", mount(self, "app/one.jar"));
}

TEST_F(path, a_linked_jar_finds_its_neighbours_where_it_really_is)
{
	EXPECT_TEXT_HAS(mount(self, "link.jar"), "[link.jar][my lib/two.jar]");
	EXPECT_TEXT_HAS(self->mounts.item[1].source, "/app/my lib/two.jar");
}

TEST_F(path, a_jar_that_refers_to_itself_through_a_link_ends)
{
	EXPECT_STREQ("[loop/self.jar][loop/again/self.jar]", mount(self, "loop/self.jar"));
}

TEST_F(path, a_broken_jar_is_left_out_with_a_warning)
{
	EXPECT_STREQ("[plain.jar]", mount(self, "truncated.jar:plain.jar"));
	ASSERT_EQ(1, self->warnings.count);
	EXPECT_TEXT_HAS(self->warnings.item[0], "truncated.jar: its zip directory is missing");
}

TEST_F(path, only_files_in_mounted_folders_are_served)
{
	static const char *const outside[] = {
		"", "/plain.jar", "/wilder/a.jar", "/wild/../plain.jar", "/wild//a.jar",
	};
	char path[2 * PATH_MAX], source[PATH_MAX];

	ASSERT_STREQ("[wild][plain.jar]", mount(self, "wild:plain.jar"));
	snprintf(path, sizeof(path), "%s/wild/a.jar", self->here);
	ASSERT_EQ(0, mounts_find_source(&self->mounts, path, source));
	EXPECT_STREQ(path, source);
	for (size_t i = 0; i < COUNT_OF(outside); i++) {
		snprintf(path, sizeof(path), "%s%s", self->here, outside[i]);
		EXPECT_EQ(-EACCES, mounts_find_source(&self->mounts, path, source));
	}
}

static const char *main_class_of(const char *jar)
{
	static char text[256];
	struct manifest manifest;
	int error = jar_read_manifest(jar, &manifest);

	snprintf(text, sizeof(text), "%s", manifest_get(&manifest, "Main-Class") ?: "none");
	manifest_free(&manifest);
	return error ? libkjvm_error() : text;
}

TEST(every_form_of_jar_is_read)
{
	EXPECT_STREQ("Plain", main_class_of("plain.jar"));
	EXPECT_STREQ("Plain", main_class_of("stored.jar"));
	EXPECT_STREQ("Plain", main_class_of("zip64.jar"));
	EXPECT_STREQ("Plain", main_class_of("commented.jar"));
	EXPECT_STREQ("Plain", main_class_of("script.jar"));
	EXPECT_STREQ("Plain", main_class_of("adjusted.jar"));
	EXPECT_STREQ("none", main_class_of("bare.jar"));
}

TEST(a_broken_jar_is_explained)
{
	EXPECT_TEXT_HAS(main_class_of("empty.jar"), "empty.jar: it is empty");
	EXPECT_TEXT_HAS(main_class_of("text.jar"), "Not a zip archive");
	EXPECT_TEXT_HAS(main_class_of("altered.jar"), "MANIFEST.MF: CRC error");
	EXPECT_TEXT_HAS(main_class_of("wild"), "not a regular file");
	EXPECT_TEXT_HAS(main_class_of("absent.jar"), "No such file");
}

TEST(a_jar_expands_to_at_most_4_gib)
{
	EXPECT_STREQ("none", main_class_of("large.jar"));
	EXPECT_STREQ("cannot use the jar too-large.jar: it expands to more than kjvm's limit of 4 GiB",
		     main_class_of("too-large.jar"));
}

static const char *resolved(const char *folder, const char *path)
{
	static char text[PATH_MAX];

	return path_resolve(text, folder, path) ? libkjvm_error() : text;
}

TEST(paths_resolve_by_their_names_alone)
{
	EXPECT_STREQ("/a/c", resolved("/a/b", ".././/c/"));
	EXPECT_STREQ("/a/b", resolved("/a/b", ""));
	EXPECT_STREQ("/c", resolved("/a", "/../c"));
	EXPECT_STREQ("/", resolved("/a", "/"));
	EXPECT_STREQ("/", resolved("/", "../.."));
}

TEST_HARNESS_MAIN
