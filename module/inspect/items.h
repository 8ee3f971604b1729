/* SPDX-License-Identifier: GPL-2.0 */
/* Writing a report's records: begin one, add its strings in order, and end it. */
#ifndef KJVM_INSPECT_ITEMS_H
#define KJVM_INSPECT_ITEMS_H

#include "inspect/report.h"

/* A record has at most this many strings. */
#define KJVM_ITEM_STRINGS 5

/* Whether the next record can be written without waiting for the reader. */
bool kjvm_item_fits(const struct kjvm_report *report);

struct kjvm_item *kjvm_item_begin(struct kjvm_report *report, enum kjvm_item_type type,
				  const void *fixed, size_t size);

/* Returns what kjvm_pipe_poll() does. */
int kjvm_item_end(struct kjvm_report *report, struct kjvm_item *item);

/* A name with NULL bytes, or a null String, is written as an empty string. */
void kjvm_item_name(struct kjvm_report *report, struct kjvm_name name);
void kjvm_item_string(struct kjvm_report *report, jref string);

/*
 * Each adds two strings. The first adds the name of @object's class and, if @object is a Class, the
 * name of the class that it stands for. @object must be alive or null. The second adds the name and
 * the version of @class's module.
 */
void kjvm_item_class_of(struct kjvm_report *report, jref object);
void kjvm_item_module_of(struct kjvm_report *report, const struct kjvm_class *class);

/* The class that @object stands for, or NULL if it is no java.lang.Class of a loaded class. */
const struct kjvm_class *kjvm_class_behind(const struct kjvm_thread *self, jref object);

/* These return a frame's line or a KJVM_LINE_*, and a class's source file or NULL bytes. */
int kjvm_line_of(const struct kjvm_walk *walk);
struct kjvm_name kjvm_source_of(const struct kjvm_class *class);

/*
 * These read a reference field that a library class declares, by its name. The first reads an
 * instance field, which may be inherited, and the second a static. They return null if there is no
 * such field, or if @object is null or @class is NULL.
 */
jref kjvm_peek(const struct kjvm_thread *self, jref object, const char *name);
jref kjvm_peek_static(const struct kjvm_class *class, const char *name);

#endif
