/* SPDX-License-Identifier: GPL-2.0 */
/* Making the class library out of a JDK and the script API. */
#ifndef LIBKJVM_BUILD_H
#define LIBKJVM_BUILD_H

#include "common/jdk.h"
#include "lib/device/batch.h"
#include "reduce.h"

/* @parts points into the other fields. */
struct built_library {
	struct kjvm_ioc_library_submit parts;
	struct jimage image;
	struct reduced_image reduced;
	struct batch files;
	struct buffer api, identity, module_names;
};

/*
 * Takes all the allowed modules that the JDK has, and fails unless the set @required is among them.
 * The library points into @jdk too. Free it even after a failure.
 */
int library_build(struct built_library *library, const struct jdk *jdk, uint32_t required);
void built_library_free(struct built_library *library);

#endif
