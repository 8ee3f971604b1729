/* SPDX-License-Identifier: GPL-2.0 */
/* Where kjvm top draws: on the terminal, or on pages that are then printed as plain text. */
#ifndef KJVM_SCREEN_H
#define KJVM_SCREEN_H

#include "draw.h"

/* Whether stdin and stdout are a terminal that can move its cursor. */
bool screen_is_available(void);

/* Takes over the terminal, which is then ncurses's stdscr. */
int screen_open(void);

/* Restores the terminal. If a signal such as SIGINT has come, the process then dies of it. */
void screen_close(void);

/*
 * Waits for a key, and returns it as getch() does. Returns ERR at the deadline, and KEY_EXIT if
 * the terminal has gone or a signal asks the process to end.
 */
int screen_read_key(int64_t deadline_ms);

/* Prepares ncurses for pages, in place of screen_open(). It leaves the terminal alone. */
int pages_open(void);

/* Returns a blank window as wide as stdout, to be freed with delwin(); or NULL. */
WINDOW *page_new(int height);

/* Prints the first @height rows on stdout, without styles or trailing spaces. */
void page_print(WINDOW *page, int height);

#endif
