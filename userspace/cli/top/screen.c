// SPDX-License-Identifier: GPL-2.0
/* Setting up ncurses for the live view, and for batch mode. */
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

#include "cli/base/interval.h"
#include "cli/base/signals.h"
#include "screen.h"

#define DEFAULT_PAGE_WIDTH	80
#define MAX_PAGE_WIDTH		1000

/* How long ncurses waits after an escape character for the rest of a key's sequence. */
#define ESCAPE_DELAY_MS		100

static atomic_int ending_signal;
static sigset_t original_mask;

bool screen_is_available(void)
{
	return isatty(STDIN_FILENO) && isatty(STDOUT_FILENO) &&
	       strcmp(getenv("TERM") ?: "dumb", "dumb");
}

static void note_ending_signal(int number)
{
	ending_signal = number;
}

/*
 * These signals are blocked except while screen_read_key() sleeps. Otherwise one could arrive
 * just before the sleep, and go unnoticed until the next key or deadline.
 */
static void catch_signals(void)
{
	static const int waking[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGWINCH };
	sigset_t blocked;

	sigemptyset(&blocked);
	for (size_t i = 0; i < COUNT_OF(waking); i++)
		sigaddset(&blocked, waking[i]);
	sigprocmask(SIG_BLOCK, &blocked, &original_mask);
	on_ending_signals(note_ending_signal);
	signal(SIGQUIT, note_ending_signal);
}

int screen_open(void)
{
	catch_signals();
	/* The terminal's real size counts, even if LINES or COLUMNS is set. */
	use_tioctl(true);
	if (!newterm(NULL, stdout, stdin))
		return fail(-ENOENT, "terminfo does not know the terminal '%s'; %s", getenv("TERM"),
			    "set TERM to one that it knows, such as xterm, or use --batch");
	cbreak();
	noecho();
	curs_set(0);
	keypad(stdscr, true);
	nodelay(stdscr, true);
	set_escdelay(ESCAPE_DELAY_MS);
	if (!*(getenv("NO_COLOR") ?: ""))
		draw_enable_colour();
	return 0;
}

void screen_close(void)
{
	/* After a resize, tmux moves rows that are left here into the normal screen. */
	erase();
	refresh();
	flushinp();
	endwin();
	on_ending_signals(SIG_DFL);
	signal(SIGQUIT, SIG_DFL);
	if (ending_signal)
		raise(ending_signal);
	sigprocmask(SIG_SETMASK, &original_mask, NULL);
}

int screen_read_key(int64_t deadline_ms)
{
	struct pollfd input = { STDIN_FILENO, POLLIN };
	int key;

	while ((key = getch()) == ERR) {
		int64_t left = deadline_ms - now_ms();
		struct timespec wait = {};

		if (left > 0)
			wait = (struct timespec){ left / 1000, left % 1000 * 1000000 };
		if (!ppoll(&input, 1, &wait, &original_mask))
			break;
		if (ending_signal || input.revents & ~POLLIN)
			return KEY_EXIT;
	}
	return key;
}

int pages_open(void)
{
	/* ncurses has windows only once it has a terminal, so it gets one that leads nowhere. */
	FILE *nowhere = fopen("/dev/null", "r+e");

	if (!nowhere)
		return fail_errno("cannot open /dev/null");
	if (!newterm("dumb", nowhere, nowhere)) {
		fclose(nowhere);
		return fail(-ENOENT, "the terminfo database is missing; %s",
			    "install it (on Debian: apt install ncurses-base)");
	}
	/* Its handlers would change the exit status, and interrupt a write to a full pipe. */
	on_ending_signals(SIG_DFL);
	signal(SIGWINCH, SIG_DFL);
	return 0;
}

WINDOW *page_new(int height)
{
	long width = strtol(getenv("COLUMNS") ?: "", NULL, 10);
	struct winsize size = {};

	ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
	width = size.ws_col ?: width > 0 ? width : DEFAULT_PAGE_WIDTH;
	return newpad(height, width < MAX_PAGE_WIDTH ? width : MAX_PAGE_WIDTH);
}

void page_print(WINDOW *page, int height)
{
	for (int y = 0; y < height && y < getmaxy(page); y++) {
		wchar_t row[MAX_PAGE_WIDTH + 1] = {};
		size_t length;

		mvwinnwstr(page, y, 0, row, getmaxx(page));
		for (length = wcslen(row); length && row[length - 1] == ' '; length--)
			row[length - 1] = '\0';
		printf("%ls\n", row);
	}
}
