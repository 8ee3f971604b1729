/* SPDX-License-Identifier: GPL-2.0 */
/* java.lang.String from C, and the table of interned strings. */
#ifndef KJVM_RUNTIME_OBJECTS_STRINGS_H
#define KJVM_RUNTIME_OBJECTS_STRINGS_H

#include "runtime/objects/access.h"

/* A string's characters, valid until the next GC point. */
struct kjvm_chars {
	const void *data;
	u32 length;
	bool wide;		/* UTF-16, not Latin-1 */
};

/*
 * A string that was never constructed reads as empty, because the bytes at a null reference are
 * zeros. So does one whose characters would not fit in the cage.
 */
static inline struct kjvm_chars kjvm_chars_of(const struct kjvm_thread *thread, jref string)
{
	const struct kjvm_objects *objects = kjvm_objects(thread);
	u64 at = kjvm_offset_of(kjvm_get_ref(thread, string, String_value)) & objects->mask;
	const struct kjvm_object *value = (void *)objects->base + at;
	bool wide = kjvm_get(thread, u8, string, String_coder);
	u32 size = READ_ONCE(value->length);

	size = kjvm_zero_unless_at_most(size, at + size, objects->mask);
	return (struct kjvm_chars){ value->elements, size >> wide, wide };
}

static inline u16 kjvm_char_at(struct kjvm_chars chars, u32 i)
{
	return chars.wide ? ((const u16 *)chars.data)[i] : ((const u8 *)chars.data)[i];
}

/* These are GC points, and give null when they have thrown. */

/* Makes a string of @length zeros to fill in. Ask for @wide only if a character needs UTF-16. */
jref kjvm_new_blank_string(struct kjvm_thread *thread, u32 length, bool wide);

/* From UTF-8, modified or standard, outside the heap. Bad bytes become U+FFFD. */
jref kjvm_new_string(struct kjvm_thread *thread, struct kjvm_name text);

/* "java/lang/String" as the interned "java.lang.String". */
jref kjvm_new_class_name(struct kjvm_thread *thread, struct kjvm_name name);

jref kjvm_intern(struct kjvm_thread *thread, jref string);
jref kjvm_intern_name(struct kjvm_thread *thread, struct kjvm_name text);

/*
 * Writes modified UTF-8 and a NUL, whole characters only, and returns the
 * length that all of it would have, like snprintf(). No GC point.
 */
size_t kjvm_encode_string(const struct kjvm_thread *thread, jref string, char *buffer, size_t size);

/*
 * Encodes @string into new memory, which the caller frees with kjvm_free(). No GC point. Returns 0,
 * -ENOMEM, or -ENAMETOOLONG if it takes more than the 65535 bytes that a name may have.
 */
int kjvm_copy_string(struct kjvm_thread *thread, jref string, struct kjvm_name *copy);

int kjvm_interned_init(struct kjvm_vm *vm);
void kjvm_interned_destroy(struct kjvm_vm *vm);

/* Context: During a pause. */
void kjvm_interned_sweep(struct kjvm_vm *vm, struct kjvm_liveness *liveness);

#endif
