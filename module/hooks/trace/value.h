/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A value is something that a probe reads when it fires, such as a member of a structure.
 * kjvm.trace.Expression compiles the script's text into this form. No value can fault or sleep,
 * whatever its offsets are.
 */
#ifndef KJVM_HOOKS_TRACE_VALUE_H
#define KJVM_HOOKS_TRACE_VALUE_H

#include "hooks/trace/hit.h"

#define KJVM_MAX_OFFSETS	12
#define KJVM_MAX_VALUE_SIZE	4096

struct pid_namespace;

/* As in kjvm.trace.Value. */
enum kjvm_form {
	/* These are read from where the offsets lead. */
	KJVM_FORM_NUMBER,
	KJVM_FORM_ADDRESS,	/* of that place, as a number */
	KJVM_FORM_BYTES,
	KJVM_FORM_TEXT,
	KJVM_FORM_PATH,		/* the place is a struct path */
	KJVM_FORM_PATH_OF_FD,	/* the place has a descriptor's number */
	/* These numbers need no place. */
	KJVM_FORM_PID,
	KJVM_FORM_TID,
	KJVM_FORM_PPID,
	KJVM_FORM_UID,
	KJVM_FORM_GID,
	KJVM_FORM_CPU,
	KJVM_FORM_PLACE,
	KJVM_FORM_CGROUP_ID,
	KJVM_FORM_PID_NAMESPACE,
	/* Nor do these. */
	KJVM_FORM_COMM,
	KJVM_FORM_CGROUP,
	KJVM_FORM_ARGV,
	KJVM_FORM_KERNEL_STACK,
	KJVM_FORM_USER_STACK,
	KJVM_NR_FORMS
};

/* Where the first offset counts from; as in kjvm.trace.Value. */
enum kjvm_value_root {
	KJVM_FROM_DATA,
	KJVM_FROM_TASK,
	/* The first offset is that of a tracepoint's field that locates an array in the record. */
	KJVM_FROM_LOCATED,
	KJVM_FROM_RELATIVE,
	KJVM_NR_VALUE_ROOTS
};

/* Where struct mount has its members. The kernel's headers do not say. */
struct kjvm_mount_layout {
	u64 vfsmount, parent, mountpoint;
};

/**
 * struct kjvm_value - how to read one value; Java passes it as longs
 * @id: by which Java finds it in an event
 * @form: an enum kjvm_form
 * @root: an enum kjvm_value_root
 * @memory: an enum kjvm_memory, for all that pointers lead to
 * @size: the bytes that a number has, or the most bytes that any other value may have
 * @shift: a number starts at this bit
 * @bits: and has this many
 * @is_signed: it is extended with its sign
 * @is_big_endian: its bytes are swapped first
 * @divisor: it is divided by this at the end, unless this is 0
 * @length_offset: where the hit's data has the number of bytes to read
 * @length_size: the size of that number, or 0 to read @size bytes
 * @mounts: for a path
 * @nr_offsets: at least 1 for a value that has a place
 * @offsets: The first is added to the root. Each later one is added to the pointer that is found
 *	at the place so far.
 */
struct kjvm_value {
	u64 id, form, root, memory;
	u64 size, shift, bits, is_signed, is_big_endian, divisor;
	u64 length_offset, length_size;
	struct kjvm_mount_layout mounts;
	u64 nr_offsets;
	s64 offsets[KJVM_MAX_OFFSETS];
};

bool kjvm_value_is_valid(const struct kjvm_value *value);

static inline bool kjvm_value_is_number(const struct kjvm_value *value)
{
	return value->form <= KJVM_FORM_ADDRESS ||
	       (value->form >= KJVM_FORM_PID && value->form < KJVM_FORM_COMM);
}

/*
 * Reads @value into @to, which is aligned, and has room for 8 bytes and for @value->size. Process
 * IDs are those of @pids. Returns the size, which is 8 for a number, or -1 if the value cannot be
 * read. Context: Any, with preemption off.
 */
int kjvm_read_value(const struct kjvm_value *value, const struct kjvm_hit *hit,
		    struct pid_namespace *pids, void *to);

/* Reads a string that an argument of the hit points to, like kjvm_peek_string(). */
int kjvm_read_string(const struct kjvm_hit *hit, char *to, unsigned long from, u32 room,
		     enum kjvm_memory memory);

#endif
