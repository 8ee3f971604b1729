/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The library classes and fields that C code refers to. A class is loaded when it is first needed.
 * The offsets of its fields are recorded when it is defined, so they are valid whenever an instance
 * exists. A library that lacks one of these fields is refused.
 */
#ifndef KJVM_RUNTIME_KNOWN_H
#define KJVM_RUNTIME_KNOWN_H

#include <linux/types.h>

/* X(package, class). Keep each package's classes in alphabetical order. */
#define KJVM_KNOWN_CLASSES(X) \
	X("java/io/", File) \
	X("java/io/", FileDescriptor) \
	X("java/io/", FileInputStream) \
	X("java/io/", FileNotFoundException) \
	X("java/io/", FileOutputStream) \
	X("java/io/", IOException) \
	X("java/io/", RandomAccessFile) \
	X("java/io/", Serializable) \
	X("java/io/", SyncFailedException) \
	X("java/lang/", AbstractMethodError) \
	X("java/lang/", ArithmeticException) \
	X("java/lang/", ArrayIndexOutOfBoundsException) \
	X("java/lang/", ArrayStoreException) \
	X("java/lang/", AssertionStatusDirectives) \
	X("java/lang/", Boolean) \
	X("java/lang/", BootstrapMethodError) \
	X("java/lang/", Byte) \
	X("java/lang/", Character) \
	X("java/lang/", Class) \
	X("java/lang/", ClassCastException) \
	X("java/lang/", ClassCircularityError) \
	X("java/lang/", ClassFormatError) \
	X("java/lang/", ClassFrameInfo) \
	X("java/lang/", ClassLoader) \
	X("java/lang/", ClassNotFoundException) \
	X("java/lang/", CloneNotSupportedException) \
	X("java/lang/", Cloneable) \
	X("java/lang/", Double) \
	X("java/lang/", Error) \
	X("java/lang/", ExceptionInInitializerError) \
	X("java/lang/", Float) \
	X("java/lang/", IllegalAccessError) \
	X("java/lang/", IllegalAccessException) \
	X("java/lang/", IllegalArgumentException) \
	X("java/lang/", IllegalCallerException) \
	X("java/lang/", IllegalMonitorStateException) \
	X("java/lang/", IllegalStateException) \
	X("java/lang/", IllegalThreadStateException) \
	X("java/lang/", IncompatibleClassChangeError) \
	X("java/lang/", IndexOutOfBoundsException) \
	X("java/lang/", InstantiationError) \
	X("java/lang/", InstantiationException) \
	X("java/lang/", Integer) \
	X("java/lang/", InternalError) \
	X("java/lang/", InterruptedException) \
	X("java/lang/", LinkageError) \
	X("java/lang/", LiveStackFrameInfo) \
	X("java/lang/", Long) \
	X("java/lang/", Module) \
	X("java/lang/", NegativeArraySizeException) \
	X("java/lang/", NoClassDefFoundError) \
	X("java/lang/", NoSuchFieldError) \
	X("java/lang/", NoSuchMethodError) \
	X("java/lang/", NullPointerException) \
	X("java/lang/", Object) \
	X("java/lang/", OutOfMemoryError) \
	X("java/lang/", SecurityException) \
	X("java/lang/", Short) \
	X("java/lang/", StackFrameInfo) \
	X("java/lang/", Shutdown) \
	X("java/lang/", StackOverflowError) \
	X("java/lang/", StackTraceElement) \
	X("java/lang/", String) \
	X("java/lang/", StringConcatHelper) \
	X("java/lang/", StringIndexOutOfBoundsException) \
	X("java/lang/", System) \
	X("java/lang/", Thread) \
	X("java/lang/", ThreadGroup) \
	X("java/lang/", Throwable) \
	X("java/lang/", UnsatisfiedLinkError) \
	X("java/lang/", UnsupportedClassVersionError) \
	X("java/lang/", UnsupportedOperationException) \
	X("java/lang/", VerifyError) \
	X("java/lang/", VirtualMachineError) \
	X("java/lang/", VirtualThread) \
	X("java/lang/Thread$", FieldHolder) \
	X("java/lang/invoke/", CallSite) \
	X("java/lang/invoke/", LambdaForm) \
	X("java/lang/invoke/", MemberName) \
	X("java/lang/invoke/", MethodHandle) \
	X("java/lang/invoke/", MethodHandleNatives) \
	X("java/lang/invoke/", MethodType) \
	X("java/lang/invoke/", ResolvedMethodName) \
	X("java/lang/invoke/", VarHandle) \
	X("java/lang/management/", MemoryManagerMXBean) \
	X("java/lang/management/", MemoryPoolMXBean) \
	X("java/lang/management/", MemoryUsage) \
	X("java/lang/management/", ThreadInfo) \
	X("java/lang/ref/", FinalReference) \
	X("java/lang/ref/", Finalizer) \
	X("java/lang/ref/", PhantomReference) \
	X("java/lang/ref/", Reference) \
	X("java/lang/ref/", SoftReference) \
	X("java/lang/reflect/", Constructor) \
	X("java/lang/reflect/", Field) \
	X("java/lang/reflect/", InvocationTargetException) \
	X("java/lang/reflect/", Method) \
	X("java/lang/reflect/", Parameter) \
	X("java/lang/reflect/", RecordComponent) \
	X("java/net/", BindException) \
	X("java/net/", ConnectException) \
	X("java/net/", KernelHosts) \
	X("java/net/", KernelInterfaces) \
	X("java/net/", NoRouteToHostException) \
	X("java/net/", PortUnreachableException) \
	X("java/net/", SocketException) \
	X("java/net/", UnknownHostException) \
	X("java/nio/", Buffer) \
	X("java/nio/", DirectByteBuffer) \
	X("java/nio/file/", FileSystemException) \
	X("java/nio/file/", NoSuchFileException) \
	X("java/security/", AccessControlContext) \
	X("java/security/", AccessController) \
	X("java/security/", ProtectionDomain) \
	X("java/util/concurrent/locks/", AbstractOwnableSynchronizer) \
	X("java/util/zip/", DataFormatException) \
	X("java/util/zip/", Inflater) \
	X("jdk/internal/reflect/", ConstantPool) \
	X("jdk/internal/reflect/", MethodAccessorImpl) \
	X("jdk/internal/vm/", Continuation) \
	X("jdk/internal/vm/", StackChunk) \
	X("java/lang/ref/", WeakReference) \
	X("sun/launcher/", LauncherHelper) \
	X("sun/management/", ManagementFactoryHelper) \
	X("sun/management/", MemoryManagerImpl) \
	X("sun/management/", MemoryPoolImpl) \
	X("sun/management/", Sensor) \
	X("sun/management/", VMManagementImpl) \
	X("sun/net/", ConnectionResetException) \
	X("sun/nio/ch/", FileChannelImpl) \
	X("sun/nio/ch/", FileKey) \
	X("sun/nio/ch/", KernelAddresses) \
	X("sun/nio/ch/", KernelNet) \
	X("sun/nio/ch/", KernelOptions) \
	X("sun/nio/ch/", KernelUnix) \
	X("sun/nio/fs/", UnixException) \
	X("sun/nio/fs/", UnixFileAttributes)

/* X(class, field, descriptor): instance fields that the class declares. */
#define KJVM_KNOWN_FIELDS(X) \
	X(AbstractOwnableSynchronizer, exclusiveOwnerThread, "Ljava/lang/Thread;") \
	X(AccessControlContext, context, "[Ljava/security/ProtectionDomain;") \
	X(AssertionStatusDirectives, classEnabled, "[Z") \
	X(AssertionStatusDirectives, classes, "[Ljava/lang/String;") \
	X(AssertionStatusDirectives, deflt, "Z") \
	X(AssertionStatusDirectives, packageEnabled, "[Z") \
	X(AssertionStatusDirectives, packages, "[Ljava/lang/String;") \
	X(Boolean, value, "Z") \
	X(Buffer, address, "J") \
	X(Byte, value, "B") \
	X(CallSite, target, "Ljava/lang/invoke/MethodHandle;") \
	X(Character, value, "C") \
	X(Class, classData, "Ljava/lang/Object;") \
	X(Class, classLoader, "Ljava/lang/ClassLoader;") \
	X(Class, componentType, "Ljava/lang/Class;") \
	X(Class, module, "Ljava/lang/Module;") \
	X(Class, name, "Ljava/lang/String;") \
	X(ClassLoader, name, "Ljava/lang/String;") \
	X(ClassLoader, nameAndId, "Ljava/lang/String;") \
	X(ClassLoader, parallelLockMap, "Ljava/util/concurrent/ConcurrentHashMap;") \
	X(ClassLoader, parent, "Ljava/lang/ClassLoader;") \
	X(ClassLoader, unnamedModule, "Ljava/lang/Module;") \
	X(ConstantPool, constantPoolOop, "Ljava/lang/Object;") \
	X(Constructor, annotations, "[B") \
	X(Constructor, clazz, "Ljava/lang/Class;") \
	X(Constructor, exceptionTypes, "[Ljava/lang/Class;") \
	X(Constructor, modifiers, "I") \
	X(Constructor, parameterAnnotations, "[B") \
	X(Constructor, parameterTypes, "[Ljava/lang/Class;") \
	X(Constructor, signature, "Ljava/lang/String;") \
	X(Constructor, slot, "I") \
	X(Double, value, "D") \
	X(Field, annotations, "[B") \
	X(Field, clazz, "Ljava/lang/Class;") \
	X(Field, modifiers, "I") \
	X(Field, name, "Ljava/lang/String;") \
	X(Field, signature, "Ljava/lang/String;") \
	X(Field, slot, "I") \
	X(Field, trustedFinal, "Z") \
	X(Field, type, "Ljava/lang/Class;") \
	X(File, path, "Ljava/lang/String;") \
	X(FileChannelImpl, fd, "Ljava/io/FileDescriptor;") \
	X(FileDescriptor, append, "Z") \
	X(FileDescriptor, fd, "I") \
	X(FileInputStream, fd, "Ljava/io/FileDescriptor;") \
	X(FileKey, st_dev, "J") \
	X(FileKey, st_ino, "J") \
	X(FileOutputStream, fd, "Ljava/io/FileDescriptor;") \
	X(Float, value, "F") \
	X(Inflater, inputConsumed, "I") \
	X(Inflater, outputConsumed, "I") \
	X(Integer, value, "I") \
	X(LambdaForm, vmentry, "Ljava/lang/invoke/MemberName;") \
	X(Long, value, "J") \
	X(MemberName, clazz, "Ljava/lang/Class;") \
	X(MemberName, flags, "I") \
	X(MemberName, name, "Ljava/lang/String;") \
	X(MemberName, type, "Ljava/lang/Object;") \
	X(MemoryManagerImpl, name, "Ljava/lang/String;") \
	X(MemoryPoolImpl, name, "Ljava/lang/String;") \
	X(MemoryUsage, committed, "J") \
	X(MemoryUsage, init, "J") \
	X(MemoryUsage, max, "J") \
	X(MemoryUsage, used, "J") \
	X(Method, annotationDefault, "[B") \
	X(Method, annotations, "[B") \
	X(Method, clazz, "Ljava/lang/Class;") \
	X(Method, exceptionTypes, "[Ljava/lang/Class;") \
	X(Method, modifiers, "I") \
	X(Method, name, "Ljava/lang/String;") \
	X(Method, parameterAnnotations, "[B") \
	X(Method, parameterTypes, "[Ljava/lang/Class;") \
	X(Method, returnType, "Ljava/lang/Class;") \
	X(Method, signature, "Ljava/lang/String;") \
	X(Method, slot, "I") \
	X(MethodHandle, form, "Ljava/lang/invoke/LambdaForm;") \
	X(MethodType, ptypes, "[Ljava/lang/Class;") \
	X(MethodType, rtype, "Ljava/lang/Class;") \
	X(Module, loader, "Ljava/lang/ClassLoader;") \
	X(Module, name, "Ljava/lang/String;") \
	X(NullPointerException, extendedMessageState, "I") \
	X(Parameter, executable, "Ljava/lang/reflect/Executable;") \
	X(Parameter, index, "I") \
	X(Parameter, modifiers, "I") \
	X(Parameter, name, "Ljava/lang/String;") \
	X(RandomAccessFile, fd, "Ljava/io/FileDescriptor;") \
	X(RecordComponent, accessor, "Ljava/lang/reflect/Method;") \
	X(RecordComponent, annotations, "[B") \
	X(RecordComponent, clazz, "Ljava/lang/Class;") \
	X(RecordComponent, name, "Ljava/lang/String;") \
	X(RecordComponent, signature, "Ljava/lang/String;") \
	X(RecordComponent, type, "Ljava/lang/Class;") \
	X(RecordComponent, typeAnnotations, "[B") \
	X(Reference, discovered, "Ljava/lang/ref/Reference;") \
	X(Reference, next, "Ljava/lang/ref/Reference;") \
	X(Reference, referent, "Ljava/lang/Object;") \
	X(Short, value, "S") \
	X(SoftReference, timestamp, "J") \
	X(StackFrameInfo, bci, "I") \
	X(StackTraceElement, classLoaderName, "Ljava/lang/String;") \
	X(StackTraceElement, declaringClass, "Ljava/lang/String;") \
	X(StackTraceElement, declaringClassObject, "Ljava/lang/Class;") \
	X(StackTraceElement, fileName, "Ljava/lang/String;") \
	X(StackTraceElement, lineNumber, "I") \
	X(StackTraceElement, methodName, "Ljava/lang/String;") \
	X(StackTraceElement, moduleName, "Ljava/lang/String;") \
	X(StackTraceElement, moduleVersion, "Ljava/lang/String;") \
	X(String, coder, "B") \
	X(String, value, "[B") \
	X(Thread, eetop, "J") \
	X(Thread, interrupted, "Z") \
	X(Thread, name, "Ljava/lang/String;") \
	X(Thread, parkBlocker, "Ljava/lang/Object;") \
	X(Thread, tid, "J") \
	X(ThreadGroup, parent, "Ljava/lang/ThreadGroup;") \
	X(Throwable, backtrace, "Ljava/lang/Object;") \
	X(Throwable, cause, "Ljava/lang/Throwable;") \
	X(Throwable, depth, "I") \
	X(Throwable, detailMessage, "Ljava/lang/String;") \
	X(Throwable, stackTrace, "[Ljava/lang/StackTraceElement;") \
	X(Throwable, suppressedExceptions, "Ljava/util/List;") \
	X(UnixException, errno, "I") \
	X(UnixException, msg, "Ljava/lang/String;") \
	X(UnixFileAttributes, st_atime_nsec, "J") \
	X(UnixFileAttributes, st_atime_sec, "J") \
	X(UnixFileAttributes, st_ctime_nsec, "J") \
	X(UnixFileAttributes, st_ctime_sec, "J") \
	X(UnixFileAttributes, st_dev, "J") \
	X(UnixFileAttributes, st_gid, "I") \
	X(UnixFileAttributes, st_ino, "J") \
	X(UnixFileAttributes, st_mode, "I") \
	X(UnixFileAttributes, st_mtime_nsec, "J") \
	X(UnixFileAttributes, st_mtime_sec, "J") \
	X(UnixFileAttributes, st_nlink, "I") \
	X(UnixFileAttributes, st_rdev, "J") \
	X(UnixFileAttributes, st_size, "J") \
	X(UnixFileAttributes, st_uid, "I")

/* X(class, field, descriptor): fields that the VM adds for itself. None holds a pointer. */
#define KJVM_INJECTED_FIELDS(X) \
	X(Class, classId, "I") \
	X(ClassLoader, loaderId, "I") \
	X(MemberName, vmholder, "Ljava/lang/Object;") \
	X(MemberName, vmindex, "I")

/*
 * X(class, field, descriptor, first, last, origin): fields that only the releases of Java from
 * @first to @last have. In the others the offset is 0, unless the field is in the next table.
 */
#define KJVM_RELEASE_FIELDS(X) \
	X(AccessControlContext, isAuthorized, "Z", 17, 21, DECLARED) \
	X(AccessControlContext, isPrivileged, "Z", 17, 21, DECLARED) \
	X(AccessControlContext, privilegedContext, "Ljava/security/AccessControlContext;", \
	  17, 21, DECLARED) \
	X(Class, modifiers, "C", 25, 25, DECLARED) \
	X(Class, primitive, "Z", 25, 25, DECLARED) \
	X(Class, protectionDomain, "Ljava/lang/Object;", 17, 21, INJECTED) \
	X(Class, signers, "Ljava/lang/Object;", 17, 21, INJECTED) \
	X(ClassFrameInfo, classOrMemberName, "Ljava/lang/Object;", 25, 25, DECLARED) \
	X(ClassFrameInfo, flags, "I", 25, 25, DECLARED) \
	X(Continuation, tail, "Ljdk/internal/vm/StackChunk;", 21, 25, DECLARED) \
	X(LiveStackFrameInfo, monitors, "[Ljava/lang/Object;", 21, 25, DECLARED) \
	X(ResolvedMethodName, vmholder, "Ljava/lang/Class;", 25, 25, DECLARED) \
	X(ResolvedMethodName, vmindex, "I", 25, 25, INJECTED) \
	X(StackChunk, bottom, "I", 21, 25, DECLARED) \
	X(StackChunk, frames, "Ljava/lang/Object;", 21, 25, INJECTED) \
	X(StackChunk, references, "Ljava/lang/Object;", 21, 25, INJECTED) \
	X(StackChunk, waiter, "I", 21, 25, INJECTED) \
	X(StackFrameInfo, memberName, "Ljava/lang/Object;", 17, 21, DECLARED) \
	X(StackFrameInfo, name, "Ljava/lang/String;", 25, 25, DECLARED) \
	X(StackFrameInfo, type, "Ljava/lang/Object;", 25, 25, DECLARED) \
	X(Thread, daemon, "Z", 17, 17, DECLARED) \
	X(Thread, group, "Ljava/lang/ThreadGroup;", 17, 17, DECLARED) \
	X(Thread, holder, "Ljava/lang/Thread$FieldHolder;", 21, 25, DECLARED) \
	X(Thread, inheritedAccessControlContext, "Ljava/security/AccessControlContext;", \
	  17, 21, DECLARED) \
	X(Thread, priority, "I", 17, 17, DECLARED) \
	X(Thread, scopedValueCache, "Ljava/lang/Object;", 21, 25, INJECTED) \
	X(Thread, stackSize, "J", 17, 17, DECLARED) \
	X(Thread, stillborn, "Z", 17, 17, DECLARED) \
	X(Thread, target, "Ljava/lang/Runnable;", 17, 17, DECLARED) \
	X(Thread, threadStatus, "I", 17, 17, DECLARED) \
	X(VirtualThread, notified, "Z", 25, 25, DECLARED) \
	X(VirtualThread, onWaitingList, "Z", 25, 25, DECLARED) \
	X(VirtualThread, state, "I", 25, 25, DECLARED) \
	X(VirtualThread, timeout, "J", 25, 25, DECLARED)

/*
 * X(offset, class, field, descriptor, first): from the release @first on, this declared field takes
 * the place of one in the table above. runtime/thread/fields.h reads those of a thread.
 */
#define KJVM_MOVED_FIELDS(X) \
	X(Class_protectionDomain, Class, protectionDomain, "Ljava/security/ProtectionDomain;", 25) \
	X(Class_signers, Class, signers, "[Ljava/lang/Object;", 25) \
	X(Thread_daemon, FieldHolder, daemon, "Z", 21) \
	X(Thread_group, FieldHolder, group, "Ljava/lang/ThreadGroup;", 21) \
	X(Thread_priority, FieldHolder, priority, "I", 21) \
	X(Thread_stackSize, FieldHolder, stackSize, "J", 21) \
	X(Thread_target, FieldHolder, task, "Ljava/lang/Runnable;", 21) \
	X(Thread_threadStatus, FieldHolder, threadStatus, "I", 21)

#define KJVM_KNOWN_CLASS_ENUM(package, class) KJVM_##class,

enum kjvm_known_class {
	KJVM_KNOWN_CLASSES(KJVM_KNOWN_CLASS_ENUM)
	KJVM_NR_KNOWN_CLASSES
};

#define KJVM_KNOWN_OFFSET(class, field, ...) u16 class##_##field;

struct kjvm_known_offsets {
	KJVM_KNOWN_FIELDS(KJVM_KNOWN_OFFSET)
	KJVM_INJECTED_FIELDS(KJVM_KNOWN_OFFSET)
	KJVM_RELEASE_FIELDS(KJVM_KNOWN_OFFSET)
};

#endif
