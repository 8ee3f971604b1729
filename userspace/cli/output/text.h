/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Printing names that a program chose. Whatever their bytes are, they must not break a line or send
 * commands to the terminal. Both UTF-8 and the JVM's modified UTF-8 are understood.
 */
#ifndef KJVM_TEXT_H
#define KJVM_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* text_next() returns an invalid byte as this number plus the byte's value. */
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
