/* SPDX-License-Identifier: GPL-2.0 */
/* Strings and bytes: the C library's functions, and the kernel's additions. */
#ifndef HOSTED_LINUX_STRING_H
#define HOSTED_LINUX_STRING_H

#include <linux/errno.h>
#include <linux/types.h>

void *memcpy(void *to, const void *from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
int memcmp(const void *a, const void *b, size_t size);
void *memchr(const void *bytes, int byte, size_t size);
size_t strlen(const char *string);
size_t strnlen(const char *string, size_t most);
int strcmp(const char *a, const char *b);
int strncmp(const char *a, const char *b, size_t most);
int strcasecmp(const char *a, const char *b);
int strncasecmp(const char *a, const char *b, size_t most);
char *strchr(const char *string, int c);
char *strchrnul(const char *string, int c);
char *strrchr(const char *string, int c);
char *strstr(const char *string, const char *part);
char *strsep(char **string, const char *separators);
size_t strspn(const char *string, const char *set);
size_t strcspn(const char *string, const char *set);

ssize_t strscpy(char *to, const char *from, size_t size);
void *memchr_inv(const void *bytes, int byte, size_t size);
char *strnchr(const char *string, size_t most, int c);
char *strreplace(char *string, char old, char new);
void *memset16(u16 *to, u16 value, size_t count);
void *memset32(u32 *to, u32 value, size_t count);
void *memset64(u64 *to, u64 value, size_t count);

static inline size_t str_has_prefix(const char *string, const char *prefix)
{
	size_t length = strlen(prefix);

	return strncmp(string, prefix, length) ? 0 : length;
}

static inline bool strstarts(const char *string, const char *prefix)
{
	return !strncmp(string, prefix, strlen(prefix));
}

#endif
