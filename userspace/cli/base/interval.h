/* SPDX-License-Identifier: GPL-2.0 */
/* Intervals and counts, for the commands that repeat. */
#ifndef KJVM_INTERVAL_H
#define KJVM_INTERVAL_H

#include "command.h"

/* Takes "3s", "0.5s", "250ms", "2m", or a bare number of @unit_ms. */
int parse_interval(const struct command *command, const char *word, long unit_ms,
		   long *milliseconds);

/* @what names the things that are counted, in the plural, for the error message. */
int parse_count(const struct command *command, const char *word, const char *what, long *count);

/* Milliseconds on the monotonic clock. */
int64_t now_ms(void);

/*
 * Sleeps until @interval_ms after *@last_ms, and sets *@last_ms to that time. If that time has
 * passed already, it returns at once and does not try to catch up.
 */
void await_turn(int64_t *last_ms, long interval_ms);

#endif
