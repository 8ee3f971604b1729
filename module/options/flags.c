// SPDX-License-Identifier: GPL-2.0
/*
 * The parser's tables. The one for -XX flags is generated from options/options.h, where a new flag
 * goes. The other spellings, and HotSpot's options that kjvm lacks, are listed here.
 */

#include <linux/kernel.h>

#include "options/flags.h"

const struct kjvm_flag_row kjvm_flags[KJVM_NR_FLAGS] = {
#define FLAG_ROW(flag_name, field, type, initial, least, most, help)			\
	{ #flag_name, help, KJVM_FLAG_KIND_##type, offsetof(struct kjvm_options, field),	\
	  initial, least, most },
	KJVM_FLAGS(FLAG_ROW)
#undef FLAG_ROW
};

const struct kjvm_flag_alias kjvm_flag_aliases[] = {
	{ "-Xmx",		KJVM_FLAG_MaxHeapSize },
	{ "-Xms",		KJVM_FLAG_InitialHeapSize },
	{ "-Xmn",		KJVM_FLAG_NewSize },
	{ "-Xmn",		KJVM_FLAG_MaxNewSize },
	{ "-Xss",		KJVM_FLAG_ThreadStackSize },
	{ "--memory-limit=",	KJVM_FLAG_MemoryLimit },
	{ "-verbose:gc",	KJVM_FLAG_PrintGC },
	{ "-Xlog:gc",		KJVM_FLAG_PrintGC },
	{ "-Xnoclassgc",	KJVM_FLAG_ClassUnloading, .off = true },
	{ "-Xint",		KJVM_FLAG_UseCompiler, .off = true },
	{ "-Xint",		KJVM_FLAG_CompileAll, .off = true },
	{ "-Xmixed",		KJVM_FLAG_UseCompiler },
	{ "-Xmixed",		KJVM_FLAG_CompileAll, .off = true },
	{ "-Xcomp",		KJVM_FLAG_UseCompiler },
	{ "-Xcomp",		KJVM_FLAG_CompileAll },
	{ "-Xbatch",		KJVM_FLAG_BackgroundCompilation, .off = true },
	{ "-verbose:class",	KJVM_FLAG_TraceClassLoading },
	{ "-verbose:class",	KJVM_FLAG_TraceClassUnloading },
	{ "-verbose",		KJVM_FLAG_TraceClassLoading },
	{ "-verbose",		KJVM_FLAG_TraceClassUnloading },
	{}
};

#define HOLDS(pattern)		{ pattern, KJVM_FOREIGN_HOLDS }
#define IGNORED(pattern, why)	{ pattern, KJVM_FOREIGN_IGNORED, why }
#define REFUSED(pattern, why)	{ pattern, KJVM_FOREIGN_REFUSED, why }

#define ONE_COMPILER	"kjvm has one compiler, on one thread"
#define NO_NATIVE_CODE	"kjvm loads no agents and no native code"
#define NO_COLLECTOR	"that collector is not available; " KJVM_COLLECTOR_CHOICES
#define SEALED		"nothing may open or replace the library's modules"
#define VERIFIED	"all classes but the library's are always verified"

const struct kjvm_foreign_option kjvm_foreign_options[] = {
	HOLDS("-server"),
	HOLDS("-Xrs"),
	HOLDS("-Xshare:off"),
	HOLDS("-Xshare:auto"),
	HOLDS("-Xverify:remote"),
	HOLDS("-XX:-TieredCompilation"),
	HOLDS("-XX:-OmitStackTraceInFastThrow"),
	HOLDS("-XX:-ScavengeBeforeFullGC"),
	HOLDS("-XX:-ParallelRefProcEnabled"),
	HOLDS("-XX:+UseCompressedOops"),
	HOLDS("-XX:+UseCompressedClassPointers"),
	HOLDS("-XX:+CMSConcurrentMTEnabled"),
	HOLDS("-XX:+CMSEdenChunksRecordAlways"),
	HOLDS("-XX:+UnlockDiagnosticVMOptions"),
	HOLDS("-XX:+UnlockExperimentalVMOptions"),

	IGNORED("-client", ONE_COMPILER),
	IGNORED("-XX:+TieredCompilation", ONE_COMPILER),
	IGNORED("-XX:TieredStopAtLevel=*", ONE_COMPILER),
	IGNORED("-XX:CICompilerCount=*", ONE_COMPILER),
	IGNORED("-Xshare:on", "the library is shared without an archive"),
	IGNORED("-XX:SharedArchiveFile=*", "the library is shared without an archive"),
	IGNORED("-noverify", VERIFIED),
	IGNORED("-Xverify:none", VERIFIED),
	IGNORED("-Xverify:all", VERIFIED),
	IGNORED("-Xcheck:jni", NO_NATIVE_CODE),
	IGNORED("-verbose:jni", NO_NATIVE_CODE),
	IGNORED("-XX:-UseCompressedOops", "references always have 32 bits"),
	IGNORED("-XX:+AlwaysPreTouch", "the heap is never paged out"),
	IGNORED("-XX:MaxRAMPercentage=*", "the heap's size is set by -Xmx"),
	IGNORED("-XX:+CMSParallelInitialMarkEnabled", "the initial mark runs on one thread"),
	IGNORED("-XX:CMSWaitDuration=*", "no timer starts a cycle"),
	IGNORED("-XX:+ScavengeBeforeFullGC", "a full collection covers the young generation"),
	IGNORED("-XX:+ParallelRefProcEnabled", "one thread processes the references"),
	IGNORED("-XX:+CMSIncrementalMode", "the kernel's scheduler shares out the CPUs"),
	IGNORED("-XX:+UseStringDeduplication", "strings are not deduplicated"),
	IGNORED("-XX:+PrintGCDateStamps", "the log has only -XX:+PrintGCTimeStamps"),
	IGNORED("-XX:+PrintHeapAtGC", "-XX:+PrintGCDetails prints the heap only at exit"),
	IGNORED("--illegal-access=*", SEALED),

	REFUSED("-XX:+UseShenandoahGC", NO_COLLECTOR),
	REFUSED("-XX:+UseZGC", NO_COLLECTOR),
	REFUSED("--add-opens*", SEALED),
	REFUSED("--add-exports*", SEALED),
	REFUSED("--add-reads*", SEALED),
	REFUSED("--patch-module*", SEALED),
	REFUSED("--upgrade-module-path*", SEALED),
	REFUSED("-Xbootclasspath*", SEALED),
	REFUSED("-agentlib:*", NO_NATIVE_CODE),
	REFUSED("-agentpath:*", NO_NATIVE_CODE),
	REFUSED("-javaagent:*", NO_NATIVE_CODE),
	REFUSED("--enable-preview", "kjvm has no preview features"),
	{}
};

bool kjvm_foreign_option_matches(const struct kjvm_foreign_option *row, const char *option)
{
	size_t last = strlen(row->pattern) - 1;

	if (row->pattern[last] == '*')
		return !strncmp(option, row->pattern, last);
	return !strcmp(option, row->pattern);
}

u64 kjvm_flag_get(const struct kjvm_options *options, enum kjvm_flag flag)
{
	const void *field = (const void *)options + kjvm_flags[flag].offset;

	if (kjvm_flags[flag].kind == KJVM_FLAG_KIND_BOOL)
		return *(const bool *)field;
	return *(const u64 *)field;
}

void kjvm_flag_set(struct kjvm_options *options, enum kjvm_flag flag, u64 value)
{
	void *field = (void *)options + kjvm_flags[flag].offset;

	if (kjvm_flags[flag].kind == KJVM_FLAG_KIND_BOOL)
		*(bool *)field = value;
	else
		*(u64 *)field = value;
}

struct kjvm_amount kjvm_amount_of(enum kjvm_flag_kind kind, u64 value)
{
	static const char * const units[] = { "", "k", "m", "g", "t" };
	struct kjvm_amount amount;
	size_t unit = 0;

	while (kind != KJVM_FLAG_KIND_COUNT && value && IS_ALIGNED(value, SZ_1K) &&
	       unit + 1 < ARRAY_SIZE(units)) {
		value >>= 10;
		unit++;
	}
	snprintf(amount.text, sizeof(amount.text), "%llu%s", value, units[unit]);
	return amount;
}
