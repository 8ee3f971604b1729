/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A VM's options. Each flag is defined only in the table below. The structure, the parser,
 * -XX:+PrintFlagsFinal and the help derive from it, and a test checks Documentation/options.md
 * against it.
 */
#ifndef KJVM_OPTIONS_OPTIONS_H
#define KJVM_OPTIONS_OPTIONS_H

#include <linux/sizes.h>
#include <linux/types.h>

#include "lib/error.h"
#include "lib/name.h"
#include "lib/strings.h"
#include "options/grants.h"

#define KJVM_ADD_MODULES "--add-modules="
#define KJVM_ALLOW	"--allow="
#define KJVM_VM_NAME	"--name="
#define KJVM_CPU_LIMIT	"--cpu-limit="
#define KJVM_RESTART	"--restart="
#define KJVM_NO_STATE	"--no-state"

#define KJVM_HEAP_MAX	(4ULL << 30)
#define KJVM_SIZE_MAX	(1ULL << 46)

#define KJVM_MAX_GC_THREADS 256

/*
 * X(HotSpot's name, field, type, default, least, most, help)
 *
 * A BOOL is -XX:+Name or -XX:-Name. A SIZE or a COUNT is -XX:Name=VALUE, where
 * k, m, g or t may follow the number. A default of 0 that is out of range means
 * "not given". A TEXT is -XX:Name=TEXT; read it with kjvm_option_text().
 */
#define KJVM_FLAGS(X)										\
	X(MaxHeapSize, max_heap_size, SIZE, SZ_64M, SZ_2M, KJVM_HEAP_MAX,			\
	  "largest size of the heap")								\
	X(InitialHeapSize, initial_heap_size, SIZE, 0, SZ_1M, KJVM_HEAP_MAX,			\
	  "first and smallest size of the heap")						\
	X(NewSize, new_size, SIZE, 0, SZ_64K, KJVM_HEAP_MAX,					\
	  "first size of the young generation")							\
	X(MaxNewSize, max_new_size, SIZE, 0, SZ_64K, KJVM_HEAP_MAX,				\
	  "largest size of the young generation")						\
	X(NewRatio, new_ratio, COUNT, 2, 1, 1024,						\
	  "how many times larger the old generation is than the young")				\
	X(SurvivorRatio, survivor_ratio, COUNT, 8, 1, 1024,					\
	  "how many times larger Eden is than one survivor space")				\
	X(UseSerialGC, use_serial_gc, BOOL, false, 0, 1,					\
	  "use the Serial and Serial Old collectors")						\
	X(UseParNewGC, use_par_new_gc, BOOL, false, 0, 1,					\
	  "use ParNew, with Serial Old or CMS; on with UseConcMarkSweepGC")			\
	X(UseParallelGC, use_parallel_gc, BOOL, true, 0, 1,					\
	  "use Parallel Scavenge, unless another collector is chosen")				\
	X(UseParallelOldGC, use_parallel_old_gc, BOOL, true, 0, 1,				\
	  "with Parallel Scavenge, use Parallel Old instead of Serial Old")			\
	X(UseConcMarkSweepGC, use_conc_mark_sweep_gc, BOOL, false, 0, 1,			\
	  "use CMS, which marks and sweeps the old generation while the program runs")		\
	X(UseG1GC, use_g1_gc, BOOL, false, 0, 1,						\
	  "use G1, which collects the regions with the most garbage within a pause goal")	\
	X(ParallelGCThreads, parallel_gc_threads, COUNT, 0, 1, KJVM_MAX_GC_THREADS,		\
	  "threads that share a parallel collection; by default one for each CPU")		\
	X(ConcGCThreads, conc_gc_threads, COUNT, 0, 1, KJVM_MAX_GC_THREADS,			\
	  "threads that mark while the program runs; by default ParallelGCThreads / 4")		\
	X(UseAdaptiveSizePolicy, use_adaptive_size_policy, BOOL, true, 0, 1,			\
	  "let Parallel Scavenge resize the generations to meet its goals")			\
	X(MaxGCPauseMillis, max_gc_pause_millis, COUNT, 0, 1, S32_MAX,				\
	  "the goal for the longest young pause; 200 under G1")					\
	X(GCTimeRatio, gc_time_ratio, COUNT, 99, 0, 100000,					\
	  "aim to spend at most 1 / (1 + this) of the time collecting; 9 under G1")		\
	X(MinSurvivorRatio, min_survivor_ratio, COUNT, 3, 3, 1024,				\
	  "Parallel Scavenge keeps a survivor space within 1 / this of the young generation")	\
	X(InitialTenuringThreshold, initial_tenuring_threshold, COUNT, 7, 0, 15,		\
	  "the age at which Parallel Scavenge promotes objects, until it adapts that age")	\
	X(PrintAdaptiveSizePolicy, print_adaptive_size_policy, BOOL, false, 0, 1,		\
	  "log the costs that Parallel Scavenge measures and the sizes that it chooses")	\
	X(UseGCOverheadLimit, use_gc_overhead_limit, BOOL, true, 0, 1,				\
	  "let Parallel Scavenge throw OutOfMemoryError when collections gain too little")	\
	X(GCTimeLimit, gc_time_limit, COUNT, 98, 0, 100,					\
	  "for UseGCOverheadLimit: collections take more than this percentage of the time")	\
	X(GCHeapFreeLimit, gc_heap_free_limit, COUNT, 2, 0, 100,				\
	  "for UseGCOverheadLimit: less than this percentage of each generation is free")	\
	X(CMSInitiatingOccupancyFraction, cms_initiating_occupancy_fraction, COUNT, 92, 0, 100,	\
	  "CMS starts a cycle when this percentage of the old generation is in use")		\
	X(UseCMSInitiatingOccupancyOnly, use_cms_initiating_occupancy_only, BOOL, false, 0, 1,	\
	  "keep CMS from starting a cycle earlier because of its own estimates")		\
	X(UseCMSCompactAtFullCollection, use_cms_compact_at_full_collection, BOOL, true, 0, 1,	\
	  "under CMS, let full collections compact the old generation")				\
	X(CMSFullGCsBeforeCompaction, cms_full_gcs_before_compaction, COUNT, 0, 0, S32_MAX,	\
	  "under CMS, how many full collections only sweep before one compacts")		\
	X(CMSPrecleaningEnabled, cms_precleaning_enabled, BOOL, true, 0, 1,			\
	  "let CMS rescan changed objects while the program runs, to shorten its remark")	\
	X(CMSMaxAbortablePrecleanTime, cms_max_abortable_preclean_time,				\
	  COUNT, 5000, 0, S32_MAX,								\
	  "most milliseconds that CMS waits for Eden to fill before its remark pause")		\
	X(CMSScheduleRemarkEdenSizeThreshold, cms_schedule_remark_eden_size_threshold,		\
	  SIZE, SZ_2M, 0, KJVM_HEAP_MAX,							\
	  "CMS does not wait before its remark pause if Eden holds less than this")		\
	X(CMSScheduleRemarkEdenPenetration, cms_schedule_remark_eden_penetration,		\
	  COUNT, 50, 0, 100,									\
	  "CMS starts its remark pause when this percentage of Eden is in use")			\
	X(CMSParallelRemarkEnabled, cms_parallel_remark_enabled, BOOL, true, 0, 1,		\
	  "run CMS's remark pause on ParallelGCThreads threads")				\
	X(CMSClassUnloadingEnabled, cms_class_unloading_enabled, BOOL, true, 0, 1,		\
	  "unload classes in CMS's concurrent cycles too")					\
	X(CMSScavengeBeforeRemark, cms_scavenge_before_remark, BOOL, false, 0, 1,		\
	  "run a young collection before CMS's remark pause")					\
	X(G1HeapRegionSize, g1_heap_region_size, SIZE, 0, SZ_64K, SZ_32M,			\
	  "size of G1's regions, a power of two; the default depends on the heap's size")	\
	X(InitiatingHeapOccupancyPercent, initiating_heap_occupancy_percent, COUNT, 45, 0, 100,	\
	  "G1 starts marking when old objects fill this percentage of the heap")		\
	X(G1NewSizePercent, g1_new_size_percent, COUNT, 5, 0, 100,				\
	  "smallest size of G1's young generation, as a percentage of the heap")		\
	X(G1MaxNewSizePercent, g1_max_new_size_percent, COUNT, 60, 0, 100,			\
	  "largest size of G1's young generation, as a percentage of the heap")			\
	X(G1ReservePercent, g1_reserve_percent, COUNT, 10, 0, 50,				\
	  "percentage of the heap that G1 keeps free for evacuation")				\
	X(G1HeapWastePercent, g1_heap_waste_percent, COUNT, 5, 0, 100,				\
	  "G1 stops mixed collections when they could free only this percentage of the heap")	\
	X(G1MixedGCCountTarget, g1_mixed_gc_count_target, COUNT, 8, 1, 1024,			\
	  "most mixed collections that G1 runs after one concurrent cycle")			\
	X(G1MixedGCLiveThresholdPercent, g1_mixed_gc_live_threshold_percent, COUNT, 85, 0, 100,	\
	  "G1's mixed collections skip a region if more than this percentage of it is alive")	\
	X(G1OldCSetRegionThresholdPercent, g1_old_cset_threshold_percent, COUNT, 10, 1, 100,	\
	  "most old regions in one mixed collection, as a percentage of all regions")		\
	X(G1EagerReclaimHumongousObjects, g1_eager_reclaim_humongous, BOOL, true, 0, 1,		\
	  "let G1's young collections free dead humongous arrays of primitives")		\
	X(G1RSetRegionEntries, g1_rset_region_entries, COUNT, 0, 1, SZ_64K,			\
	  "entries in a G1 remembered set, beyond which it records only whole regions")		\
	X(G1SATBBufferSize, g1_satb_buffer_size, COUNT, 1024, 1, SZ_64K,			\
	  "how many overwritten references each CPU buffers while G1 is marking")		\
	X(MinHeapFreeRatio, min_heap_free_ratio, COUNT, 40, 0, 100,				\
	  "grow the old generation if less than this percentage of it is free")			\
	X(MaxHeapFreeRatio, max_heap_free_ratio, COUNT, 70, 0, 100,				\
	  "shrink the old generation if more than this percentage of it is free")		\
	X(IdleGCDelayMillis, idle_gc_delay_millis, COUNT, 250, 0, 3600000,			\
	  "a resident VM that allocates nothing for this long shrinks its heap; 0 for never")	\
	X(UseTLAB, use_tlab, BOOL, true, 0, 1,							\
	  "allocate from a buffer for each CPU")						\
	X(PretenureSizeThreshold, pretenure_size_threshold, SIZE, 0, 0, KJVM_HEAP_MAX,		\
	  "objects larger than this start in the old generation; 0 for no such rule")		\
	X(MaxTenuringThreshold, max_tenuring_threshold, COUNT, 15, 0, 15,			\
	  "most young collections that an object survives before its promotion")		\
	X(TargetSurvivorRatio, target_survivor_ratio, COUNT, 50, 0, 100,			\
	  "promote objects earlier if more than this percentage of a survivor space is used")	\
	X(HandlePromotionFailure, handle_promotion_failure, BOOL, true, 0, 1,			\
	  "run a young collection if the old generation has room for an average promotion")	\
	X(SoftRefLRUPolicyMSPerMB, soft_ref_lru_policy_ms_per_mb, COUNT, 1000, 0, S32_MAX,	\
	  "milliseconds that an unused soft reference is kept, for each free MiB of heap")	\
	X(DisableExplicitGC, disable_explicit_gc, BOOL, false, 0, 1,				\
	  "make System.gc() do nothing")							\
	X(ExplicitGCInvokesConcurrent, explicit_gc_invokes_concurrent, BOOL, false, 0, 1,	\
	  "under CMS and G1, make System.gc() run a concurrent cycle")				\
	X(ClassUnloading, class_unloading, BOOL, true, 0, 1,					\
	  "unload classes in full collections")							\
	X(MarkStackSize, mark_stack_size, COUNT, 0, 2, SZ_16M,					\
	  "entries of the mark stack; a small one only slows marking down")			\
	X(VerifyBeforeGC, verify_before_gc, BOOL, false, 0, 1,					\
	  "check the heap before each collection")						\
	X(VerifyAfterGC, verify_after_gc, BOOL, false, 0, 1,					\
	  "check the heap after each collection")						\
	X(GCALotInterval, gc_alot_interval, COUNT, 0, 0, 1000000000,				\
	  "collect at every Nth allocation; 0 for never")					\
	X(PromotionFailureALot, promotion_failure_alot, BOOL, false, 0, 1,			\
	  "make every fifth young collection run out of room midway")				\
	X(G1EvacuationFailureALot, g1_evacuation_failure_alot, BOOL, false, 0, 1,		\
	  "make some of G1's evacuations run out of room midway")				\
	X(G1EvacuationFailureALotCount, g1_evacuation_failure_alot_count,			\
	  COUNT, 1000, 1, 1000000000,								\
	  "with G1EvacuationFailureALot, refuse every Nth request for room to copy into")	\
	X(ConcGCPhaseDelayMillis, conc_gc_phase_delay_millis, COUNT, 0, 0, S32_MAX,		\
	  "delay each concurrent phase, to test what happens when a cycle is late")		\
	X(PrintGC, print_gc, BOOL, false, 0, 1,							\
	  "log each collection")								\
	X(PrintGCDetails, print_gc_details, BOOL, false, 0, 1,					\
	  "log each generation of each collection, and the heap at exit")			\
	X(PrintGCTimeStamps, print_gc_time_stamps, BOOL, false, 0, 1,				\
	  "add the seconds since the VM's start to the log of collections")			\
	X(PrintTenuringDistribution, print_tenuring_distribution, BOOL, false, 0, 1,		\
	  "log the ages of the objects that survive each young collection")			\
	X(PrintTLAB, print_tlab, BOOL, false, 0, 1,						\
	  "log the use of each CPU's allocation buffers")					\
	X(PrintReferenceGC, print_reference_gc, BOOL, false, 0, 1,				\
	  "with PrintGCDetails, log the processing of each kind of reference")			\
	X(PrintGCApplicationStoppedTime, print_gc_application_stopped_time, BOOL, false, 0, 1,	\
	  "log how long the threads are stopped at each safepoint")				\
	X(TraceClassLoading, trace_class_loading, BOOL, false, 0, 1,				\
	  "log each class that is loaded")							\
	X(TraceClassUnloading, trace_class_unloading, BOOL, false, 0, 1,			\
	  "log each class that is unloaded")							\
	X(UseCompiler, use_compiler, BOOL, true, 0, 1,						\
	  "compile hot methods to native code")							\
	X(CompileAll, compile_all, BOOL, false, 0, 1,						\
	  "compile each method at its second call")						\
	X(BackgroundCompilation, background_compilation, BOOL, true, 0, 1,			\
	  "interpret a hot method until its native code is ready, instead of waiting")		\
	X(CompileThreshold, compile_threshold, COUNT, 10000, 1, S32_MAX,			\
	  "calls and loop iterations after which a method is compiled")				\
	X(CompileCommand, compile_command, TEXT, 0, 0, 0,					\
	  "COMMAND,METHOD: exclude, compileonly, dontinline, inline or print that method")	\
	X(ReservedCodeCacheSize, reserved_code_cache_size, SIZE, 48 * SZ_1M, SZ_16K, SZ_2G,	\
	  "most memory for compiled methods")							\
	X(Inline, inline_methods, BOOL, true, 0, 1,						\
	  "compile small methods into their callers")						\
	X(DoEscapeAnalysis, do_escape_analysis, BOOL, true, 0, 1,				\
	  "let compiled code do without objects that no other code can see")			\
	X(AssumeSlowReturns, assume_slow_returns, BOOL, false, 0, 1,				\
	  "interpret float-heavy methods, as on a CPU whose returns are slow")			\
	X(PrintCompilation, print_compilation, BOOL, false, 0, 1,				\
	  "log each method that is compiled")							\
	X(DeoptimizeALot, deoptimize_a_lot, BOOL, false, 0, 1,					\
	  "leave compiled code for the interpreter at every chance, to test that")		\
	X(PrintTranslation, print_translation, BOOL, false, 0, 1,				\
	  "log the interpreter's instructions for each method that is translated")		\
	X(VerifyTranslation, verify_translation, BOOL, false, 0, 1,				\
	  "check each translated method, and end the VM if kjvm has translated it wrongly")	\
	X(UseCage, use_cage, BOOL, true, 0, 1,							\
	  "keep the program's accesses in the VM's own memory, even speculative ones")		\
	X(FieldsAllocationStyle, fields_allocation_style, COUNT, 1, 0, 2,			\
	  "reference fields come first (0), last (1) or next to the superclass's (2)")		\
	X(CompactFields, compact_fields, BOOL, true, 0, 1,					\
	  "put small fields into the gap before the longs and doubles")				\
	X(UseBiasedLocking, use_biased_locking, BOOL, true, 0, 1,				\
	  "make locking cheaper for an object that only one thread has ever locked")		\
	X(BiasedLockingStartupDelay, biased_locking_startup_delay, COUNT, 4000, 0, S32_MAX,	\
	  "milliseconds after the VM's start before new objects can be biased")			\
	X(BiasedLockingBulkRebiasThreshold, bulk_rebias_threshold, COUNT, 20, 0, S32_MAX,	\
	  "revoked biases after which a class's objects may be biased to another thread")	\
	X(BiasedLockingBulkRevokeThreshold, bulk_revoke_threshold, COUNT, 40, 0, S32_MAX,	\
	  "revoked biases after which a class's objects are never biased again")		\
	X(BiasedLockingDecayTime, biased_locking_decay_time, COUNT, 25000, 0, S32_MAX,		\
	  "milliseconds after a bulk rebias at which a class's count of revocations restarts")	\
	X(ThreadStackSize, thread_stack_size, KILOBYTES, SZ_1M, SZ_64K, SZ_64M,			\
	  "largest size of a thread's Java stack")						\
	X(MetaspaceSize, metaspace_size, SIZE, 21 * SZ_1M, 0, KJVM_SIZE_MAX,			\
	  "memory for classes at which a collection first runs to unload unused ones")		\
	X(MaxMetaspaceSize, max_metaspace_size, SIZE, 0, SZ_64K, KJVM_SIZE_MAX,			\
	  "most memory for classes")								\
	X(MaxDirectMemorySize, max_direct_memory_size, SIZE, 0, 0, KJVM_SIZE_MAX,		\
	  "most memory for direct buffers")							\
	X(MemoryLimit, memory_limit, SIZE, 0, SZ_4M, KJVM_SIZE_MAX,				\
	  "most kernel memory for the whole VM")						\
	X(ThreadLimit, thread_limit, COUNT, 8192, 16, 65536,					\
	  "most kernel threads at once")							\
	X(LogSize, log_size, SIZE, SZ_256K, SZ_4K, SZ_64M,					\
	  "how much of its latest output a resident VM keeps")					\
	X(ExitOnOutOfMemoryError, exit_on_out_of_memory_error, BOOL, false, 0, 1,		\
	  "end the VM with status 3 at the first OutOfMemoryError")				\
	X(HeapDumpOnOutOfMemoryError, heap_dump_on_out_of_memory_error, BOOL, false, 0, 1,	\
	  "have the launcher dump the heap at the first OutOfMemoryError")			\
	X(HeapDumpPath, heap_dump_path, TEXT, 0, 0, 0,						\
	  "the file for HeapDumpOnOutOfMemoryError, or its folder")				\
	X(NativeMemoryTracking, native_memory_tracking, TEXT, 0, 0, 0,				\
	  "off, or summary to enable jcmd's command VM.native_memory")				\
	X(DisableAttachMechanism, disable_attach_mechanism, BOOL, false, 0, 1,			\
	  "keep the JDK's jcmd, jmap and jstack from attaching to the launcher")		\
	X(ShowCodeDetailsInExceptionMessages, show_code_details, BOOL, true, 0, 1,		\
	  "say what was null in a NullPointerException")					\
	X(UsePerfData, use_perf_data, BOOL, true, 0, 1,						\
	  "publish counters for the JDK's jps and jstat, in /tmp/hsperfdata_USER")		\
	X(PerfDisableSharedMem, perf_disable_shared_mem, BOOL, false, 0, 1,			\
	  "do not publish the counters of UsePerfData")						\
	X(PerfDataSamplingInterval, perf_data_sampling_interval, COUNT, 50, 10, 60000,		\
	  "milliseconds between two updates of the counters of UsePerfData")			\
	X(PrintFlagsFinal, print_flags_final, BOOL, false, 0, 1,				\
	  "print all flags at the start")

#define KJVM_FLAG_TYPE_BOOL		bool
#define KJVM_FLAG_TYPE_COUNT		u64
#define KJVM_FLAG_TYPE_SIZE		u64
#define KJVM_FLAG_TYPE_TEXT		u64	/* the text's offset in the list, or 0 */
#define KJVM_FLAG_TYPE_KILOBYTES	u64	/* -XX: counts in KiB; the field is in bytes */

enum kjvm_flag {
#define KJVM_FLAG_ENUM(name, ...) KJVM_FLAG_##name,
	KJVM_FLAGS(KJVM_FLAG_ENUM)
#undef KJVM_FLAG_ENUM
	KJVM_NR_FLAGS
};

/*
 * Constant once parsed. Beside a field for each flag:
 *
 * @given: which flags the command line set
 * @list: the options as they came
 * @grants: a bit for each enum kjvm_grant of --allow
 * @name: of --name, or NULL
 * @cpu_limit_ms: of --cpu-limit, or 0
 * @cpu_limit_text: the same in seconds, as it was typed
 * @no_restart: --restart=no was given
 * @no_state: --no-state was given
 *
 * The parser derives @memory_limit and @max_direct_memory_size if they were not
 * given, fits a default @max_heap_size to -Xms, -Xmn and the limit, and ensures
 * that the heap's sizes agree. @initial_heap_size, @new_size, @max_new_size and
 * @max_metaspace_size stay 0 if not given. Nothing is aligned. Exactly one of
 * @use_serial_gc, @use_par_new_gc, @use_parallel_gc and @use_g1_gc is on, unless
 * @use_conc_mark_sweep_gc is: then @use_par_new_gc alone may be on too. The device
 * turns @use_compiler off for a user who may not have the compiler.
 */
struct kjvm_options {
#define KJVM_FLAG_FIELD(name, field, type, ...) KJVM_FLAG_TYPE_##type field;
	KJVM_FLAGS(KJVM_FLAG_FIELD)
#undef KJVM_FLAG_FIELD
	bool given[KJVM_NR_FLAGS];
	struct kjvm_strings list;
	u32 grants;
	const char *name;
	u64 cpu_limit_ms;
	const char *cpu_limit_text;
	bool no_restart, no_state;
};

#define kjvm_option_given(options, name) ((options)->given[KJVM_FLAG_##name])

/* The text behind the field of a TEXT flag; empty if it was not given. */
static inline const char *kjvm_option_text(const struct kjvm_options *options, u64 field)
{
	return field ? options->list.bytes + field : "";
}

/* @list must outlive @options. Returns 0 or -EINVAL. May sleep. */
int kjvm_options_parse(struct kjvm_options *options, const struct kjvm_strings *list,
		       struct kjvm_error *error);

/* Like snprintf(): the help for all options. */
size_t kjvm_options_help(char *text, size_t size);

/**
 * kjvm_options_assertions() - whether -ea and the related options enable a class's assertions
 * @options: the options
 * @class: a name such as "java/lang/Object"
 * @system: the boot loader defined it
 */
bool kjvm_options_assertions(const struct kjvm_options *options, struct kjvm_name class,
			     bool system);

enum kjvm_compile_command {
	KJVM_COMPILE_EXCLUDE,		/* also holds for what compileonly leaves out */
	KJVM_COMPILE_DONTINLINE,
	KJVM_COMPILE_INLINE,
	KJVM_COMPILE_PRINT,
	KJVM_COMPILE_ONLY,
	KJVM_COMPILE_QUIET,
};

/* Whether -XX:CompileCommand gives @command for a method. @class is such as "java/lang/Object". */
bool kjvm_compile_command(const struct kjvm_options *options, enum kjvm_compile_command command,
			  struct kjvm_name class, struct kjvm_name method,
			  struct kjvm_name descriptor);

enum kjvm_assertion_scope {
	KJVM_ASSERT_USER,	/* -ea */
	KJVM_ASSERT_SYSTEM,	/* -esa */
	KJVM_ASSERT_PACKAGE,	/* -ea:name... */
	KJVM_ASSERT_CLASS,	/* -ea:name */
};

/* @name has dots, as it was typed, less the "..." of a package. */
struct kjvm_assertion_rule {
	enum kjvm_assertion_scope scope;
	struct kjvm_name name;
	bool enable;
};

/* Whether @option, one of the options' @list, is such a rule; if so, which. */
bool kjvm_assertion_rule_parse(const char *option, struct kjvm_assertion_rule *rule);

#endif
