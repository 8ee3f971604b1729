/* SPDX-License-Identifier: GPL-2.0 */
/* Every table of native methods, by folder and in alphabetical order. */
#ifndef KJVM_NATIVES_LIST_H
#define KJVM_NATIVES_LIST_H

/* Those in natives/net/ and in the subfolders of hooks/, which the hosted build leaves out. */
#define KJVM_KERNEL_NATIVE_CLASSES(X) \
	/* net/ */ \
	X(DatagramChannelImpl) \
	X(DatagramDispatcher) \
	X(EPoll) \
	X(EventFD) \
	X(KernelSockets) \
	X(SelectableIOUtil) \
	X(SocketClosing) \
	X(SocketDispatcher) \
	/* hooks/net/ */ \
	X(Carrier) \
	X(Filter) \
	X(KernelPacket) \
	X(NewPacket) \
	X(PacketActions) \
	/* hooks/trace/ */ \
	X(Btf) \
	X(FunctionSource) \
	X(PerfSource) \
	X(ProgramSource) \
	X(SyscallSource) \
	X(Syscalls) \
	X(Tally) \
	X(TraceCatalog) \
	X(TraceElf) \
	X(TraceWords) \
	X(Tracer) \
	X(TrampolineSource) \
	/* hooks/policy/ */ \
	X(PolicyPlace) \
	X(PolicyRequest) \
	X(PolicyRule) \
	X(PolicySignal) \
	/* hooks/dev/ */ \
	X(DeviceServer) \
	/* hooks/system/ */ \
	X(KernelLog) \
	X(Machine) \
	X(MachineLoad)

#define KJVM_NATIVE_CLASSES(X) \
	/* hooks/ */ \
	KJVM_KERNEL_NATIVE_CLASSES(X) \
	X(Attached) \
	X(Commands) \
	X(Runner) \
	X(StallReporter) \
	X(Timers) \
	/* api/ */ \
	X(Atomics) \
	X(FullHeap) \
	X(Handover) \
	X(ObjectView) \
	X(Questions) \
	X(Script) \
	X(ScriptApi) \
	/* lang/ */ \
	X(AccessController) \
	X(Class) \
	X(ClassInner) \
	X(ClassNest) \
	X(DoubleBits) \
	X(FloatBits) \
	X(NullPointerException) \
	X(Object) \
	X(ReflectionCaller) \
	X(ReflectionNest) \
	X(SecurityManager) \
	X(StackFrameElement) \
	X(StackFrameInfo) \
	X(StackStreamFactory) \
	X(StackTraceElement) \
	X(StackWalker) \
	X(String) \
	X(StringUTF16) \
	X(System) \
	X(SystemArraycopy) \
	X(Throwable) \
	X(VMCaller) \
	/* reflect/ */ \
	X(Array) \
	X(ClassAttributes) \
	X(ClassConstantPool) \
	X(ClassDeclared) \
	X(ClassFileFacts) \
	X(ClassRecords) \
	X(ConstantPool) \
	X(ConstructorAccessor) \
	X(Executable) \
	X(Field) \
	X(MethodAccessor) \
	X(ObjectStreamClass) \
	X(ReflectionFlags) \
	/* loader/ */ \
	X(BootLoader) \
	X(ClassLoader) \
	X(Module) \
	/* thread/ */ \
	X(Continuation) \
	X(ContinuationSupport) \
	X(ObjectMonitor) \
	X(Finalizer) \
	X(PhantomReference) \
	X(Reference) \
	X(Shutdown) \
	X(SnippetThread) \
	X(SystemHash) \
	X(Thread) \
	X(ThreadScopedValues) \
	X(UnsafePark) \
	X(VirtualThread) \
	/* invoke/ */ \
	X(CallSiteTargets) \
	X(MemberNames) \
	X(MemberResolution) \
	X(MethodHandle) \
	/* management/ */ \
	X(ClassLoadingImpl) \
	X(GarbageCollectorImpl) \
	X(HotSpotDiagnostic) \
	X(KernelCollector) \
	X(MemoryImpl) \
	X(MemoryManagerImpl) \
	X(MemoryPoolImpl) \
	X(MemoryPoolSensors) \
	X(OperatingSystemImpl) \
	X(ThreadImpl) \
	X(ThreadImplInfo) \
	X(VMManagementImpl) \
	/* misc/ */ \
	X(AtomicLong) \
	X(BootLoaderLibraries) \
	X(ClassLoaderLibraries) \
	X(Linker) \
	X(NativeAccess) \
	X(NativeImageBuffer) \
	X(Perf) \
	X(ProcessEnvironment) \
	X(ProcessHandleImpl) \
	X(Runtime) \
	X(ScopedMemory) \
	X(SystemProps) \
	X(Terminator) \
	X(TimeZone) \
	X(Unsafe) \
	X(UnsafeBulk) \
	X(UnsafeMemory) \
	X(UnsafeReferences) \
	X(UnsafeValues) \
	X(VM) \
	/* io/ */ \
	X(FileChannelImpl) \
	X(FileCleanable) \
	X(FileDescriptor) \
	X(FileDispatcherImpl) \
	X(FileInputStream) \
	X(FileKey) \
	X(FileOutputStream) \
	X(LinuxWatchService) \
	X(IOUtil) \
	X(MappedMemoryUtils) \
	X(NativeThread) \
	X(NewerCopy) \
	X(NewerFileDispatcher) \
	X(NewerFileInputStream) \
	X(NewerFileKey) \
	X(NewerIOUtil) \
	X(NewerSystemCalls) \
	X(NewerTransfers) \
	X(RandomAccessFile) \
	X(UnixCopyFile) \
	X(UnixException) \
	X(UnixFileSystem) \
	X(UnixNativeDispatcher) \
	/* zip/ */ \
	X(Adler32) \
	X(CRC32) \
	X(CRC32C) \
	X(Deflater) \
	X(Inflater) \
	/* crypto/ */ \
	X(AESCrypt) \
	X(CipherBlockChaining) \
	X(CounterMode) \
	X(GHASH) \
	X(MD5) \
	X(SHA) \
	X(SHA2) \
	X(SHA5) \
	/* math/ */ \
	X(MathFunctions) \
	X(StrictMath) \
	/* intrinsics/ */ \
	X(Arrays) \
	X(ArraysSupport) \
	X(BigInteger) \
	X(MutableBigInteger) \
	X(StringCoding) \
	X(StringCompression) \
	X(StringLatin1) \
	X(StringWhole)

#endif
