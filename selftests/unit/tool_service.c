// SPDX-License-Identifier: GPL-2.0
/* The file that describes a resident script, as people save it. */
#include "kselftest_harness.h"

#include "cli/service/service_file.h"
#include "libkjvm.h"

/* Gives the arguments after the name, or else the problems, with bars between them. */
static const char *parse_bytes(const char *text, size_t size)
{
	static char result[2048];
	struct service_file file = {};
	struct strings items = {};
	struct buffer joined = {};

	service_file_parse(&file, "a", text, size);
	if (file.nr_problems)
		service_file_problems(&file, "a.conf", &items);
	else
		service_file_words(&file, file.count, NR_SERVICE_KEYS, &items);
	for (size_t i = !file.nr_problems; i < items.count; i++)
		buffer_join(&joined, "|", items.item[i]);
	snprintf(result, sizeof(result), "%s", buffer_text(&joined));
	buffer_free(&joined);
	strings_free(&items);
	service_file_free(&file);
	return result;
}

#define parse(literal) parse_bytes(literal, sizeof(literal) - 1)

TEST(the_keys_make_a_command_line_in_any_order)
{
	EXPECT_STREQ("--allow|net|--memory-limit|64m|--cpu-limit|5|-cp|a:b|-Xmx8m|-ea|Main|x|y z|w",
		     parse("arguments = x 'y z'\nprogram = Main\noptions = -Xmx8m\nallow = net\n"
			   "class-path = a:b\noptions = -ea\ncpu-limit = 5\nmemory-limit = 64m\n"
			   "arguments = w\n"));
	EXPECT_STREQ("-jar|my app.jar", parse("program = my app.jar"));
	EXPECT_STREQ("--restart|no|A", parse("program = A\nrestart = no"));
}

TEST(it_reads_the_same_however_it_was_saved)
{
	static const char plain[] = "--allow|net,trace|F.java";

	EXPECT_STREQ(plain, parse("program=F.java\nallow=net,trace"));
	EXPECT_STREQ(plain, parse("\xef\xbb\xbfprogram = F.java\r\nallow = net,trace\r\n"));
	EXPECT_STREQ(plain, parse("program = F.java\rallow = net,trace\r"));
	EXPECT_STREQ(plain, parse("\n\n \t program\t=  F.java\x20\n\t\n\nallow = net , trace\x20\n\n"));
	EXPECT_STREQ(plain, parse("# F\nProgram = \"F.java\" # here\n; x\nALLOW = net trace\n"));
	EXPECT_STREQ(plain, parse("program\xc2\xa0=\302\240F.java\nallow = net, trace\n"));
}

TEST(a_wrong_line_is_named)
{
	EXPECT_STREQ("a.conf:3: expected 'key = value', not 'allow net'",
		     parse("program = F.java\r\n\r\nallow net\r\n"));
	EXPECT_STREQ("a.conf:2: program was already set on line 1", parse("program=A\nprogram=B"));
	EXPECT_STREQ("a.conf:1: allow has no value", parse("allow = # none\nprogram = A"));
	EXPECT_NE(NULL, strstr(parse("\nprogam = A"), "a.conf:2: 'progam' is not a key; there are"));
	EXPECT_NE(NULL, strstr(parse("options = 80"), "a.conf:1: '80' is not an option"));
	EXPECT_STREQ("a.conf: it has no line 'program = FILE-OR-CLASS'", parse("# empty\n"));
	EXPECT_NE(NULL, strstr(parse("\xff\xfep\0r\0"), "UTF-16"));
}

#define arguments(literal) parse("program = A\narguments = " literal)
#define EXPECT_REFUSED(literal, why) EXPECT_NE(NULL, strstr(arguments(literal), "a.conf:2: " why))

TEST(arguments_arrive_as_typed)
{
	EXPECT_STREQ("A|a\\d+|a\\d+|it's|{\"a\":1}",
		     arguments("a\\d+ \"a\\\\d+\" \"it's\" '{\"a\":1}'"));
	EXPECT_STREQ("A|it\u2019s|a\u00a0b|c|d", arguments("it\u2019s 'a\u00a0b' c\u00a0d"));
	EXPECT_STREQ("A|a#b|c", arguments("'a#b' c# it's a \"comment"));
}

TEST(arguments_that_would_lose_a_character_are_refused)
{
	EXPECT_REFUSED("\"a\\d+\"", "a backslash");
	EXPECT_REFUSED("'C:\\Users'", "a backslash");
	EXPECT_REFUSED("it's", "an apostrophe");
	EXPECT_REFUSED("it's what's left", "an apostrophe");
	EXPECT_REFUSED("dogs' and cats'", "an apostrophe");
	EXPECT_REFUSED("5\" disk", "a quote is not closed");
	EXPECT_REFUSED("{\"a\":1}", "a quote would be dropped");
	EXPECT_REFUSED("--color=#fff", "# would cut");
	EXPECT_REFUSED("\u201ca b\u201d", "a curly quote");
	EXPECT_REFUSED("caf\xe9", "the byte 0xe9");
}

TEST(all_wrong_lines_are_named_at_once)
{
	EXPECT_STREQ("a.conf:1: expected 'key = value', not 'x'|a.conf:3: allow has no value",
		     parse("x\nprogram = A\nallow ="));
}

TEST_HARNESS_MAIN
