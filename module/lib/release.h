/* SPDX-License-Identifier: GPL-2.0 */
/* The version of the module, the tool and the packages. */
#ifndef KJVM_LIB_RELEASE_H
#define KJVM_LIB_RELEASE_H

#define KJVM_RELEASE "0.2.0"

#endif
