/* SPDX-License-Identifier: GPL-2.0 */
/* Where this code and the script API are installed. */
#ifndef KJVM_API_JAR_H
#define KJVM_API_JAR_H

#include <limits.h>
#include <stdbool.h>

#define API_MODULE	"kjvm"
#define API_JAR		"kjvm-api.jar"

/* Finds the folder of the program or shared library that contains this code. */
bool find_own_folder(char folder[PATH_MAX]);

/*
 * Looks for the jar beside the program or shared library that contains this code, and then in
 * the share/kjvm folder of the same installation. Fails with -ENOENT if it is in neither.
 */
int api_jar_find(char path[PATH_MAX]);

/* Finds another of kjvm's jars, which are all in one folder. */
int api_jar_find_beside(char path[PATH_MAX], const char *name);

#endif
