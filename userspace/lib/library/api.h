/* SPDX-License-Identifier: GPL-2.0 */
/* The script API, which joins the class library as the module kjvm. */
#ifndef LIBKJVM_API_H
#define LIBKJVM_API_H

#include "reduce.h"

/*
 * Reads the API's classes into @bytes, appends those to @image and its index of classes, and
 * appends the API's module to @modules, which must start with java.base. @image points into
 * @bytes, so free that last. Fails if the API's jar is missing.
 */
int api_add(struct buffer *bytes, struct reduced_image *image, struct strings *modules);

#endif
