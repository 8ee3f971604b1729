// SPDX-License-Identifier: GPL-2.0
/* Reading a value in a probe: following its offsets, and converting what is found there. */
#include <linux/cred.h>
#include <linux/math64.h>
#include <linux/stacktrace.h>
#include <linux/swab.h>

#include "hooks/trace/paths.h"
#include "hooks/trace/process.h"
#include "hooks/trace/value.h"

/* @room is the number of bytes that may be read at @address. */
struct place {
	unsigned long address;
	u32 room;
	bool is_in_data;
	enum kjvm_memory memory;
};

bool kjvm_value_is_valid(const struct kjvm_value *value)
{
	if (value->form == KJVM_FORM_NUMBER &&
	    (value->size > sizeof(u64) || !value->size || !value->bits || value->bits > 64 ||
	     value->shift > 64 - value->bits))
		return false;
	if (value->form == KJVM_FORM_COMM && value->size < TASK_COMM_LEN)
		return false;
	return value->form < KJVM_NR_FORMS && value->root < KJVM_NR_VALUE_ROOTS &&
	       value->memory <= KJVM_MEMORY_OF_SYSCALL && value->size <= KJVM_MAX_VALUE_SIZE &&
	       value->length_size <= sizeof(u64) && value->nr_offsets <= KJVM_MAX_OFFSETS &&
	       value->divisor <= S64_MAX;
}

static bool find_in_data(const struct kjvm_hit *hit, u64 offset, struct place *place)
{
	if (offset > hit->size)
		return false;
	*place = (struct place){ (unsigned long)hit->data + offset, hit->size - offset, true };
	return true;
}

/* Returns how many bytes could be copied. */
static u32 copy_from(const struct place *place, void *to, u32 size)
{
	size = min(size, place->room);
	if (!place->is_in_data)
		return kjvm_peek_bytes(to, place->address, size, place->memory);
	memcpy(to, (void *)place->address, size);
	return size;
}

/* The field has the array's offset in its lower half, and its length in the upper half. */
static bool find_located(const struct kjvm_value *value, const struct kjvm_hit *hit,
			 struct place *place)
{
	u64 base = value->root == KJVM_FROM_RELATIVE ? value->offsets[0] + sizeof(u32) : 0;
	u32 field;

	if (copy_from(place, &field, sizeof(field)) != sizeof(field) ||
	    !find_in_data(hit, base + lower_16_bits(field), place))
		return false;
	place->room = min_t(u32, place->room, upper_16_bits(field));
	return true;
}

static bool find_place(const struct kjvm_value *value, const struct kjvm_hit *hit,
		       struct place *place)
{
	if (value->root == KJVM_FROM_TASK)
		*place = (struct place){ (unsigned long)current + value->offsets[0], U32_MAX, false,
					 KJVM_MEMORY_OF_KERNEL };
	else if (!find_in_data(hit, value->offsets[0], place) ||
		 (value->root != KJVM_FROM_DATA && !find_located(value, hit, place)))
		return false;
	for (u32 i = 1; i < value->nr_offsets; i++) {
		unsigned long pointer;

		if (copy_from(place, &pointer, sizeof(pointer)) != sizeof(pointer) || !pointer)
			return false;
		*place = (struct place){ pointer + value->offsets[i], U32_MAX, false,
					 value->memory };
	}
	/* After an exec, the arguments point into a program that is gone. */
	return !hit->path || place->is_in_data || value->root == KJVM_FROM_TASK ||
	       value->form == KJVM_FORM_TEXT;
}

static bool read_number(const struct kjvm_value *value, const struct place *place, u64 *number)
{
	u32 unused = 64 - value->bits;
	u64 bits = 0;

	if (copy_from(place, &bits, value->size) != value->size)
		return false;
	if (value->is_big_endian)
		bits = swab64(bits) >> (64 - BITS_PER_BYTE * value->size);
	bits = bits >> value->shift << unused;
	bits = value->is_signed ? (s64)bits >> unused : bits >> unused;
	if (value->divisor)
		bits = value->is_signed ? div64_s64(bits, value->divisor) :
					  div64_u64(bits, value->divisor);
	*number = bits;
	return true;
}

static int read_bytes(const struct kjvm_value *value, const struct kjvm_hit *hit,
		      const struct place *place, void *to)
{
	s64 size = value->size;
	u32 copied;

	if (value->length_size) {
		struct place field;
		u64 length = 0;

		if (!find_in_data(hit, value->length_offset, &field))
			return -1;
		copy_from(&field, &length, value->length_size);
		size = clamp_t(s64, sign_extend64(length, BITS_PER_BYTE * value->length_size - 1),
			       0, size);
	}
	copied = copy_from(place, to, size);
	return copied || !size || place->is_in_data ? copied : -1;
}

int kjvm_read_string(const struct kjvm_hit *hit, char *to, unsigned long from, u32 room,
		     enum kjvm_memory memory)
{
	if (!hit->path)
		return kjvm_peek_string(to, from, room, memory);
	if (from != hit->path->address || hit->path->size < 0)
		return -1;
	room = min_t(u32, room, hit->path->size);
	memcpy(to, hit->path->bytes, room);
	return room;
}

static int read_text(const struct kjvm_value *value, const struct kjvm_hit *hit,
		     const struct place *place, char *to)
{
	if (place->is_in_data)
		return strnlen(to, copy_from(place, to, value->size));
	if (value->root == KJVM_FROM_TASK)
		return kjvm_peek_string(to, place->address, value->size, place->memory);
	return kjvm_read_string(hit, to, place->address, value->size, place->memory);
}

static int read_at_place(const struct kjvm_value *value, const struct kjvm_hit *hit, void *to)
{
	struct place place;
	struct path path;
	int fd;

	if (!find_place(value, hit, &place))
		return -1;
	switch (value->form) {
	case KJVM_FORM_NUMBER:
		return read_number(value, &place, to) ? sizeof(u64) : -1;
	case KJVM_FORM_ADDRESS:
		*(u64 *)to = place.address;
		return sizeof(u64);
	case KJVM_FORM_BYTES:
		return read_bytes(value, hit, &place, to);
	case KJVM_FORM_TEXT:
		return read_text(value, hit, &place, to);
	case KJVM_FORM_PATH:
		if (copy_from(&place, &path, sizeof(path)) != sizeof(path))
			return -1;
		break;
	default:
		if (copy_from(&place, &fd, sizeof(fd)) != sizeof(fd) || !kjvm_peek_fd(fd, &path))
			return -1;
	}
	return kjvm_peek_path(to, value->size, path, &value->mounts);
}

static u64 read_fact(enum kjvm_form form, const struct kjvm_hit *hit, struct pid_namespace *pids)
{
	switch (form) {
	case KJVM_FORM_PID:
		return kjvm_pid_of(current, pids);
	case KJVM_FORM_TID:
		return kjvm_current_tid(pids);
	case KJVM_FORM_PPID:
		return kjvm_current_ppid(pids);
	case KJVM_FORM_UID:
		return __kuid_val(current_uid());
	case KJVM_FORM_GID:
		return __kgid_val(current_gid());
	case KJVM_FORM_CPU:
		return smp_processor_id();
	case KJVM_FORM_CGROUP_ID:
		return kjvm_current_cgroup_id();
	case KJVM_FORM_PID_NAMESPACE:
		pids = task_active_pid_ns(current);
		return pids ? pids->ns.inum : 0;
	default:
		return hit->place;
	}
}

int kjvm_read_value(const struct kjvm_value *value, const struct kjvm_hit *hit,
		    struct pid_namespace *pids, void *to)
{
	if (value->form == KJVM_FORM_COMM) {
		memcpy(to, current->comm, TASK_COMM_LEN);
		return strnlen(to, TASK_COMM_LEN);
	}
	if (value->form < KJVM_FORM_PID)
		return read_at_place(value, hit, to);
	if (value->form < KJVM_FORM_COMM) {
		*(u64 *)to = read_fact(value->form, hit, pids);
		return sizeof(u64);
	}
	if (value->form == KJVM_FORM_CGROUP)
		return kjvm_peek_cgroup_path(to, value->size);
	if (value->form == KJVM_FORM_ARGV)
		return kjvm_peek_argv(to, value->size, hit);
	if (value->form == KJVM_FORM_USER_STACK)
		return kjvm_peek_user_stack(to, value->size / sizeof(u64), hit, pids) * sizeof(u64);
	return stack_trace_save(to, value->size / sizeof(long), 0) * sizeof(long);
}
