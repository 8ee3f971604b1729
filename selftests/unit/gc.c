// SPDX-License-Identifier: GPL-2.0
/*
 * The heap and its collectors, under the mock VM of gc/mock.h. The cases are in gc/.
 * Each runs in a process of its own; an argument picks those whose name contains it.
 */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gc/case.h"
#include "kselftest.h"

#define TIMEOUT_SECONDS 300

static struct test_case *cases, **last_case = &cases;

void add_case(struct test_case *test)
{
	*last_case = test;
	last_case = &test->next;
}

void check_failed(const char *file, int line, const char *what, long long left, long long right)
{
	ksft_print_msg("%s:%d: expected %s (%lld, %lld)\n", file, line, what, left, right);
	fflush(stdout);
	_exit(KSFT_FAIL);
}

static bool passes(const struct test_case *test)
{
	int status;
	pid_t pid;

	fflush(stdout);
	pid = fork();
	if (!pid) {
		alarm(TIMEOUT_SECONDS);
		run_case(test);
		exit(KSFT_PASS);
	}
	if (pid < 0 || waitpid(pid, &status, 0) != pid)
		return false;
	if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
		ksft_print_msg("still running after %d s\n", TIMEOUT_SECONDS);
	else if (WIFSIGNALED(status))
		ksft_print_msg("%s\n", strsignal(WTERMSIG(status)));
	return !status;
}

int main(int argc, char **argv)
{
	const char *wanted = argc > 1 ? argv[1] : "";
	int count = 0;

	for (struct test_case *test = cases; test; test = test->next)
		count += !!strstr(test->name, wanted);
	ksft_print_header();
	ksft_set_plan(count);
	for (struct test_case *test = cases; test; test = test->next) {
		if (strstr(test->name, wanted))
			ksft_test_result(passes(test), "%s\n", test->name);
	}
	ksft_finished();
}
