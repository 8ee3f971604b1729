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
	X(AtomicLong) \
	X(BootLoaderLibraries) \
	X(ClassLoaderLibraries) \
	X(NativeImageBuffer) \
	X(Perf) \
	X(ProcessEnvironment) \
	X(ProcessHandleImpl) \
	X(Runtime) \
	X(SystemProps) \
	X(Terminator) \
	X(TimeZone) \
	X(UnsafeMemory) \
	X(VM) \
	/* io/ */ \
	X(FileChannelImpl) \
	X(FileCleanable) \
	X(FileDescriptor) \
	X(FileDispatcherImpl) \
	X(FileInputStream) \
	X(FileKey) \
	X(FileOutputStream) \
	X(IOUtil) \
	X(MappedMemoryUtils) \
	X(NativeThread) \
	X(RandomAccessFile) \
	X(UnixException) \
	X(UnixFileSystem) \
	X(UnixNativeDispatcher) \
	/* zip/ */ \
	/* math/ */ \
	/* intrinsics/ */

#endif
