/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Printing names that a program chose. They must not break a line or steer the terminal, whatever
 * their bytes are. Both UTF-8 and the JVM's modified form of it are understood.
 */
#ifndef KJVM_TEXT_H
#define KJVM_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* A byte that is no part of a character is given as this plus its value. */
#define TEXT_BAD_BYTE 0x110000

/* Takes a character from *@text, which is below @end. It may be half of a surrogate pair. */
uint32_t text_next(const char **text, const char *end);

/* False for controls, line separators, changes of direction, lone surrogates and bad bytes. */
bool text_is_plain(uint32_t character);
void text_put(FILE *out, uint32_t character);

/* What is not plain becomes \n, \r, \t, \xNN or \uNNNN. */
void print_text(FILE *out, const char *text);
void print_text_n(FILE *out, const char *text, size_t size);

/* The same in memory for the caller to free, or NULL. */
char *printable(const char *text);

#endif
