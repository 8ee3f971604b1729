/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's class library. */
#ifndef LIBKJVM_LIBRARY_H
#define LIBKJVM_LIBRARY_H

#include "lib/device/handle.h"

/* Loads the library, or loads it anew from the same JDK, so that it has the set @modules. */
int library_provide(struct libkjvm *kjvm, uint32_t modules);

/*
 * Loads the library again if the JDK or the script API has changed. A caller who may not load it
 * asks root's updater instead, and also if there is none yet.
 */
void library_refresh(struct libkjvm *kjvm);

#endif
