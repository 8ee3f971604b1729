/* SPDX-License-Identifier: GPL-2.0 */
/* Cases that are spread over several files, and checks that work on any thread. */
#ifndef SELFTESTS_GC_CASE_H
#define SELFTESTS_GC_CASE_H

struct test_case {
	const char *name;
	void (*run)(void);
	struct test_case *next;
};

void add_case(struct test_case *test);
void run_case(const struct test_case *test);
_Noreturn void check_failed(const char *file, int line, const char *what, long long left,
			    long long right);

#define CASE(title)								\
	static void title(void);						\
	static struct test_case title##_case = { #title, title };		\
	static void __attribute__((constructor)) title##_add(void)		\
	{									\
		add_case(&title##_case);					\
	}									\
	static void title(void)

#define CHECK_THAT(left, relation, right) do {					\
	long long left__ = (long long)(left), right__ = (long long)(right);	\
										\
	if (!(left__ relation right__))						\
		check_failed(__FILE__, __LINE__, #left " " #relation " " #right,	\
			     left__, right__);					\
} while (0)

#define CHECK(condition)	CHECK_THAT(!!(condition), ==, 1)
#define CHECK_EQ(left, right)	CHECK_THAT(left, ==, right)
#define CHECK_NE(left, right)	CHECK_THAT(left, !=, right)
#define CHECK_LT(left, right)	CHECK_THAT(left, <, right)
#define CHECK_GT(left, right)	CHECK_THAT(left, >, right)

#endif
