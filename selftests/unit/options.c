// SPDX-License-Identifier: GPL-2.0
/* The parser of a VM's options, and that the manual lists what it takes. */

#include "kselftest_harness.h"

#include <linux/kernel.h>

#include "options/flags.h"

static struct kjvm_options options;
static struct kjvm_error error;

/* @line has spaces between its options. Returns the refusal, or "". */
static const char *parse(const char *line)
{
	static char bytes[512];
	struct kjvm_strings list = { bytes, *line ? strlen(line) + 1 : 0 };

	strscpy(bytes, line, sizeof(bytes));
	strreplace(bytes, ' ', '\0');
	return kjvm_options_parse(&options, &list, &error) ? error.text : "";
}

#define EXPECT_IN(text, part) do {						\
	const char *whole = (text);						\
										\
	EXPECT_NE(NULL, strstr(whole, part))					\
		TH_LOG("%s is missing from: %.80s", part, whole);		\
} while (0)

#define EXPECT_SAYS(line, part) EXPECT_IN(parse(line), part)

TEST(defaults_follow_from_the_heap)
{
	ASSERT_STREQ("", parse(""));
	EXPECT_EQ(SZ_64M, options.max_heap_size);
	EXPECT_EQ(SZ_1M, options.thread_stack_size);
	EXPECT_EQ(SZ_64M, options.max_direct_memory_size);
	EXPECT_EQ(656 * SZ_1M, options.memory_limit);
	EXPECT_FALSE(kjvm_option_given(&options, MaxHeapSize));
}

TEST(sizes_take_suffixes_and_the_last_option_counts)
{
	ASSERT_STREQ("", parse("-Xmx8m -Xmx4G -Xms2097152 -Xmn512K --memory-limit=1t"));
	EXPECT_EQ(SZ_4G, options.max_heap_size);
	EXPECT_EQ(SZ_2M, options.initial_heap_size);
	EXPECT_EQ(SZ_512K, options.new_size);
	EXPECT_EQ(SZ_512K, options.max_new_size);
	EXPECT_EQ(1ULL << 40, options.memory_limit);
	ASSERT_STREQ("", parse("-verbose:gc -XX:-PrintGC -verbose -XX:ThreadStackSize=256"));
	EXPECT_FALSE(options.print_gc);
	EXPECT_TRUE(options.trace_class_loading);
	EXPECT_EQ(SZ_256K, options.thread_stack_size);
	ASSERT_STREQ("", parse("-Xnoclassgc"));
	EXPECT_FALSE(options.class_unloading);
}

TEST(every_flag_takes_its_bounds_and_nothing_beyond)
{
	for (enum kjvm_flag flag = 0; flag < KJVM_NR_FLAGS; flag++) {
		const struct kjvm_flag_row *row = &kjvm_flags[flag];
		u64 unit = row->kind == KJVM_FLAG_KIND_KILOBYTES ? SZ_1K : 1;
		u64 bounds[] = { row->least, row->most, row->least - unit, row->most + unit };
		char line[100];

		if (row->kind == KJVM_FLAG_KIND_TEXT)
			continue;
		for (int i = 0; i < 4 && row->kind != KJVM_FLAG_KIND_BOOL; i++) {
			snprintf(line, sizeof(line), "-XX:%s=%llu", row->name, bounds[i] / unit);
			EXPECT_EQ(i >= 2, !!strstr(parse(line), "must be from")) TH_LOG("%s", line);
			EXPECT_EQ(i < 2, options.given[flag]) TH_LOG("%s", line);
		}
	}
}

TEST(a_text_is_kept_as_it_came)
{
	ASSERT_STREQ("", parse("-XX:HeapDumpPath=a -XX:HeapDumpPath=/b=c"));
	EXPECT_STREQ("/b=c", kjvm_option_text(&options, options.heap_dump_path));
	EXPECT_STREQ("", kjvm_option_text(&options, options.native_memory_tracking));
	EXPECT_SAYS("-XX:NativeMemoryTracking=on", "write off or summary");
}

TEST(a_default_heap_gives_way)
{
	ASSERT_STREQ("", parse("-Xms128m"));
	EXPECT_EQ(SZ_128M, options.max_heap_size);
	ASSERT_STREQ("", parse("-Xmn100m"));
	EXPECT_EQ(300 * SZ_1M, options.max_heap_size);
	ASSERT_STREQ("", parse("--memory-limit=32m"));
	EXPECT_EQ(SZ_16M, options.max_heap_size);
}

TEST(a_bad_value_names_its_flag)
{
	EXPECT_SAYS("-Xmx", "MaxHeapSize needs a size");
	EXPECT_SAYS("-Xmx64mb", "MaxHeapSize needs a size");
	EXPECT_SAYS("-Xmx-1", "MaxHeapSize needs a size");
	EXPECT_SAYS("-Xmx1.5g", "MaxHeapSize needs a size");
	EXPECT_SAYS("-Xmx18446744073776660480", "must be from 2m to 4g");
	EXPECT_SAYS("-Xmx17179869185g", "must be from 2m to 4g");
	EXPECT_SAYS("-XX:G1HeapRegionSize=3m", "G1HeapRegionSize=3m is not a power of two");
	EXPECT_SAYS("-XX:NewRatio=x", "a whole number");
	EXPECT_SAYS("-XX:+NewRatio", "write -XX:NewRatio=VALUE");
	EXPECT_SAYS("-XX:PrintGC=true", "write -XX:+PrintGC");
}

TEST(a_conflict_names_both_sides)
{
	EXPECT_SAYS("-Xms128m -Xmx64m", "(-Xms128m) is larger than the maximum (-Xmx64m)");
	EXPECT_SAYS("-Xmn64m -Xmx64m", "(-Xmn64m) must be smaller than the heap (-Xmx64m)");
	EXPECT_SAYS("-XX:NewSize=9m -XX:MaxNewSize=8m", "-XX:MaxNewSize=8m");
	EXPECT_SAYS("-Xms64m --memory-limit=32m", "--memory-limit=32m");
	EXPECT_SAYS("-XX:MinHeapFreeRatio=80", "-XX:MaxHeapFreeRatio=70");
	EXPECT_SAYS("-XX:G1NewSizePercent=61", "-XX:G1MaxNewSizePercent=60");
}

TEST(collectors_pair_as_in_hotspot)
{
	ASSERT_STREQ("", parse(""));
	EXPECT_TRUE(options.use_parallel_gc && options.use_parallel_old_gc);
	ASSERT_STREQ("", parse("-XX:-UseSerialGC"));
	EXPECT_TRUE(options.use_parallel_gc && options.use_parallel_old_gc);
	ASSERT_STREQ("", parse("-XX:+UseSerialGC"));
	EXPECT_FALSE(options.use_parallel_gc || options.use_parallel_old_gc);
	ASSERT_STREQ("", parse("-XX:+UseConcMarkSweepGC"));
	EXPECT_TRUE(options.use_par_new_gc && !options.use_parallel_gc);
	EXPECT_EQ(6, options.max_tenuring_threshold);
	ASSERT_STREQ("", parse("-XX:+UseConcMarkSweepGC -XX:-UseParNewGC"));
	EXPECT_FALSE(options.use_par_new_gc || options.use_serial_gc || options.use_parallel_gc);
	ASSERT_STREQ("", parse("-XX:+UseG1GC"));
	EXPECT_FALSE(options.use_par_new_gc || options.use_serial_gc || options.use_parallel_gc);
	EXPECT_EQ(200, options.max_gc_pause_millis);
	ASSERT_STREQ("", parse("-XX:-UseParallelGC"));
	EXPECT_TRUE(options.use_serial_gc);
	ASSERT_STREQ("", parse("-XX:+UseParNewGC"));
	EXPECT_TRUE(options.use_par_new_gc && !options.use_serial_gc && !options.use_parallel_gc);
	ASSERT_STREQ("", parse("-XX:+UseParallelGC"));
	EXPECT_TRUE(options.use_parallel_old_gc && !options.use_serial_gc);
	ASSERT_STREQ("", parse("-XX:+UseParallelOldGC"));
	EXPECT_TRUE(options.use_parallel_gc);
	ASSERT_STREQ("", parse("-XX:+UseParallelGC -XX:-UseParallelOldGC"));
	EXPECT_TRUE(options.use_parallel_gc && !options.use_parallel_old_gc);
}

TEST(a_pairing_that_does_not_exist_is_refused_with_those_that_do)
{
	EXPECT_SAYS("-XX:+UseSerialGC -XX:+UseParallelGC", "no such pairing");
	EXPECT_SAYS("-XX:+UseSerialGC -XX:+UseParNewGC", "no such pairing");
	EXPECT_SAYS("-XX:+UseParNewGC -XX:+UseParallelOldGC", KJVM_COLLECTOR_CHOICES);
	EXPECT_SAYS("-XX:-UseParallelGC -XX:+UseParallelOldGC", KJVM_COLLECTOR_CHOICES);
	EXPECT_SAYS("-XX:-UseParallelGC -XX:-UseSerialGC", KJVM_COLLECTOR_CHOICES);
	EXPECT_SAYS("-XX:+UseConcMarkSweepGC -XX:+UseParallelGC", KJVM_COLLECTOR_CHOICES);
	EXPECT_SAYS("-XX:+UseConcMarkSweepGC -XX:+UseSerialGC", KJVM_COLLECTOR_CHOICES);
	EXPECT_SAYS("-XX:+UseG1GC -XX:+UseParNewGC", KJVM_COLLECTOR_CHOICES);
	EXPECT_SAYS("-XX:+UseG1GC -XX:+UseConcMarkSweepGC", KJVM_COLLECTOR_CHOICES);
	EXPECT_SAYS("-XX:+UseZGC", "not available; " KJVM_COLLECTOR_CHOICES);
}

TEST(an_unknown_option_gets_the_nearest_spelling)
{
	EXPECT_SAYS("-XX:+PrintGc", "did you mean -XX:+PrintGC?");
	EXPECT_SAYS("-XX:-VerifyBeforGC", "did you mean -XX:-VerifyBeforeGC?");
	EXPECT_SAYS("-XX:SurviverRatio=4", "did you mean -XX:SurvivorRatio=?");
	EXPECT_SAYS("-xmx64m", "did you mean -Xmx?");
	EXPECT_SAYS("--add-module=java.xml", "did you mean --add-modules=?");
	EXPECT_STREQ("unknown option -XX:+Frobnicate", parse("-XX:+Frobnicate"));
	EXPECT_STREQ("unknown option -XX:", parse("-XX:"));
	EXPECT_SAYS("-esa:a", "unknown option");
	EXPECT_SAYS("-ea ", "unknown option");
}

TEST(hotspots_other_options_are_taken_or_explained)
{
	EXPECT_STREQ("", parse("-Xint -server -Xshare:off -XX:TieredStopAtLevel=1"));
	EXPECT_SAYS("--add-opens=java.base/java.lang=ALL-UNNAMED", "nothing may open");
	EXPECT_SAYS("-javaagent:a.jar", "no agents");
}

#define asserts(class, system) kjvm_options_assertions(&options, KJVM_NAME(class), system)

TEST(the_closest_assertion_rule_decides)
{
	ASSERT_STREQ("", parse("-ea"));
	EXPECT_TRUE(asserts("Main", false));
	EXPECT_FALSE(asserts("java/lang/Object", true));
	ASSERT_STREQ("", parse("-ea:a.b.C -da:a.b... -ea:a... -esa -dsa -ea:... -ea:java.util..."));
	EXPECT_TRUE(asserts("a/b/C", false));
	EXPECT_FALSE(asserts("a/b/Cd", false));
	EXPECT_FALSE(asserts("a/b/c/D", false));
	EXPECT_TRUE(asserts("a/bc/D", false));
	EXPECT_TRUE(asserts("Main", false));
	EXPECT_FALSE(asserts("ab/Main", false));
	EXPECT_TRUE(asserts("java/util/List", true));
	EXPECT_FALSE(asserts("java/lang/Object", true));
}

TEST(the_last_mode_of_execution_decides)
{
	ASSERT_STREQ("", parse(""));
	EXPECT_TRUE(options.use_compiler && options.background_compilation && !options.compile_all);
	ASSERT_STREQ("", parse("-Xint -Xcomp"));
	EXPECT_TRUE(options.use_compiler && !options.background_compilation && options.compile_all);
	ASSERT_STREQ("", parse("-Xcomp -Xint"));
	EXPECT_FALSE(options.use_compiler || options.compile_all);
	ASSERT_STREQ("", parse("-Xcomp -Xmixed"));
	EXPECT_TRUE(options.use_compiler && options.background_compilation && !options.compile_all);
	ASSERT_STREQ("", parse("-Xbatch"));
	EXPECT_FALSE(options.background_compilation);
}

#define COMMAND "-XX:CompileCommand="

/* Whether @command holds for String.indexOf(String) under the options in @line. */
static bool holds(enum kjvm_compile_command command, const char *line)
{
	return !*parse(line) &&
	       kjvm_compile_command(&options, command, KJVM_NAME("java/lang/String"),
				    KJVM_NAME("indexOf"), KJVM_NAME("(Ljava/lang/String;)I"));
}

#define excluded(pattern) holds(KJVM_COMPILE_EXCLUDE, COMMAND "exclude," pattern)

TEST(compile_commands_take_hotspots_patterns)
{
	EXPECT_TRUE(excluded("java.lang.String::indexOf"));
	EXPECT_TRUE(excluded("java/lang/String.indexOf"));
	EXPECT_TRUE(excluded("java/lang/String,indexOf"));
	EXPECT_TRUE(excluded("java/lang/String.indexOf(Ljava/lang/String;)I"));
	EXPECT_TRUE(excluded("java.lang.String::indexOf,(L"));
	EXPECT_TRUE(excluded("*.*"));
	EXPECT_TRUE(excluded("java.*::*Of"));
	EXPECT_TRUE(excluded("*lang*::*indexOf*,true"));
	EXPECT_FALSE(excluded("*::*,false"));
	EXPECT_FALSE(excluded("String::indexOf"));
	EXPECT_FALSE(excluded("java.lang.String::index"));
	EXPECT_FALSE(excluded("java.lang.String::*index"));
	EXPECT_FALSE(excluded("java.lang.String::Of*"));
	EXPECT_FALSE(excluded("java.lang.String::indexOf(I)I"));
	EXPECT_FALSE(excluded("java.*.String::indexOf"));
	EXPECT_FALSE(excluded("*"));
	EXPECT_FALSE(excluded(""));
}

TEST(compile_commands_add_up)
{
	EXPECT_FALSE(holds(KJVM_COMPILE_EXCLUDE, COMMAND "print,*::* " COMMAND "quiet"));
	EXPECT_TRUE(holds(KJVM_COMPILE_PRINT, COMMAND "print,*::* " COMMAND "quiet"));
	EXPECT_TRUE(holds(KJVM_COMPILE_EXCLUDE, COMMAND "compileonly,Main::*"));
	EXPECT_FALSE(holds(KJVM_COMPILE_EXCLUDE,
			   COMMAND "compileonly,*::indexOf " COMMAND "compileonly,Main::*"));
	EXPECT_TRUE(holds(KJVM_COMPILE_INLINE, COMMAND "dontinline,*::* " COMMAND "inline,*::i*"));
	EXPECT_FALSE(holds(KJVM_COMPILE_INLINE, COMMAND "inline,*::i* " COMMAND "DontInline,*::*"));
}

static const char *read_manual(void)
{
	static char manual[SZ_64K];
	char path[4096];
	FILE *file;

	snprintf(path, sizeof(path), "%s/Documentation/options.md", getenv("TOP") ?: ".");
	file = fopen(path, "r");
	if (file) {
		manual[fread(manual, 1, sizeof(manual) - 1, file)] = '\0';
		fclose(file);
	}
	return manual;
}

static void format_row(char *line, size_t size, enum kjvm_flag flag)
{
	const struct kjvm_flag_row *row = &kjvm_flags[flag];
	struct kjvm_amount initial = kjvm_amount_of(row->kind, row->initial);

	if (row->kind == KJVM_FLAG_KIND_BOOL)
		snprintf(line, size, "| `-XX:+%s` | %s | | %s |", row->name,
			 row->initial ? "on" : "off", row->help);
	else if (row->kind == KJVM_FLAG_KIND_TEXT)
		snprintf(line, size, "| `-XX:%s=` | none | | %s |", row->name, row->help);
	else
		snprintf(line, size, "| `-XX:%s=` | %s | %s to %s | %s |", row->name,
			 row->initial ? initial.text : "none",
			 kjvm_amount_of(row->kind, row->least).text,
			 kjvm_amount_of(row->kind, row->most).text, row->help);
}

TEST(the_manual_has_every_option_as_it_is)
{
	const char *manual = read_manual();
	char line[256];
	int rows = 0;

	for (enum kjvm_flag flag = 0; flag < KJVM_NR_FLAGS; flag++) {
		format_row(line, sizeof(line), flag);
		EXPECT_IN(manual, line);
	}
	for (const char *at = manual; (at = strstr(at, "\n| `-XX:")); at++)
		rows++;
	EXPECT_EQ(KJVM_NR_FLAGS, rows);
	for (const struct kjvm_flag_alias *alias = kjvm_flag_aliases; alias->spelling; alias++)
		EXPECT_IN(manual, alias->spelling);
	for (const struct kjvm_foreign_option *row = kjvm_foreign_options; row->pattern; row++)
		EXPECT_IN(manual, row->pattern);
}

TEST_HARNESS_MAIN
