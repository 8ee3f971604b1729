// SPDX-License-Identifier: GPL-2.0
/*
 * On x86 a plain load serves for a volatile field. With $WEAK_LOADS set, sites resolve as they
 * do on arm64, so that the handlers for volatile loads run too.
 */
#include <stdlib.h>

#include "lib/arch.h"

#undef KJVM_LOADS_ARE_ORDERED
#define KJVM_LOADS_ARE_ORDERED (!getenv("WEAK_LOADS"))
#include "exec/interp/sites.c"
