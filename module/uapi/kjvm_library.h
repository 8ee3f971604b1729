/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/* A class library in one piece, which can be signed. The rules of kjvm.h apply. */
#ifndef _UAPI_KJVM_LIBRARY_H
#define _UAPI_KJVM_LIBRARY_H

#include "kjvm.h"

/* In the features of KJVM_IOC_VERSION. */
#define KJVM_FEATURE_SIGNED_LIBRARY	(1ULL << 12)

/* No module starts like this, so a signature for the one is of no use for the other. */
#define KJVM_LIBRARY_MAGIC		"kjvm library 1\n"

#define KJVM_MAX_PACKED_LIBRARY		(256 << 20)
#define KJVM_MAX_SIGNATURE		(64 << 10)

/**
 * struct kjvm_packed_library - the start of a packed library
 * @magic: KJVM_LIBRARY_MAGIC, with its NUL
 * @parts: as for KJVM_IOC_LIBRARY_SUBMIT, with a zeroed request. Each address in it, and in the
 *	arrays that it names, is an offset from the start of this structure.
 */
struct kjvm_packed_library {
	char magic[16];
	struct kjvm_ioc_library_submit parts;
};

/**
 * struct kjvm_ioc_library_load - KJVM_IOC_LIBRARY_LOAD: install a packed library
 * @request: no flags
 * @library: its bytes
 * @signature: a detached PKCS#7 signature of @library, as the kernel's sign-file makes; or empty
 *
 * This is KJVM_IOC_LIBRARY_SUBMIT, except that it also works in a kernel that is locked down or
 * enforces module signatures. There, a library that is not signed by a key of the built-in or the
 * secondary keyring gives ENOKEY. Anywhere, a signature that does not match gives EKEYREJECTED.
 * The signature is checked first, so an empty request gives ENOKEY exactly if one is needed.
 */
struct kjvm_ioc_library_load {
	struct kjvm_request request;
	struct kjvm_buffer library;
	struct kjvm_buffer signature;
};

#define KJVM_IOC_LIBRARY_LOAD	KJVM_IOC(0x5e, library_load)

#endif
