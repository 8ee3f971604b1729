// SPDX-License-Identifier: GPL-2.0
/* The signals that would leave the terminal spoilt are blocked, and read like keys. */
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "cli/base/interval.h"
#include "terminal.h"

/* The other screen, with no cursor and no wrapping; and back. */
#define ENTER	"\033[?1049h\033[?25l\033[?7l"
#define LEAVE	"\033[0m\033[H\033[J\033[?7h\033[?25h\033[?1049l"

#define MAX_SIZE 1000

bool terminal_is_usable(void)
{
	return isatty(STDIN_FILENO) && isatty(STDOUT_FILENO) &&
	       strcmp(getenv("TERM") ?: "dumb", "dumb");
}

void terminal_size(int *width, int *height)
{
	long columns = strtol(getenv("COLUMNS") ?: "", NULL, 10);
	struct winsize size = {};

	ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
	columns = size.ws_col ?: columns > 0 ? columns : 80;
	*width = columns < MAX_SIZE ? columns : MAX_SIZE;
	*height = size.ws_row < MAX_SIZE ? size.ws_row ?: 24 : MAX_SIZE;
}

static void enter(struct terminal *terminal)
{
	struct termios raw = terminal->before;

	raw.c_lflag &= ~(ICANON | ECHO);
	raw.c_cc[VMIN] = 1;
	raw.c_cc[VTIME] = 0;
	tcsetattr(STDIN_FILENO, TCSANOW, &raw);
	fputs(ENTER, stdout);
}

static void leave(struct terminal *terminal)
{
	fputs(LEAVE, stdout);
	fflush(stdout);
	tcsetattr(STDIN_FILENO, TCSAFLUSH, &terminal->before);
}

static void let_signal_act(int number)
{
	sigset_t one;

	sigemptyset(&one);
	sigaddset(&one, number);
	raise(number);
	sigprocmask(SIG_UNBLOCK, &one, NULL);
	sigprocmask(SIG_BLOCK, &one, NULL);
}

int terminal_open(struct terminal *terminal)
{
	static const int taken[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGCONT, SIGWINCH };
	sigset_t signals;

	*terminal = (struct terminal){};
	sigemptyset(&signals);
	for (size_t i = 0; i < COUNT_OF(taken); i++)
		sigaddset(&signals, taken[i]);
	if (tcgetattr(STDIN_FILENO, &terminal->before))
		return fail_errno("cannot use the terminal");
	terminal->signals = signalfd(-1, &signals, SFD_CLOEXEC);
	if (terminal->signals < 0)
		return fail_errno("cannot watch for signals");
	sigprocmask(SIG_BLOCK, &signals, NULL);
	/* A whole screen in one write does not flicker. */
	setvbuf(stdout, NULL, _IOFBF, 1 << 16);
	enter(terminal);
	return 0;
}

void terminal_close(struct terminal *terminal)
{
	leave(terminal);
	close(terminal->signals);
	if (terminal->ending_signal)
		let_signal_act(terminal->ending_signal);
}

static enum event read_signal(struct terminal *terminal)
{
	struct signalfd_siginfo signal;

	if (read(terminal->signals, &signal, sizeof(signal)) != sizeof(signal))
		return EVENT_QUIT;
	switch (signal.ssi_signo) {
	case SIGTSTP:
		leave(terminal);
		let_signal_act(SIGTSTP);
		enter(terminal);
		return EVENT_REDRAW;
	case SIGCONT:
		enter(terminal);
		return EVENT_REDRAW;
	case SIGWINCH:
		return EVENT_REDRAW;
	default:
		terminal->ending_signal = signal.ssi_signo;
		return EVENT_QUIT;
	}
}

/* An arrow is an escape, a '[' or an 'O', perhaps numbers, and a letter. Returns -1 for none. */
static int read_key(struct terminal *terminal)
{
	char key;

	if (read(STDIN_FILENO, &key, 1) != 1)
		return EVENT_QUIT;
	if (key == '\033' || (terminal->reading == AFTER_ESCAPE && (key == '[' || key == 'O'))) {
		terminal->reading = key == '\033' ? AFTER_ESCAPE : IN_SEQUENCE;
		return -1;
	}
	if (terminal->reading == IN_SEQUENCE) {
		if (key >= '@')
			terminal->reading = AT_KEY;
		return key == 'A' ? EVENT_UP : key == 'B' ? EVENT_DOWN : -1;
	}
	terminal->reading = AT_KEY;
	return key == 'q' || key == 'Q' ? EVENT_QUIT : key == 'k' ? EVENT_UP :
	       key == 'j' ? EVENT_DOWN : key == ' ' ? EVENT_TIME : EVENT_REDRAW;
}

enum event terminal_wait(struct terminal *terminal, int64_t deadline_ms)
{
	struct pollfd sources[] = { { terminal->signals, POLLIN }, { STDIN_FILENO, POLLIN } };
	int event = -1;

	while (event < 0) {
		int64_t left = deadline_ms - now_ms();
		int ready = poll(sources, COUNT_OF(sources), left > 0 ? left : 0);

		if (ready > 0 && sources[0].revents)
			event = read_signal(terminal);
		else if (ready > 0)
			event = read_key(terminal);
		else if (!ready)
			event = EVENT_TIME;
		else if (errno != EINTR)
			event = EVENT_QUIT;
	}
	return event;
}
