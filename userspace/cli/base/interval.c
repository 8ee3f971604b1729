// SPDX-License-Identifier: GPL-2.0
/* Reading intervals and counts, and keeping to an interval without drift. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "interval.h"

#define DIGITS "0123456789"

int parse_interval(const struct command *command, const char *word, long unit_ms,
		   long *milliseconds)
{
	char *unit;
	double value = strtod(word, &unit);

	if (*unit)
		unit_ms = !strcmp(unit, "ms") ? 1 : !strcmp(unit, "s") ? 1000 :
			  !strcmp(unit, "m") ? 60000 : 0;
	value *= unit_ms;
	if (word + strspn(word, DIGITS ".") != unit || value < 1 || value > INT_MAX)
		return fail_usage(command, "'%s' is not an interval, such as 1s or 250ms", word);
	*milliseconds = value + 0.5;
	return 0;
}

int parse_count(const struct command *command, const char *word, const char *what, long *count)
{
	*count = strtol(word, NULL, 10);
	if (!*word || word[strspn(word, DIGITS)] || *count > INT_MAX)
		return fail_usage(command, "'%s' is not a number of %s", word, what);
	return 0;
}

int64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

void await_turn(int64_t *last_ms, long interval_ms)
{
	int64_t now = now_ms();
	struct timespec until;

	*last_ms = *last_ms + interval_ms < now ? now : *last_ms + interval_ms;
	until = (struct timespec){ *last_ms / 1000, *last_ms % 1000 * 1000000 };
	while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == EINTR)
		continue;
}
