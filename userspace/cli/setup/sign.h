/* SPDX-License-Identifier: GPL-2.0 */
/* kjvm library sign. */
#ifndef KJVM_SIGN_H
#define KJVM_SIGN_H

/* The three settings of DKMS that sign a module. One that is NULL has DKMS's default. */
struct signer {
	const char *key, *certificate, *program;
};

/* Replaces @path, or if that is NULL the library that the tool loads, only if all goes well. */
int sign_library(const struct signer *signer, const char *path);

#endif
