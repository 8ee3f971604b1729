/* SPDX-License-Identifier: GPL-2.0 */
/* Keeping the classes of a source file, so that it is compiled only once. */
#ifndef KJVM_CACHE_H
#define KJVM_CACHE_H

#include <time.h>

#include "common/buffer.h"
#include "scratch.h"

/* In the scratch folder: the compiler's classes, and the list that CompilerInputs.java writes. */
#define CLASSES_FOLDER	"classes"
#define INPUTS_FILE	"inputs"

/* The cache only saves time, so nothing here fails. */
struct cache {
	int folder;		/* negative if there is none */
	struct buffer key;	/* all that decides the classes, apart from the listed inputs */
	struct timespec opened;
};

/* Call it before the compiler starts. */
void cache_open(struct cache *cache);
void cache_close(struct cache *cache);

void cache_add_to_key(struct cache *cache, const char *bytes, size_t size);
void cache_add_text_to_key(struct cache *cache, const char *text);

/* Puts the classes into @scratch, if they were kept and no input has changed since. */
bool cache_fetch(const struct cache *cache, const struct scratch *scratch);

/* Keeps what the compiler has made of @source_file in @scratch. */
void cache_keep(const struct cache *cache, const struct scratch *scratch, const char *source_file);

#endif
