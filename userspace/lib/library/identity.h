/* SPDX-License-Identifier: GPL-2.0 */
/* The text by which a class library is known: its JDK's version, and the files it was made from. */
#ifndef LIBKJVM_IDENTITY_H
#define LIBKJVM_IDENTITY_H

#include "common/jdk.h"

/* Its lines, in order. */
enum identity_line { VERSION, RUNTIME_VERSION, DATE, IMAGE_STAMP, API_STAMP, API_PATH };

/* Where a JDK has its classes. */
#define JDK_IMAGE "lib/modules"

int identity_write(const struct jdk *jdk, struct buffer *identity);

/* Whether a file that the library was made from has changed, as far as the caller can tell. */
bool identity_is_outdated(const char *java_home, const char *identity);

#endif
