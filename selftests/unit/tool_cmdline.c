// SPDX-License-Identifier: GPL-2.0
/* Argument files, command lines, and the outline of a source file. */
#include "cli/launch/argfile.h"
#include "cli/launch/cmdline.h"
#include "cli/program/outline.h"
#include "tool.h"

static const char *words_of(const char *text)
{
	struct strings words = {};

	return argfile_parse(text, strlen(text), &words) ? libkjvm_error() : drain(&words);
}

TEST(argfile_splits_at_any_white_space)
{
	EXPECT_STREQ("[a][b][c][d][e][f]", words_of("  a\tb\fc\nd\r\ne\rf"));
	EXPECT_STREQ("", words_of(""));
	EXPECT_STREQ("", words_of("\n\n "));
}

TEST(argfile_skips_comments_and_a_byte_order_mark)
{
	EXPECT_STREQ("[a][c]", words_of("\xef\xbb\xbf# one 'two\r\na # b\nc#d"));
	EXPECT_STREQ("[a#b]", words_of("\"a#b\""));
}

TEST(argfile_quotes_hold_spaces_and_the_other_quote)
{
	EXPECT_STREQ("[x yz][it\"s][it's][][q]", words_of("\"x y\"z 'it\"s' \"it's\" \"\" q"));
}

TEST(argfile_quote_ends_with_its_line)
{
	EXPECT_STREQ("[a b][c]", words_of("\"a b\r\nc"));
}

TEST(argfile_escapes_only_inside_quotes)
{
	EXPECT_STREQ("[c\\n][\n\t\r\f\\\"#]", words_of("c\\n \"\\n\\t\\r\\f\\\\\\\"\\#\""));
	EXPECT_STREQ("[a]", words_of("\"a\\"));
}

TEST(argfile_refuses_a_word_that_would_lose_a_character)
{
	EXPECT_TEXT_HAS(words_of("a\r\n\"a\\d+\""), "line 2: a backslash");
	EXPECT_TEXT_HAS(words_of("a\r\rit's"), "line 3: an apostrophe");
	EXPECT_TEXT_HAS(words_of("-Da=\u201cb c\u201d"), "line 1: a curly quote");
}

TEST(argfile_continues_a_quoted_line)
{
	EXPECT_STREQ("[a:b:c]", words_of("\"a:\\\n   b:\\\r\n\tc\""));
	EXPECT_STREQ("[a b]", words_of("\"a\\\n  \\ b\""));
}

TEST(argfile_in_utf16_is_refused)
{
	struct strings words = {};

	EXPECT_EQ(-EINVAL, argfile_parse("\xff\xfe-\0c\0p\0", 8, &words));
	EXPECT_TEXT_HAS(libkjvm_error(), "save it as UTF-8");
}

FIXTURE(line) {
	struct command_line parsed;
	char argfile[32];
};

FIXTURE_SETUP(line)
{
	int file = memfd_create("arguments", 0);

	dprintf(file, "-Dfrom=file @nested");
	snprintf(self->argfile, sizeof(self->argfile), "@/dev/fd/%d", file);
}

FIXTURE_TEARDOWN(line)
{
	command_line_free(&self->parsed);
}

#define PARSE(...) \
	(command_line_free(&self->parsed), \
	 command_line_parse(&self->parsed, (char *[]){ __VA_ARGS__, NULL }))

TEST_F(line, options_end_at_the_program)
{
	ASSERT_EQ(0, PARSE("-Xmx1G", "--memory-limit", "2g", "-ea", "Main", "-cp", "@x"));
	EXPECT_STREQ("[-Xmx1G][--memory-limit=2g][-ea]", drain(&self->parsed.vm_options));
	EXPECT_STREQ("Main", self->parsed.program);
	EXPECT_EQ(NULL, self->parsed.class_path);
	EXPECT_STREQ("@x", self->parsed.arguments[1]);
}

TEST_F(line, the_last_class_path_counts_in_any_spelling)
{
	ASSERT_EQ(0, PARSE("-cp", "a", "-classpath", "b", "Main"));
	EXPECT_STREQ("b", self->parsed.class_path);
	ASSERT_EQ(0, PARSE("--class-path", "a", "--class-path=", "Main"));
	EXPECT_STREQ("", self->parsed.class_path);
	ASSERT_EQ(0, PARSE("-cp", "a", "-Djava.class.path=b", "Main"));
	EXPECT_STREQ("b", self->parsed.class_path);
}

TEST_F(line, options_may_follow_jar)
{
	ASSERT_EQ(0, PARSE("-jar", "-Xss1m", "app.jar", "x"));
	EXPECT_TRUE(self->parsed.is_jar);
	EXPECT_STREQ("app.jar", self->parsed.program);
}

TEST_F(line, argfiles_do_not_nest_and_can_be_escaped)
{
	ASSERT_EQ(0, PARSE("-cp", "@@lib", self->argfile, self->argfile));
	EXPECT_STREQ("@lib", self->parsed.class_path);
	EXPECT_STREQ("[-Dfrom=file]", drain(&self->parsed.vm_options));
	EXPECT_STREQ("@nested", self->parsed.program);
	EXPECT_STREQ(self->argfile, self->parsed.arguments[0]);
	ASSERT_EQ(0, PARSE("--disable-@files", "-cp", "@lib", "Main"));
	EXPECT_STREQ("@lib", self->parsed.class_path);
}

TEST_F(line, a_missing_value_or_file_is_named)
{
	EXPECT_EQ(-EINVAL, PARSE("-cp"));
	EXPECT_STREQ("-cp needs a value", libkjvm_error());
	EXPECT_EQ(-ENOENT, PARSE("@absent"));
	EXPECT_TEXT_HAS(libkjvm_error(), "@absent");
}

TEST_F(line, only_whole_names_are_refused)
{
	EXPECT_EQ(-EPERM, PARSE("-Xbootclasspath/a:x", "Main"));
	EXPECT_EQ(-EPERM, PARSE("--add-opens=java.base/java.lang=ALL-UNNAMED", "Main"));
	EXPECT_EQ(0, PARSE("-mx64m", "-Xverify:all", "Main"));
}

/* Returns "first class/public class". */
static const char *outline_of(const char *source)
{
	static char text[256];
	struct outline outline;

	outline_scan(&outline, source);
	snprintf(text, sizeof(text), "%s/%s", buffer_text(&outline.first_class),
		 buffer_text(&outline.public_class));
	outline_free(&outline);
	return text;
}

TEST(outline_finds_the_first_class_and_the_public_one)
{
	EXPECT_STREQ("a.b.A/", outline_of("package a . b; class A { public class X {} }"));
	EXPECT_STREQ("A/B", outline_of("class A {} public final record B(int x) {}"));
	EXPECT_STREQ("Grüße/", outline_of("enum Grüße {}"));
	EXPECT_STREQ("Tag/Tag", outline_of("public @interface Tag {}"));
	EXPECT_STREQ("/", outline_of("package a; /* class A"));
}

TEST(outline_is_not_misled_by_comments_literals_or_annotations)
{
	EXPECT_STREQ("A/", outline_of("// class X\n/* class Y */ class A {}"));
	EXPECT_STREQ("A/", outline_of("import a.record.Z; @Tag(X.class) class A {}"));
	EXPECT_STREQ("A/B", outline_of("class A { char c = '}', q = '\\''; } public class B {}"));
	EXPECT_STREQ("A/B", outline_of("class A { String s = \"\\\"}\"; } public class B {}"));
	EXPECT_STREQ("A/B", outline_of("class A { f(\"\"\"\n\"}\"\"\"); } public class B {}"));
}

TEST_HARNESS_MAIN
