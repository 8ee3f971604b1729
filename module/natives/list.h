/* SPDX-License-Identifier: GPL-2.0 */
/* Every table of native methods, by folder and in alphabetical order. */
#ifndef KJVM_NATIVES_LIST_H
#define KJVM_NATIVES_LIST_H

#define KJVM_NATIVE_CLASSES(X) \
	/* lang/ */ \
	/* reflect/ */ \
	/* loader/ */ \
	/* thread/ */ \
	/* invoke/ */ \
	/* misc/ */ \
	/* io/ */ \
	/* zip/ */ \
	/* math/ */ \
	/* intrinsics/ */

#endif
