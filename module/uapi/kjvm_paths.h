/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/* Giving a VM some of the host's own files. The rules of kjvm.h apply. */
#ifndef _UAPI_KJVM_PATHS_H
#define _UAPI_KJVM_PATHS_H

#include "kjvm.h"

/* In the features of KJVM_IOC_VERSION. */
#define KJVM_FEATURE_PATHS	(1ULL << 4)

#define KJVM_PATH_WRITABLE	(1U << 0)	/* the program may change it too */
#define KJVM_PATH_FROZEN	(1U << 1)	/* an exception to the grants of folders above it */

/* The most requests that succeed for one VM. */
#define KJVM_MAX_GRANTED_PATHS	1024

/**
 * struct kjvm_ioc_grant_path - KJVM_IOC_GRANT_PATH: let the VM use a folder or a file of the host
 * @request: KJVM_PATH_*
 * @path: where the program finds it; a path as in struct kjvm_file_spec
 * @name: empty to grant @folder and all beneath it. Otherwise the name of one file in @folder,
 *	which is looked up at each use.
 * @folder: a descriptor of a folder; O_PATH is enough. The caller may close it afterwards.
 * @reserved: zero
 *
 * Comes before KJVM_IOC_RUN, whose caller's credentials, umask and limits on files then apply to
 * every access. The grant keeps the folder's mount busy until the VM has ended for good.
 *
 * A granted path hides what was submitted there. With KJVM_PATH_FROZEN, nothing is granted and
 * @name and @folder are ignored: the VM sees the submitted files at and under @path. That is
 * always so for java.home.
 *
 * A folder of one of the kernel's own file systems gives EPERM, except for reading sysfs or the
 * top folder of procfs.
 */
struct kjvm_ioc_grant_path {
	struct kjvm_request request;
	struct kjvm_buffer path;
	struct kjvm_buffer name;
	__s32 folder;
	__u32 reserved;
};

#define KJVM_IOC_GRANT_PATH	KJVM_IOC(0x4f, grant_path)

#endif
