/* SPDX-License-Identifier: GPL-2.0 */
/* The host's files that a launch grants. */
#ifndef LIBKJVM_GRANTS_H
#define LIBKJVM_GRANTS_H

#include "launch.h"
#include "lib/device/handle.h"

/* Opens the granted paths and gives them to the VM. @folder is its user.dir. */
int grants_submit(struct libkjvm *kjvm, const struct libkjvm_launch *launch, const char *folder);

#endif
