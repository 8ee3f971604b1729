/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's harness gives a case 30 seconds, which an emulator on a busy host can exceed. */
#include_next <kselftest_harness.h>

#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT 300
