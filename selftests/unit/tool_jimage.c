// SPDX-License-Identifier: GPL-2.0
/* The reduced jimage, as the JDK's own reader sees it; and which modules may be in it. */
#include "common/jdk.h"
#include "common/modules.h"
#include "lib/library/reduce.h"
#include "tool.h"

FIXTURE(jimage) {
	struct jdk jdk;
	struct jimage image;
	struct strings modules;
	struct reduced_image reduced;
};

FIXTURE_SETUP(jimage)
{
	char path[PATH_MAX];

	ASSERT_EQ(0, jdk_find(&self->jdk, NULL));
	ASSERT_EQ(0, path_join(path, self->jdk.home, "lib/modules"));
	ASSERT_EQ(0, jimage_open(&self->image, path));
}

FIXTURE_TEARDOWN(jimage)
{
	reduced_image_free(&self->reduced);
	strings_free(&self->modules);
	jimage_close(&self->image);
}

/* The descriptors of these two stay open, for a child to read as /dev/fd/N. */
static int save_image(const struct reduced_image *reduced)
{
	const struct kjvm_buffer *pieces = (const void *)reduced->pieces.data;
	int file = memfd_create("image", 0);

	for (size_t i = 0; i < reduced->pieces.size / sizeof(*pieces); i++)
		write_fully(file, (const void *)(uintptr_t)pieces[i].address, pieces[i].size);
	return file;
}

static int save_index(const struct reduced_image *reduced, const struct strings *modules)
{
	const struct kjvm_class_spec *classes = (const void *)reduced->classes.data;
	int file = memfd_create("index", 0);

	for (size_t i = 0; i < reduced->classes.size / sizeof(*classes); i++)
		dprintf(file, "/%s/%.*s.class %u %u\n", modules->item[classes[i].module],
			classes[i].name_size, reduced->names.data + classes[i].name_offset,
			classes[i].offset, classes[i].size);
	return file;
}

/* Returns the status of CheckImage, which says on stderr what is wrong. */
static int check_with_java(struct _test_data_jimage *self, uint32_t set)
{
	struct buffer names = {};
	char command[2 * PATH_MAX];

	modules_list(set, &self->modules);
	if (jimage_reduce(&self->image, &self->modules, &self->reduced))
		return -1;
	modules_join(set, ",", &names);
	snprintf(command, sizeof(command), "'%s/bin/java' %s %s /dev/fd/%d /dev/fd/%d %s",
		 self->jdk.home, "--add-exports java.base/jdk.internal.jimage=ALL-UNNAMED",
		 "-XX:TieredStopAtLevel=1 -cp classes CheckImage", save_image(&self->reduced),
		 save_index(&self->reduced, &self->modules), names.data);
	buffer_free(&names);
	return system(command);
}

TEST_F(jimage, the_kept_modules_are_all_that_a_reader_finds)
{
	EXPECT_EQ(0, check_with_java(self, BASIC_MODULES));
}

TEST_F(jimage, all_allowed_modules_fit_together)
{
	EXPECT_EQ(0, check_with_java(self, ALL_MODULES));
}

TEST_F(jimage, a_module_that_the_image_lacks_is_named)
{
	strings_split(&self->modules, "java.base,java.absent", ',');
	EXPECT_EQ(-ENOENT, jimage_reduce(&self->image, &self->modules, &self->reduced));
	EXPECT_TEXT_HAS(libkjvm_error(), "has no module java.absent");
}

TEST_F(jimage, a_compressed_image_is_refused)
{
	const union jimage_location packed = { .module = 1, .compressed_size = 1, .size = 2 };
	struct jimage_header header = { .strings_size = sizeof("\0java.base") };
	struct buffer locations = {};
	struct jimage image = { .header = &header, .strings = "\0java.base", .contents_size = 1 };

	jimage_write_location(&locations, &packed);
	header.locations_size = locations.size;
	image.locations = (const void *)locations.data;
	strings_add(&self->modules, "java.base");
	EXPECT_EQ(-ENOTSUP, jimage_reduce(&image, &self->modules, &self->reduced));
	EXPECT_TEXT_HAS(libkjvm_error(), "is compressed");
	buffer_free(&locations);
}

TEST_F(jimage, a_truncated_image_is_refused)
{
	size_t index_size = self->image.contents - self->image.file.data;
	size_t sizes[] = { 0, 20, index_size / 2, index_size + 4096 };

	strings_add(&self->modules, "java.base");
	for (size_t i = 0; i < COUNT_OF(sizes); i++) {
		int file = memfd_create("image", 0);
		struct jimage image;
		char path[32];

		ASSERT_EQ(0, write_fully(file, self->image.file.data, sizes[i]));
		snprintf(path, sizeof(path), "/dev/fd/%d", file);
		EXPECT_EQ(-EINVAL, jimage_open(&image, path) ?:
			  jimage_reduce(&image, &self->modules, &self->reduced));
		EXPECT_TEXT_HAS(libkjvm_error(), "reinstall the JDK");
		jimage_close(&image);
	}
}

TEST_F(jimage, data_files_hold_what_the_library_opens_and_no_passwords)
{
	ASSERT_EQ(0, jdk_list_data_files(&self->jdk, &self->modules));
	EXPECT_TRUE(strings_contain(&self->modules, "lib/tzdb.dat"));
	EXPECT_TRUE(strings_contain(&self->modules, "conf/logging.properties"));
	EXPECT_TRUE(strings_contain(&self->modules, "conf/security/java.security"));
	EXPECT_TRUE(strings_contain(&self->modules,
				    "conf/security/policy/unlimited/default_local.policy"));
	EXPECT_EQ(NULL, strstr(drain(&self->modules), "management"));
}

TEST(modules_off_the_list_are_refused_with_the_list)
{
	uint32_t set = 0;

	EXPECT_EQ(-EINVAL, modules_add(&set, "java.xml,jdk.unsupported.desktop"));
	EXPECT_TEXT_HAS(libkjvm_error(), "jdk.unsupported.desktop is not one that can run");
	EXPECT_EQ(-EINVAL, modules_add(&set, "java.prefs"));
	EXPECT_TEXT_HAS(libkjvm_error(), "java.scripting, ");
}

TEST_HARNESS_MAIN
