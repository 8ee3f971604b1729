// SPDX-License-Identifier: GPL-2.0
/* java.lang.String and StringUTF16. */
#include "natives/natives.h"

static int intern(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_new(thread, kjvm_intern(thread, args[0].ref));
}

/* C reads a wide string as an array of u16. */
static int is_big_endian(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
}

static const struct kjvm_native string_methods[] = {
	{ "intern", "()Ljava/lang/String;", intern },
};

KJVM_NATIVES(String, "java/lang/String", string_methods);

static const struct kjvm_native utf16_methods[] = {
	{ "isBigEndian", "()Z", is_big_endian, KJVM_NATIVE_LEAF },
};

KJVM_NATIVES(StringUTF16, "java/lang/StringUTF16", utf16_methods);
