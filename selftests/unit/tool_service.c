// SPDX-License-Identifier: GPL-2.0
/* The file that describes a resident script, as people save it. */
#include "kselftest_harness.h"

#include "cli/launch/service_file.h"
#include "libkjvm.h"

/* Gives the arguments with bars between them, or the refusal. */
static const char *parse_bytes(const char *text, size_t size)
{
	static char result[1024];
	struct strings words = {};
	struct buffer joined = {};
	int error = service_file_parse("a.conf", text, size, &words);

	for (size_t i = 0; i < words.count; i++)
		buffer_join(&joined, "|", words.item[i]);
	snprintf(result, sizeof(result), "%s", error ? libkjvm_error() : buffer_text(&joined));
	buffer_free(&joined);
	strings_free(&words);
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
	EXPECT_STREQ("a.conf has no line 'program = FILE-OR-CLASS'", parse("# empty\n"));
	EXPECT_NE(NULL, strstr(parse("\xff\xfep\0r\0"), "UTF-16"));
}

TEST_HARNESS_MAIN
