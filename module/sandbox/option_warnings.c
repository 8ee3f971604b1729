// SPDX-License-Identifier: GPL-2.0
/*
 * What a new VM logs about its options: a warning for each one that has no effect, such as a flag
 * of another collector, and -XX:+PrintFlagsFinal.
 */

#include <linux/kernel.h>

#include "options/flags.h"
#include "sandbox/sandbox.h"

#define MAX_COMMAND_LINES 64

/* The collector configurations that matter here. A VM has exactly one of these bits. */
enum {
	SERIAL		= BIT(0),
	PAR_NEW		= BIT(1),
	STEADY_SCAVENGE	= BIT(2),
	ADAPTIVE	= BIT(3),
	CMS		= BIT(4),
	G1		= BIT(5),

	SCAVENGE	= STEADY_SCAVENGE | ADAPTIVE,
};

#define FOR_SCAVENGE	SCAVENGE, "Parallel Scavenge"
#define FOR_ADAPTIVE	ADAPTIVE, "Parallel Scavenge with -XX:+UseAdaptiveSizePolicy"
#define FOR_GOALS	(ADAPTIVE | G1), "Parallel Scavenge with -XX:+UseAdaptiveSizePolicy, and G1"
#define FOR_CMS		CMS, "-XX:+UseConcMarkSweepGC"
#define FOR_G1		G1, "-XX:+UseG1GC"
#define FOR_CONCURRENT	(CMS | G1), "-XX:+UseConcMarkSweepGC and -XX:+UseG1GC"
#define NOT_FOR_SERIAL	~SERIAL, "the collectors other than Serial"
#define NOT_FOR_STEADY	~STEADY_SCAVENGE, "the collectors that adapt their tenuring threshold"
#define NOT_FOR_G1	~G1, "the collectors other than G1"

/* A flag that is not here is for all collectors. */
static const struct {
	enum kjvm_flag flag;
	u32 users;
	const char *names;
} uses[] = {
	{ KJVM_FLAG_ParallelGCThreads,			NOT_FOR_SERIAL },
	{ KJVM_FLAG_TargetSurvivorRatio,		NOT_FOR_STEADY },
	{ KJVM_FLAG_PromotionFailureALot,		NOT_FOR_G1 },
	{ KJVM_FLAG_HandlePromotionFailure,		NOT_FOR_G1 },
	{ KJVM_FLAG_PretenureSizeThreshold,		NOT_FOR_G1 },
	{ KJVM_FLAG_UseAdaptiveSizePolicy,		FOR_SCAVENGE },
	{ KJVM_FLAG_InitialTenuringThreshold,		FOR_SCAVENGE },
	{ KJVM_FLAG_UseGCOverheadLimit,			FOR_SCAVENGE },
	{ KJVM_FLAG_GCTimeLimit,			FOR_SCAVENGE },
	{ KJVM_FLAG_GCHeapFreeLimit,			FOR_SCAVENGE },
	{ KJVM_FLAG_MinSurvivorRatio,			FOR_ADAPTIVE },
	{ KJVM_FLAG_PrintAdaptiveSizePolicy,		FOR_ADAPTIVE },
	{ KJVM_FLAG_MaxGCPauseMillis,			FOR_GOALS },
	{ KJVM_FLAG_GCTimeRatio,			FOR_GOALS },
	{ KJVM_FLAG_ConcGCThreads,			FOR_CONCURRENT },
	{ KJVM_FLAG_ExplicitGCInvokesConcurrent,	FOR_CONCURRENT },
	{ KJVM_FLAG_ConcGCPhaseDelayMillis,		FOR_CONCURRENT },
	{ KJVM_FLAG_CMSInitiatingOccupancyFraction,	FOR_CMS },
	{ KJVM_FLAG_UseCMSInitiatingOccupancyOnly,	FOR_CMS },
	{ KJVM_FLAG_UseCMSCompactAtFullCollection,	FOR_CMS },
	{ KJVM_FLAG_CMSFullGCsBeforeCompaction,		FOR_CMS },
	{ KJVM_FLAG_CMSPrecleaningEnabled,		FOR_CMS },
	{ KJVM_FLAG_CMSMaxAbortablePrecleanTime,	FOR_CMS },
	{ KJVM_FLAG_CMSScheduleRemarkEdenSizeThreshold,	FOR_CMS },
	{ KJVM_FLAG_CMSScheduleRemarkEdenPenetration,	FOR_CMS },
	{ KJVM_FLAG_CMSParallelRemarkEnabled,		FOR_CMS },
	{ KJVM_FLAG_CMSClassUnloadingEnabled,		FOR_CMS },
	{ KJVM_FLAG_CMSScavengeBeforeRemark,		FOR_CMS },
	{ KJVM_FLAG_G1HeapRegionSize,			FOR_G1 },
	{ KJVM_FLAG_InitiatingHeapOccupancyPercent,	FOR_G1 },
	{ KJVM_FLAG_G1NewSizePercent,			FOR_G1 },
	{ KJVM_FLAG_G1MaxNewSizePercent,		FOR_G1 },
	{ KJVM_FLAG_G1ReservePercent,			FOR_G1 },
	{ KJVM_FLAG_G1HeapWastePercent,			FOR_G1 },
	{ KJVM_FLAG_G1MixedGCCountTarget,		FOR_G1 },
	{ KJVM_FLAG_G1MixedGCLiveThresholdPercent,	FOR_G1 },
	{ KJVM_FLAG_G1EvacuationFailureALot,		FOR_G1 },
	{ KJVM_FLAG_G1EvacuationFailureALotCount,	FOR_G1 },
	{ KJVM_FLAG_G1OldCSetRegionThresholdPercent,	FOR_G1 },
	{ KJVM_FLAG_G1EagerReclaimHumongousObjects,	FOR_G1 },
	{ KJVM_FLAG_G1RSetRegionEntries,		FOR_G1 },
	{ KJVM_FLAG_G1SATBBufferSize,			FOR_G1 },
};

static u32 collectors_of(const struct kjvm_options *options)
{
	if (options->use_g1_gc)
		return G1;
	if (options->use_conc_mark_sweep_gc)
		return CMS;
	if (options->use_parallel_gc)
		return options->use_adaptive_size_policy ? ADAPTIVE : STEADY_SCAVENGE;
	return options->use_par_new_gc ? PAR_NEW : SERIAL;
}

/* Turning off a feature that the collector does not have changes nothing, and needs no warning. */
static bool asks_for_something(const struct kjvm_options *options, enum kjvm_flag flag)
{
	return options->given[flag] &&
	       (kjvm_flags[flag].kind != KJVM_FLAG_KIND_BOOL || kjvm_flag_get(options, flag));
}

static void warn_of_unused_flags(struct kjvm_sandbox *sandbox)
{
	const struct kjvm_options *options = &sandbox->options;

	for (size_t i = 0; i < ARRAY_SIZE(uses); i++) {
		if (!(uses[i].users & collectors_of(options)) &&
		    asks_for_something(options, uses[i].flag))
			kjvm_log(sandbox, KJVM_STREAM_STDERR,
				 "kjvm: warning: ignoring %s: it is for %s\n",
				 kjvm_flags[uses[i].flag].name, uses[i].names);
	}
}

/*
 * Warns at most once for each row of the table. Nobody reads the output yet, so all warnings must
 * fit into its ring.
 */
static void warn_if_given(struct kjvm_sandbox *sandbox, const struct kjvm_foreign_option *row)
{
	const char *option;

	kjvm_strings_for_each(option, &sandbox->options.list) {
		if (kjvm_foreign_option_matches(row, option)) {
			kjvm_log(sandbox, KJVM_STREAM_STDERR,
				 "kjvm: warning: ignoring %.200s: %s\n", option, row->reason);
			break;
		}
	}
	cond_resched();
}

/*
 * Repeats each -XX:CompileCommand as HotSpot does, until one says "quiet", and warns of the wrong
 * ones. Nobody reads the output yet, so there is a limit on the lines.
 */
static void report_compile_commands(struct kjvm_sandbox *sandbox)
{
	struct kjvm_compile_rule rule;
	const char *option;
	bool quiet = false;
	u32 lines = 0;

	kjvm_strings_for_each(option, &sandbox->options.list) {
		if (!kjvm_compile_rule_parse(option, &rule))
			continue;
		quiet |= rule.command == KJVM_COMPILE_QUIET;
		if ((quiet && !rule.mistake) || ++lines > MAX_COMMAND_LINES)
			continue;
		if (rule.mistake)
			kjvm_log(sandbox, KJVM_STREAM_STDERR, "kjvm: warning: ignoring %.200s: %s\n",
				 option, rule.mistake);
		else
			kjvm_log(sandbox, KJVM_STREAM_STDOUT,
				 "CompileCommand: %s %.*s.%.*s%.*s bool %s = %s\n", rule.name,
				 KJVM_NAME_BRIEF(rule.class), KJVM_NAME_BRIEF(rule.method),
				 KJVM_NAME_BRIEF(rule.descriptor), rule.name,
				 rule.value ? "true" : "false");
	}
}

/* Uses the same columns as HotSpot, because scripts parse them. */
static void print_flag(struct kjvm_sandbox *sandbox, enum kjvm_flag flag)
{
	const struct kjvm_flag_row *row = &kjvm_flags[flag];
	u64 value = kjvm_flag_get(&sandbox->options, flag);
	const char *origin = value == row->initial ? "default" : "ergonomic";
	struct kjvm_amount digits;

	kjvm_log(sandbox, KJVM_STREAM_STDOUT, "%9s %-40s = %-30.200s %20s {%s}\n",
		 kjvm_flag_type(flag), row->name, kjvm_flag_text(&sandbox->options, flag, &digits),
		 "{product}", sandbox->options.given[flag] ? "command line" : origin);
}

void kjvm_options_report(struct kjvm_sandbox *sandbox)
{
	for (const struct kjvm_foreign_option *row = kjvm_foreign_options; row->pattern; row++)
		if (row->verdict == KJVM_FOREIGN_IGNORED)
			warn_if_given(sandbox, row);
	warn_of_unused_flags(sandbox);
	report_compile_commands(sandbox);
	if (sandbox->options.compile_all && !sandbox->options.use_compiler)
		kjvm_log(sandbox, KJVM_STREAM_STDERR, "kjvm: warning: %s\n",
			 "ignoring -Xcomp: this VM has no compiler; 'kjvm doctor' says why");
	if (!strcmp(kjvm_option_text(&sandbox->options, sandbox->options.native_memory_tracking),
		    "detail"))
		kjvm_log(sandbox, KJVM_STREAM_STDERR, "kjvm: warning: %s\n",
			 "NativeMemoryTracking=detail gives only the summary");
	if (!sandbox->options.print_flags_final)
		return;
	kjvm_log(sandbox, KJVM_STREAM_STDOUT, "[Global flags]\n");
	for (enum kjvm_flag flag = 0; flag < KJVM_NR_FLAGS; flag++)
		print_flag(sandbox, flag);
}
