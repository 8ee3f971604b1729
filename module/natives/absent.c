// SPDX-License-Identifier: GPL-2.0
/*
 * The natives of features that kjvm lacks on purpose. The classes of such a feature can still be
 * initialised, and can ask what is supported. The first real use throws an exception that their
 * callers already handle, with the reason. Documentation/library.md lists these features.
 */
#include "natives/absent.h"
#include "natives/natives.h"

/**
 * struct absence - what some native methods do
 * @class: the start of the class's name
 * @method: the start of the method's name
 * @exception: what they throw
 * @reason: its message; or NULL if they do not throw, but return 0, false or null
 */
struct absence {
	const char *class;
	const char *method;
	enum kjvm_known_class exception;
	const char *reason;
};

#define QUIET(class, method) { class, method }
#define THROWS(class, method, exception, what) \
	{ class, method, KJVM_##exception, "kjvm has no " what }
#define UNSUPPORTED(class, what) THROWS(class, "", UnsupportedOperationException, what)
#define NO_SOCKETS(class, exception) { class, "", KJVM_##exception, KJVM_LACKS_SOCKETS }

/* The first match counts. */
static const struct absence absences[] = {
	UNSUPPORTED("jdk/internal/reflect/ConstantPool", "view of constants but for annotations"),

	/* Sockets */
	QUIET("java/net/", "init"),
	QUIET("java/net/", "datagramSocketInit"),
	QUIET("java/net/", "isReusePortAvailable0"),
	THROWS("java/net/", "", SocketException, "legacy implementation of sockets"),
	QUIET("sun/net/PortConfig", ""),
	QUIET("sun/net/dns/", ""),
	QUIET("sun/net/spi/DefaultProxySelector", ""),
	THROWS("sun/net/", "", SocketException, "Sockets Direct Protocol"),
	QUIET("sun/nio/ch/InheritedChannel", ""),	/* stdin is not a socket */
	THROWS("sun/nio/ch/PollSelectorImpl", "", IOException, "selector but the default one"),

	/* The hosted build is never granted sockets, and leaves these out. */
	QUIET("sun/nio/ch/KernelSockets", "isGranted"),
	NO_SOCKETS("sun/nio/ch/KernelSockets", SocketException),
	NO_SOCKETS("sun/nio/ch/Datagram", SocketException),
	NO_SOCKETS("sun/nio/ch/SocketDispatcher", SocketException),
	NO_SOCKETS("sun/nio/ch/UnixDispatcher", SocketException),
	QUIET("sun/nio/ch/EPoll", "dataOffset"),
	QUIET("sun/nio/ch/EPoll", "event"),
	NO_SOCKETS("sun/nio/ch/EPoll", IOException),
	NO_SOCKETS("sun/nio/ch/EventFD", IOException),
	QUIET("sun/nio/ch/IOUtil", "fdLimit"),
	NO_SOCKETS("sun/nio/ch/IOUtil", IOException),
	{ "sun/nio/ch/FileDispatcherImpl", "dup0", KJVM_IOException, KJVM_LACKS_SOCKETS },
	QUIET("sun/nio/ch/FileDispatcherImpl", "preClose0"),

	/* The host's file systems */
	THROWS("sun/nio/ch/FileDispatcherImpl", "setDirect0", IOException, "direct I/O"),
	THROWS("sun/nio/ch/UnixFileDispatcherImpl", "setDirect0", IOException, "direct I/O"),
	QUIET("sun/nio/fs/LinuxNativeDispatcher", "init"),
	QUIET("sun/nio/fs/LinuxNativeDispatcher", "posix_fadvise"),
	QUIET("sun/nio/fs/UnixNativeDispatcher", "flistxattr"),	/* a copy finds none to take */
	THROWS("sun/nio/fs/", "", IOException, "file stores or extended attributes"),

	/* Processes, signals and terminals */
	QUIET("java/lang/Process", "init"),
	QUIET("java/lang/ProcessHandleImpl$Info", "info0"),
	THROWS("java/lang/ProcessImpl", "", IOException, "processes"),
	UNSUPPORTED("java/lang/ProcessHandleImpl", "processes"),
	THROWS("jdk/internal/misc/Signal", "", IllegalArgumentException, "signals"),
	QUIET("sun/nio/ch/NativeThread", ""),
	THROWS("java/io/Console", "echo", IOException, "terminal"),
	QUIET("java/io/Console", ""),
	THROWS("jdk/internal/io/JdkConsoleImpl", "echo", IOException, "terminal"),
	QUIET("jdk/internal/platform/CgroupMetrics", "isUseContainerSupport"),
	QUIET("jdk/internal/platform/CgroupMetrics", "isContainerized0"),
	UNSUPPORTED("jdk/internal/platform/", "container metrics"),

	/* Native code */
	THROWS("jdk/internal/loader/NativeLibrar", "", UnsatisfiedLinkError, "JNI"),
	THROWS("jdk/internal/loader/RawNativeLibraries", "", UnsatisfiedLinkError, "JNI"),
	QUIET("jdk/internal/vm/ForeignLinkerSupport", ""),
	UNSUPPORTED("jdk/internal/foreign/", "foreign function interface"),
	UNSUPPORTED("jdk/internal/invoke/NativeEntryPoint", "foreign function interface"),

	/* HotSpot's own facilities */
	QUIET("jdk/internal/misc/PreviewFeatures", ""),
	THROWS("java/lang/StackStreamFactory", "setContinuation", UnsupportedOperationException,
	       "nested continuations"),
	UNSUPPORTED("jdk/internal/vm/ThreadSnapshot", "thread dumps to a file"),
	THROWS("jdk/internal/misc/CDS", "dump", UnsupportedOperationException, "class archive"),
	QUIET("jdk/internal/misc/CDS", ""),
	UNSUPPORTED("java/lang/invoke/LambdaProxyClassArchive", "class archive"),
	THROWS("java/lang/invoke/MethodHandleNatives", "copyOutBootstrapArguments",
	       UnsupportedOperationException, "lazy bootstrap arguments"),
	THROWS("java/lang/invoke/MethodHandleNatives", "getMembers",
	       UnsupportedOperationException, "bulk look-up of members"),
	UNSUPPORTED("jdk/internal/perf/Perf", "shared performance counters"),
	UNSUPPORTED("jdk/internal/vm/VMSupport", "agents"),
	UNSUPPORTED("jdk/internal/vm/vector/", "vector API"),

	/* What the hosted build leaves out of the script API */
	{ "kjvm/", "", KJVM_UnsupportedOperationException,
	  "this needs the kernel: use kjvm, not kjvm-hosted" },

	/* Management */
	UNSUPPORTED("sun/management/ThreadImpl", "count of each thread's allocations"),
	UNSUPPORTED("sun/management/", "such management operation"),
	QUIET("com/sun/management/internal/GcInfoBuilder", ""),		/* no extra attributes */
	QUIET("com/sun/management/internal/GarbageCollectorExtImpl", "setNotificationEnabled"),
	QUIET("com/sun/management/internal/OperatingSystemImpl", "machineBusyNanos"),	/* hosted */
	UNSUPPORTED("com/sun/management/", "such management operation"),
};

static const struct absence *find_absence(const struct kjvm_method *method)
{
	const struct absence *absence;

	for (absence = absences; absence < absences + ARRAY_SIZE(absences); absence++)
		if (kjvm_name_has_prefix(method->class->name, kjvm_name_of(absence->class)) &&
		    kjvm_name_has_prefix(method->info->name, kjvm_name_of(absence->method)))
			return absence;
	return NULL;
}

static int throw_reason(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct absence *absence = find_absence(kjvm_frame_of(args)->method);

	return kjvm_throw(thread, absence->exception, "%s", absence->reason);
}

const struct kjvm_native *kjvm_absent_native(const struct kjvm_method *method)
{
	static const struct kjvm_native quiet = { "", "", kjvm_native_zero };
	static const struct kjvm_native throwing = { "", "", throw_reason };
	const struct absence *absence = find_absence(method);

	if (!absence)
		return NULL;
	return absence->reason ? &throwing : &quiet;
}
