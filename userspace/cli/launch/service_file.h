/* SPDX-License-Identifier: GPL-2.0 */
/* The file that describes a resident script. */
#ifndef KJVM_SERVICE_FILE_H
#define KJVM_SERVICE_FILE_H

#include "common/buffer.h"

/* Adds to @words the arguments of "kjvm start" that @text stands for. @path is for messages. */
int service_file_parse(const char *path, const char *text, size_t size, struct strings *words);

#endif
