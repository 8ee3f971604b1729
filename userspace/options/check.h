/* SPDX-License-Identifier: GPL-2.0 */
/* The module's own parser of VM options, for a tool that has no module to ask. */
#ifndef KJVM_OPTIONS_CHECK_H
#define KJVM_OPTIONS_CHECK_H

#include <stdbool.h>
#include <stddef.h>

/*
 * Returns the text with which the module would refuse @options, or NULL. Each option ends with a
 * zero byte. Unless they are judged @as_a_whole, they may contradict each other. The text lasts
 * until the next call.
 */
const char *module_check_options(const char *options, size_t size, bool as_a_whole);

/* The enum kjvm_mode that such options ask for. */
int module_mode_of_options(const char *options, size_t size);

#endif
