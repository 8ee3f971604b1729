/* SPDX-License-Identifier: GPL-2.0 */
/* Classes of ASCII characters. */
#ifndef HOSTED_LINUX_CTYPE_H
#define HOSTED_LINUX_CTYPE_H

#include <linux/types.h>

static inline bool hosted_between(u8 c, u8 low, u8 high) { return c >= low && c <= high; }
static inline bool hosted_is_letter(u8 c) { return hosted_between(c | 0x20, 'a', 'z'); }
static inline bool hosted_is_space(u8 c) { return c == ' ' || hosted_between(c, '\t', '\r'); }
static inline u8 hosted_to_lower(u8 c) { return hosted_is_letter(c) ? c | 0x20 : c; }
static inline u8 hosted_to_upper(u8 c) { return hosted_is_letter(c) ? c & ~0x20 : c; }

#define isascii(c)	hosted_between(c, 0, 0x7f)
#define isdigit(c)	hosted_between(c, '0', '9')
#define islower(c)	hosted_between(c, 'a', 'z')
#define isupper(c)	hosted_between(c, 'A', 'Z')
#define isprint(c)	hosted_between(c, ' ', '~')
#define isalpha(c)	hosted_is_letter(c)
#define isspace(c)	hosted_is_space(c)
#define isalnum(c)	({ u8 _c = (c); isalpha(_c) || isdigit(_c); })
#define isxdigit(c)	({ u8 _c = (c); isdigit(_c) || hosted_between(_c | 0x20, 'a', 'f'); })
#define tolower(c)	hosted_to_lower(c)
#define toupper(c)	hosted_to_upper(c)

#endif
