/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's class library. */
#ifndef LIBKJVM_LIBRARY_H
#define LIBKJVM_LIBRARY_H

#include "lib/device/handle.h"

/* Loads the library, or loads it anew from the same JDK, so that it has the set @modules. */
int library_provide(struct libkjvm *kjvm, uint32_t modules);

/* Gives the refusal that loading a library would meet, or 0. It changes nothing. */
int library_check_permission(struct libkjvm *kjvm);

/* Whether @error, from the last try to load a library, is one that root might not get. */
bool library_needs_root(int error);

#endif
