// SPDX-License-Identifier: GPL-2.0
/*
 * Copying a request's data from and to userspace. Data is checked only after it has been copied, so
 * the caller cannot change it after the check.
 */

#include <linux/err.h>
#include <linux/kernel.h>
#include <linux/sched/signal.h>
#include <linux/sizes.h>
#include <linux/uaccess.h>

#include "device/call/call.h"

int kjvm_check_reserved(struct kjvm_call *call, u32 reserved)
{
	return reserved ? kjvm_refuse(call, -EINVAL, "a reserved field is not zero") : 0;
}

static bool copy_piece(const struct kjvm_call *call, void *to, u64 address, size_t size)
{
	if (!call->packed.bytes)
		return !copy_from_user(to, u64_to_user_ptr(address), size);
	if (address > call->packed.length || size > call->packed.length - address)
		return false;
	memcpy(to, call->packed.bytes + address, size);
	return true;
}

int kjvm_copy_in(struct kjvm_call *call, const char *what, void *to, u64 address, size_t size)
{
	for (size_t done = 0; done < size; done += SZ_256K) {
		if (!copy_piece(call, to + done, address + done,
				min_t(size_t, size - done, SZ_256K)))
			return kjvm_refuse(call, -EFAULT, "bad address for %s", what);
		if (fatal_signal_pending(current))
			return -EINTR;
		cond_resched();
	}
	return 0;
}

void *kjvm_take_bytes(struct kjvm_call *call, const char *what, const struct kjvm_buffer *from,
		      size_t most, struct kjvm_account *account)
{
	void *bytes;
	int err;

	if (from->size > most)
		return ERR_PTR(kjvm_refuse(call, -E2BIG, "%llu bytes for %s; the most is %zu",
					   from->size, what, most));
	bytes = kjvm_alloc(account, KJVM_USE_INTERNAL, from->size + 1);
	if (!bytes)
		return ERR_PTR(kjvm_refuse(call, -ENOMEM, "out of memory for %s (%llu bytes): %s",
					   what, from->size, kjvm_why_no_memory(account)));
	err = kjvm_copy_in(call, what, bytes, from->address, from->size);
	if (err) {
		kjvm_free(bytes);
		return ERR_PTR(err);
	}
	return bytes;
}

int kjvm_take_string(struct kjvm_call *call, const char *what, const struct kjvm_buffer *from,
		     struct kjvm_account *account, struct kjvm_name *string)
{
	char *bytes = kjvm_take_bytes(call, what, from, U16_MAX, account);

	if (IS_ERR(bytes))
		return PTR_ERR(bytes);
	if (strlen(bytes) != from->size) {
		kjvm_free(bytes);
		return kjvm_refuse(call, -EINVAL, "there is a NUL in %s", what);
	}
	*string = (struct kjvm_name){ bytes, from->size };
	return 0;
}

int kjvm_take_strings(struct kjvm_call *call, const char *what, const struct kjvm_buffer *from,
		      struct kjvm_account *account, struct kjvm_strings *strings)
{
	char *bytes = kjvm_take_bytes(call, what, from, KJVM_STRINGS_MAX, account);
	const char *string;

	if (IS_ERR(bytes))
		return PTR_ERR(bytes);
	if (from->size && bytes[from->size - 1]) {
		kjvm_free(bytes);
		return kjvm_refuse(call, -EINVAL, "no NUL follows the last of %s", what);
	}
	*strings = (struct kjvm_strings){ .bytes = bytes, .size = from->size };
	kjvm_strings_for_each(string, strings)
		strings->count++;
	return 0;
}

int kjvm_array_length(struct kjvm_call *call, const char *what, const struct kjvm_buffer *array,
		      size_t size)
{
	if (array->size > INT_MAX)
		return kjvm_refuse(call, -E2BIG, "%llu bytes for %s; the most is %d", array->size,
				   what, INT_MAX);
	if ((size_t)array->size % size)
		return kjvm_refuse(call, -EINVAL, "the size of %s is not a multiple of %zu", what,
				   size);
	return (size_t)array->size / size;
}

int kjvm_give(struct kjvm_call *call, const char *what, struct kjvm_answer *to,
	      const void *bytes, size_t size)
{
	size_t fitting = min_t(size_t, size, to->capacity);

	to->size = size;
	if (fitting && copy_to_user(u64_to_user_ptr(to->address), bytes, fitting))
		return kjvm_refuse(call, -EFAULT, "bad address for %s", what);
	return 0;
}
