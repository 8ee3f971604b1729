// SPDX-License-Identifier: GPL-2.0
/* The kernel's functions for text and arrays that the C library lacks. */

#include <errno.h>
#include <stdlib.h>

#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/sort.h>

ssize_t strscpy(char *to, const char *from, size_t size)
{
	size_t length = strnlen(from, size);

	if (!size)
		return -E2BIG;
	memcpy(to, from, min(length, size - 1));
	to[min(length, size - 1)] = '\0';
	return length < size ? length : -E2BIG;
}

void *memchr_inv(const void *bytes, int byte, size_t size)
{
	const u8 *at = bytes;

	/* If the first byte is right and each equals the next, all are right. */
	if (!size || (*at == (u8)byte && !memcmp(at, at + 1, size - 1)))
		return NULL;
	while (*at == (u8)byte)
		at++;
	return (void *)at;
}

char *strnchr(const char *string, size_t most, int c)
{
	return memchr(string, c, min(strnlen(string, most) + 1, most));
}

char *strreplace(char *string, char old, char new)
{
	for (char *at = string; *at; at++)
		if (*at == old)
			*at = new;
	return string;
}

void *memset16(u16 *to, u16 value, size_t count)
{
	for (size_t i = 0; i < count; i++)
		to[i] = value;
	return to;
}

void *memset32(u32 *to, u32 value, size_t count)
{
	for (size_t i = 0; i < count; i++)
		to[i] = value;
	return to;
}

/* This uses the same instruction as the kernel, since the speed of allocation depends on it. */
void *memset64(u64 *to, u64 value, size_t count)
{
	u64 *at = to;

	asm volatile("rep stosq" : "+D"(at), "+c"(count) : "a"(value) : "memory");
	return to;
}

int vscnprintf(char *text, size_t size, const char *format, va_list arguments)
{
	size_t length = vsnprintf(text, size, format, arguments);

	return size ? min(length, size - 1) : 0;
}

int scnprintf(char *text, size_t size, const char *format, ...)
{
	va_list arguments;
	int length;

	va_start(arguments, format);
	length = vscnprintf(text, size, format, arguments);
	va_end(arguments);
	return length;
}

int kstrtoull(const char *text, unsigned int base, unsigned long long *result)
{
	unsigned long long value;
	char *end;

	if (!isxdigit(text[*text == '+']))
		return -EINVAL;
	errno = 0;
	value = strtoull(text, &end, base);
	if (errno)
		return -errno;
	if (end == text || end[*end == '\n'])
		return -EINVAL;
	*result = value;
	return 0;
}

int kstrtouint(const char *text, unsigned int base, unsigned int *result)
{
	unsigned long long value;
	int err = kstrtoull(text, base, &value);

	if (err)
		return err;
	if (value > U32_MAX)
		return -ERANGE;
	*result = value;
	return 0;
}

void sort(void *base, size_t count, size_t size, cmp_func_t compare, swap_func_t swap)
{
	WARN(swap, "qsort() takes no function for swapping");
	if (count)
		qsort(base, count, size, compare);
}
