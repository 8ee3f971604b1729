// SPDX-License-Identifier: GPL-2.0
/* The main section of a manifest, as java.util.jar.Manifest reads it. */
#include "lib/classpath/manifest.h"
#include "tool.h"

FIXTURE(manifest) {
	struct manifest parsed;
};

FIXTURE_SETUP(manifest)
{
}

FIXTURE_TEARDOWN(manifest)
{
	manifest_free(&self->parsed);
}

/* From a copy of the exact size, so that reading beyond it is caught. */
static int parse(struct manifest *manifest, const char *text, size_t size)
{
	char *copy = memcpy(malloc(size), text, size);
	int error;

	manifest_free(manifest);
	error = manifest_parse(manifest, copy, size);
	free(copy);
	return error;
}

#define PARSE(text) parse(&self->parsed, text, sizeof(text) - 1)
#define MAIN_CLASS (manifest_get(&self->parsed, "Main-Class") ?: "none")

TEST_F(manifest, lines_end_in_any_way_and_continue)
{
	ASSERT_EQ(0, PARSE("A: 1\rMain-Class: org.\r\n exa\n mple.M\xc3\r \xa4in\r\nB: 2\n"));
	EXPECT_STREQ("org.example.Mäin", MAIN_CLASS);
	EXPECT_STREQ("2", manifest_get(&self->parsed, "B"));
}

TEST_F(manifest, names_ignore_case_and_the_last_wins)
{
	ASSERT_EQ(0, PARSE("Main-Class: A\nMAIN-class: B\nMain-Class-Two: C\n"));
	EXPECT_STREQ("B", MAIN_CLASS);
}

TEST_F(manifest, only_the_main_section_counts)
{
	ASSERT_EQ(0, PARSE("A: 1\r\n\r\nName: x\r\nMain-Class: B\r\n"));
	EXPECT_STREQ("none", MAIN_CLASS);
}

TEST_F(manifest, an_unfinished_last_line_is_dropped_and_noted)
{
	ASSERT_EQ(0, PARSE("A: 1\nMain-Class: B"));
	EXPECT_STREQ("none", MAIN_CLASS);
	EXPECT_TRUE(self->parsed.lost_last_line);
	ASSERT_EQ(0, PARSE("Main-Class: B\n C"));
	EXPECT_STREQ("none", MAIN_CLASS);
}

TEST_F(manifest, a_malformed_line_is_named)
{
	EXPECT_EQ(-EINVAL, PARSE("A: 1\nMain-Class:B\n"));
	EXPECT_TEXT_HAS(libkjvm_error(), "line 2 is not of the form");
	EXPECT_EQ(-EINVAL, PARSE("\xef\xbb\xbfManifest-Version: 1.0\n"));
	EXPECT_TEXT_HAS(libkjvm_error(), "byte order mark");
	EXPECT_EQ(-EINVAL, PARSE(" A: 1\n"));
	EXPECT_EQ(-EINVAL, PARSE("A\0: 1\n"));
	EXPECT_EQ(-EINVAL, PARSE("A:\n"));
}

TEST_F(manifest, any_truncation_is_read_within_bounds)
{
	static const char text[] = "Main-Class: a\r\n b\r\nClass-Path: c\r\n\r\n";

	for (size_t size = 0; size < sizeof(text); size++)
		EXPECT_EQ(0, parse(&self->parsed, text, size));
}

TEST_F(manifest, class_path_holds_urls)
{
	struct strings paths = {};

	ASSERT_EQ(0, PARSE("Class-Path: a.jar  my%20lib/b%C3%A4.jar\tdir/ . file:/c.jar fi\n"
			   " le:///d.jar e+f.jar#x http://example.invalid/g.jar 100%.jar %00\n"));
	ASSERT_EQ(0, manifest_class_path(&self->parsed, &paths));
	EXPECT_STREQ("[a.jar][my lib/bä.jar][dir/][./][/c.jar][/d.jar][e+f.jar]", drain(&paths));
}

TEST_HARNESS_MAIN
