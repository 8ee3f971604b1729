/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Names and descriptors are slices of the bytes that they came in, usually a
 * class file. They are compared by content, so the shared library and each VM
 * need no common symbol table, and a name dies with its class.
 */
#ifndef KJVM_LIB_NAME_H
#define KJVM_LIB_NAME_H

#include <linux/string.h>
#include <linux/types.h>

/* Not NUL-terminated. Passed by value. */
struct kjvm_name {
	const char *bytes;
	u32 length;
};

#define KJVM_NAME_INIT(literal) { "" literal, sizeof(literal) - 1 }
#define KJVM_NAME(literal) ((struct kjvm_name)KJVM_NAME_INIT(literal))

/*
 * The two arguments for a "%.*s". The length is capped, because the kernel warns of a precision
 * that does not fit in a short.
 */
#define KJVM_NAME_ARG(name) ((name).length > 0x7fff ? 0x7fff : (int)(name).length), (name).bytes

/* The same, capped at 200 bytes, so that the rest of a message still fits after a long name. */
#define KJVM_NAME_BRIEF(name) ((name).length > 200 ? 200 : (int)(name).length), (name).bytes

static inline struct kjvm_name kjvm_name_of(const char *string)
{
	return (struct kjvm_name){ string, strlen(string) };
}

static inline struct kjvm_name kjvm_name_slice(struct kjvm_name name, u32 from, u32 to)
{
	return (struct kjvm_name){ name.bytes + from, to - from };
}

static inline bool kjvm_name_equal(struct kjvm_name a, struct kjvm_name b)
{
	return a.length == b.length && (!a.length || !memcmp(a.bytes, b.bytes, a.length));
}

static inline bool kjvm_name_has_prefix(struct kjvm_name name, struct kjvm_name prefix)
{
	return name.length >= prefix.length &&
	       kjvm_name_equal(kjvm_name_slice(name, 0, prefix.length), prefix);
}

#define kjvm_name_is(name, literal) kjvm_name_equal(name, KJVM_NAME(literal))
#define kjvm_name_starts(name, literal) kjvm_name_has_prefix(name, KJVM_NAME(literal))

/* Keyed anew at each module load, so that input cannot choose collisions. */
u32 kjvm_name_hash(struct kjvm_name name);
void kjvm_name_hash_init(void);

#endif
