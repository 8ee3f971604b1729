/* SPDX-License-Identifier: GPL-2.0 */
/* The releases of Java whose class libraries kjvm runs. The tool includes this too. */
#ifndef KJVM_LIB_JAVA_H
#define KJVM_LIB_JAVA_H

#define KJVM_OLDEST_JAVA	17
#define KJVM_NEWEST_JAVA	25
#define KJVM_JAVA_RELEASES	"17, 21 or 25"

#define KJVM_RUNS_JAVA(release)	((release) == 17 || (release) == 21 || (release) == 25)

/* Between a release and the major version of its class files. */
#define KJVM_CLASS_VERSION_OF(release)	((release) + 44)
#define KJVM_JAVA_OF(version)		((version) - 44)

#endif
