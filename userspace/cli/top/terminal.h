/* SPDX-License-Identifier: GPL-2.0 */
/* Taking over the terminal for a live view, and giving it back as it was. */
#ifndef KJVM_TERMINAL_H
#define KJVM_TERMINAL_H

#include <stdbool.h>
#include <stdint.h>
#include <termios.h>

enum event {
	EVENT_TIME,		/* the deadline has come */
	EVENT_REDRAW,
	EVENT_UP,
	EVENT_DOWN,
	EVENT_QUIT,
};

struct terminal {
	struct termios before;
	int signals;		/* a signalfd */
	int ending_signal;
	enum { AT_KEY, AFTER_ESCAPE, IN_SEQUENCE } reading;
};

/* Whether stdin and stdout are a terminal that can move its cursor. */
bool terminal_is_usable(void);

/* Of stdout; if it has none, $COLUMNS or 80, by 24. */
void terminal_size(int *width, int *height);

int terminal_open(struct terminal *terminal);

/* If a signal ended the view, it takes its course here. */
void terminal_close(struct terminal *terminal);

enum event terminal_wait(struct terminal *terminal, int64_t deadline_ms);

#endif
