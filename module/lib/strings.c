// SPDX-License-Identifier: GPL-2.0
/* Making a program's text safe to print. */

#include <linux/ctype.h>

#include "lib/strings.h"

void kjvm_make_printable(char *text)
{
	for (; *text; text++)
		if (!isascii(*text) || !isprint(*text))
			*text = '?';
}
