/* SPDX-License-Identifier: GPL-2.0 */
/* A VM whose program is a C function, to test the device and the sandbox alone. */
#ifndef KJVM_UNIT_DEVICE_MOCK_H
#define KJVM_UNIT_DEVICE_MOCK_H

#include "sandbox/sandbox.h"

#define MOCK_HEAP_SIZE SZ_1M

/* What the next VM's main thread runs. It returns the exit status. */
extern int (*mock_main)(struct kjvm_sandbox *sandbox);

#endif
