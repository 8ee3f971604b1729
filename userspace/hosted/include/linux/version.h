/* SPDX-License-Identifier: GPL-2.0 */
/* The release that these headers stand in for. */
#ifndef HOSTED_LINUX_VERSION_H
#define HOSTED_LINUX_VERSION_H

#define KERNEL_VERSION(major, minor, patch)	(((major) << 16) + ((minor) << 8) + (patch))
#define LINUX_VERSION_CODE			KERNEL_VERSION(6, 12, 0)

#endif
