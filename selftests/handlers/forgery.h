/* SPDX-License-Identifier: GPL-2.0 */
/* What the probes share in order to plant the mistakes of selftests/cage.sh. */
#ifndef KJVM_SELFTESTS_FORGERY_H
#define KJVM_SELFTESTS_FORGERY_H

#include "runtime/stack/code.h"

extern __thread u32 wrong_handler;

/* Changes @code, which has just been checked, if @method is one of Forger's. Returns 0. */
int forge(const struct kjvm_method *method, struct kjvm_code *code);

#endif
