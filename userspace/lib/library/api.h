/* SPDX-License-Identifier: GPL-2.0 */
/* The script API, which joins the class library as the module kjvm. */
#ifndef LIBKJVM_API_H
#define LIBKJVM_API_H

#include "reduce.h"

#define API_MODULE	"kjvm"
#define API_JAR		"kjvm-api.jar"

/* Looks beside the file that this code is in, and in ../share/kjvm from there. */
bool api_find(char path[PATH_MAX]);

/*
 * Puts the jar behind @image, its classes into the index, and its module at the end of @modules,
 * which start with java.base. @jar must outlive @image. Without a jar, this only warns.
 */
int api_add(struct mapping *jar, struct reduced_image *image, struct strings *modules);

#endif
