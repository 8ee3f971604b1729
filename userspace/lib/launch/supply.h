/* SPDX-License-Identifier: GPL-2.0 */
/* Supplying a VM with the files of its class path. */
#ifndef LIBKJVM_SUPPLY_H
#define LIBKJVM_SUPPLY_H

#include "lib/device/handle.h"

/* Submits the handle's mounts: jars and eager folders whole, and other folders as stubs. */
int supply_mounts(struct libkjvm *kjvm);

/* Fills the stub that the VM waits for, or tells it why that cannot be done. */
int supply_wanted_file(struct libkjvm *kjvm);

#endif
