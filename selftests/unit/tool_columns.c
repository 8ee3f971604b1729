// SPDX-License-Identifier: GPL-2.0
/* jstat's tables: the JDK's layout, and the arithmetic. */
#include "cli/monitor/columns.h"
#include "common/file.h"
#include "tool.h"
#include "uapi/kjvm.h"

/* Returns a row, or without @stats the header. */
static const char *line_of(const char *option, bool with_timestamp, const uint64_t *stats)
{
	static char text[512];
	FILE *stream = fmemopen(text, sizeof(text), "w");

	if (stats)
		view_print_row(stream, view_find(option), with_timestamp, stats);
	else
		view_print_header(stream, view_find(option), with_timestamp);
	fclose(stream);
	return text;
}

TEST(headers_are_those_of_the_jdks_jstat)
{
	struct strings options = {};

	ASSERT_EQ(0, folder_list("headers", &options));
	EXPECT_EQ(10, options.count);
	for (size_t i = 0; i < options.count; i++) {
		struct buffer header = {};
		char path[PATH_MAX];

		ASSERT_EQ(0, path_join(path, "headers", options.item[i]));
		ASSERT_EQ(0, file_read(path, &header));
		ASSERT_NE(NULL, view_find(options.item[i]));
		EXPECT_STREQ(header.data, line_of(options.item[i], true, NULL));
		buffer_free(&header);
	}
	strings_free(&options);
}

TEST(rows_scale_and_sum_the_counters)
{
	const uint64_t stats[KJVM_NR_STATS] = {
		[KJVM_STAT_UPTIME] = 2500000000,
		[KJVM_STAT_S0_CAPACITY] = 1024,
		[KJVM_STAT_EDEN_USED] = 1536,
		[KJVM_STAT_EDEN_CAPACITY] = 4608,
		[KJVM_STAT_YOUNG_GC_COUNT] = 7,
		[KJVM_STAT_YOUNG_GC_TIME] = 12000000,
		[KJVM_STAT_FULL_GC_COUNT] = 1,
		[KJVM_STAT_FULL_GC_TIME] = 1000000000,
		[KJVM_STAT_LAST_GC_CAUSE] = KJVM_CAUSE_SYSTEM_GC,
		[KJVM_STAT_GC_CAUSE] = 1000,
	};

	EXPECT_TEXT_HAS(line_of("-gcutil", false, stats),
			"  0.00      -  33.33      -      -      -      7     0.012     1 ");
	EXPECT_TEXT_HAS(line_of("-gccause", false, stats),
			" 1.000     0     0.000     1.012 System.gc()          unknown GCCause ");
	EXPECT_TEXT_HAS(line_of("-gcnew", true, stats), "            2.5         1.0         0.0 ");
	EXPECT_TEXT_HAS(line_of("-gcnew", true, stats), " 4.5          1.5      7     0.012\n");
}

TEST_HARNESS_MAIN
