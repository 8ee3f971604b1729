// SPDX-License-Identifier: GPL-2.0
/* The tables that jstat prints: the JDK's columns and widths, over a VM's counters. */
#include <string.h>

#include "cli/output/json.h"
#include "columns.h"
#include "reading.h"

#define MAX_COLUMNS 20

enum unit {
	COUNT,
	KIB,
	SECONDS,
	PERCENT,	/* the first counter, of the second */
	CAUSE,
};

/* The value is the sum of the counters. With none, it is "-", as for a counter that a JVM lacks. */
struct column {
	const char *header;
	int width;
	enum unit unit;
	int decimals;
	unsigned int nr_stats;
	enum kjvm_stat stat[3];
	bool header_on_left;
};

enum column_id {
	END,
	TIMESTAMP,
	S0, S1, E, O, M, CCS,
	S0C, S1C, S0U, S1U, EC, EU, OC, OU, MC, MU, CCSC, CCSU,
	NGCMN, NGCMX, NGC, S0CMX, S1CMX, S1C_LEFT, ECMX, OGCMN, OGCMX, OGC,
	MCMN, MCMX, CCSMN, CCSMX,
	TT, MTT, DSS,
	YGC, YGCT, FGC, FGCT, CGC, CGCT, GCT, LGCC, GCC,
	LOADED, LOADED_BYTES, UNLOADED, UNLOADED_BYTES, LOAD_TIME,
	COMPILED, FAILED, INVALID, COMPILE_TIME, FAILED_TYPE, FAILED_METHOD,
};

#define OF(a)		1, { KJVM_STAT_##a }
#define OF2(a, b)	2, { KJVM_STAT_##a, KJVM_STAT_##b }
#define OF3(a, b, c)	3, { KJVM_STAT_##a, KJVM_STAT_##b, KJVM_STAT_##c }

/*
 * There is no compressed class space, Metaspace has no smallest size, and no counter names the
 * last method that could not be compiled.
 */
static const struct column columns[] = {
	[TIMESTAMP]	= { "Timestamp", 15, SECONDS, 1, OF(UPTIME), true },
	[S0]		= { "S0", 6, PERCENT, 2, OF2(S0_USED, S0_CAPACITY) },
	[S1]		= { "S1", 6, PERCENT, 2, OF2(S1_USED, S1_CAPACITY) },
	[E]		= { "E", 6, PERCENT, 2, OF2(EDEN_USED, EDEN_CAPACITY) },
	[O]		= { "O", 6, PERCENT, 2, OF2(OLD_USED, OLD_CAPACITY) },
	[M]		= { "M", 6, PERCENT, 2, OF2(METASPACE_USED, METASPACE_CAPACITY) },
	[CCS]		= { "CCS", 6 },
	[S0C]		= { "S0C", 11, KIB, 1, OF(S0_CAPACITY) },
	[S1C]		= { "S1C", 11, KIB, 1, OF(S1_CAPACITY) },
	[S0U]		= { "S0U", 11, KIB, 1, OF(S0_USED) },
	[S1U]		= { "S1U", 11, KIB, 1, OF(S1_USED) },
	[EC]		= { "EC", 12, KIB, 1, OF(EDEN_CAPACITY) },
	[EU]		= { "EU", 12, KIB, 1, OF(EDEN_USED) },
	[OC]		= { "OC", 12, KIB, 1, OF(OLD_CAPACITY) },
	[OU]		= { "OU", 12, KIB, 1, OF(OLD_USED) },
	[MC]		= { "MC", 10, KIB, 1, OF(METASPACE_CAPACITY) },
	[MU]		= { "MU", 10, KIB, 1, OF(METASPACE_USED) },
	[CCSC]		= { "CCSC", 9 },
	[CCSU]		= { "CCSU", 9 },
	[NGCMN]		= { "NGCMN", 12, KIB, 1, OF(YOUNG_MIN) },
	[NGCMX]		= { "NGCMX", 12, KIB, 1, OF(YOUNG_MAX) },
	[NGC]		= { "NGC", 12, KIB, 1, OF3(EDEN_CAPACITY, S0_CAPACITY, S1_CAPACITY) },
	[S0CMX]		= { "S0CMX", 11, KIB, 1, OF(S0_MAX) },
	[S1CMX]		= { "S1CMX", 11, KIB, 1, OF(S1_MAX) },
	[S1C_LEFT]	= { "S1C", 11, KIB, 1, OF(S1_CAPACITY), true },
	[ECMX]		= { "ECMX", 12, KIB, 1, OF(EDEN_MAX) },
	[OGCMN]		= { "OGCMN", 12, KIB, 1, OF(OLD_MIN) },
	[OGCMX]		= { "OGCMX", 12, KIB, 1, OF(OLD_MAX) },
	[OGC]		= { "OGC", 12, KIB, 1, OF(OLD_CAPACITY) },
	[MCMN]		= { "MCMN", 10 },
	[MCMX]		= { "MCMX", 10, KIB, 1, OF(METASPACE_MAX) },
	[CCSMN]		= { "CCSMN", 9 },
	[CCSMX]		= { "CCSMX", 9 },
	[TT]		= { "TT", 2, COUNT, 0, OF(TENURING_THRESHOLD) },
	[MTT]		= { "MTT", 3, COUNT, 0, OF(MAX_TENURING_THRESHOLD) },
	[DSS]		= { "DSS", 11, KIB, 1, OF(DESIRED_SURVIVOR_SIZE) },
	[YGC]		= { "YGC", 6, COUNT, 0, OF(YOUNG_GC_COUNT) },
	[YGCT]		= { "YGCT", 9, SECONDS, 3, OF(YOUNG_GC_TIME) },
	[FGC]		= { "FGC", 5, COUNT, 0, OF(FULL_GC_COUNT) },
	[FGCT]		= { "FGCT", 9, SECONDS, 3, OF(FULL_GC_TIME) },
	[CGC]		= { "CGC", 5, COUNT, 0, OF(CONCURRENT_GC_COUNT) },
	[CGCT]		= { "CGCT", 9, SECONDS, 3, OF(CONCURRENT_GC_TIME) },
	[GCT]		= { "GCT", 9, SECONDS, 3,
			    OF3(YOUNG_GC_TIME, FULL_GC_TIME, CONCURRENT_GC_TIME) },
	[LGCC]		= { "LGCC", 20, CAUSE, 0, OF(LAST_GC_CAUSE), true },
	[GCC]		= { "GCC", 20, CAUSE, 0, OF(GC_CAUSE), true },
	[LOADED]	= { "Loaded", 6, COUNT, 0, OF(CLASSES_LOADED) },
	[LOADED_BYTES]	= { "Bytes", 7, KIB, 1, OF(CLASS_BYTES_LOADED) },
	[UNLOADED]	= { "Unloaded", 8, COUNT, 0, OF(CLASSES_UNLOADED) },
	[UNLOADED_BYTES] = { "Bytes", 7, KIB, 1, OF(CLASS_BYTES_UNLOADED) },
	[LOAD_TIME]	= { "Time", 10, SECONDS, 2, OF(CLASS_LOAD_TIME) },
	[COMPILED]	= { "Compiled", 8, COUNT, 0, OF(COMPILES) },
	[FAILED]	= { "Failed", 6, COUNT, 0, OF(COMPILE_FAILURES) },
	[INVALID]	= { "Invalid", 7, COUNT, 0, OF(COMPILES_INVALIDATED) },
	[COMPILE_TIME]	= { "Time", 8, SECONDS, 2, OF(COMPILE_NS) },
	[FAILED_TYPE]	= { "FailedType", 10 },
	[FAILED_METHOD]	= { "FailedMethod", 12, .header_on_left = true },
};

struct view {
	const char *option;
	enum column_id column[MAX_COLUMNS + 1];
};

static const struct view views[] = {
	{ "-class", { LOADED, LOADED_BYTES, UNLOADED, UNLOADED_BYTES, LOAD_TIME } },
	{ "-compiler", { COMPILED, FAILED, INVALID, COMPILE_TIME, FAILED_TYPE, FAILED_METHOD } },
	{ "-gc", { S0C, S1C, S0U, S1U, EC, EU, OC, OU, MC, MU, CCSC, CCSU,
		   YGC, YGCT, FGC, FGCT, CGC, CGCT, GCT } },
	{ "-gccapacity", { NGCMN, NGCMX, NGC, S0C, S1C_LEFT, EC, OGCMN, OGCMX, OGC, OC,
			   MCMN, MCMX, MC, CCSMN, CCSMX, CCSC, YGC, FGC, CGC } },
	{ "-gccause", { S0, S1, E, O, M, CCS, YGC, YGCT, FGC, FGCT, CGC, CGCT, GCT, LGCC, GCC } },
	{ "-gcmetacapacity", { MCMN, MCMX, MC, CCSMN, CCSMX, CCSC,
			       YGC, FGC, FGCT, CGC, CGCT, GCT } },
	{ "-gcnew", { S0C, S1C, S0U, S1U, TT, MTT, DSS, EC, EU, YGC, YGCT } },
	{ "-gcnewcapacity", { NGCMN, NGCMX, NGC, S0CMX, S0C, S1CMX, S1C, ECMX, EC,
			      YGC, FGC, CGC } },
	{ "-gcold", { MC, MU, CCSC, CCSU, OC, OU, YGC, FGC, FGCT, CGC, CGCT, GCT } },
	{ "-gcoldcapacity", { OGCMN, OGCMX, OGC, OC, YGC, FGC, FGCT, CGC, CGCT, GCT } },
	{ "-gcutil", { S0, S1, E, O, M, CCS, YGC, YGCT, FGC, FGCT, CGC, CGCT, GCT } },
};

const struct view *view_find(const char *option)
{
	for (size_t i = 0; i < COUNT_OF(views); i++)
		if (!strcmp(views[i].option, option))
			return &views[i];
	return NULL;
}

void view_print_options(FILE *stream)
{
	for (size_t i = 0; i < COUNT_OF(views); i++)
		fprintf(stream, "%s\n", views[i].option);
}

static void print_heading(FILE *stream, const struct column *column)
{
	int indent = column->header_on_left ? 0 : (column->width - strlen(column->header)) / 2;

	fprintf(stream, "%*s%-*s", indent, "", column->width - indent, column->header);
}

static double value_of(const struct column *column, const uint64_t *stats)
{
	double sum = 0;

	if (column->unit == PERCENT)
		return 100.0 * stats[column->stat[0]] / stats[column->stat[1]];
	for (unsigned int i = 0; i < column->nr_stats; i++)
		sum += stats[column->stat[i]];
	return sum / (column->unit == KIB ? 1024 : column->unit == SECONDS ? 1e9 : 1);
}

static bool has_value(const struct column *column, const uint64_t *stats)
{
	return column->nr_stats && (column->unit != PERCENT || stats[column->stat[1]]);
}

static void print_value(FILE *stream, const struct column *column, const uint64_t *stats)
{
	if (!has_value(column, stats))
		fprintf(stream, "%*s", column == &columns[FAILED_METHOD] ? -column->width :
			column->width, "-");
	else if (column->unit == CAUSE)
		fprintf(stream, "%-*s", column->width, cause_text(stats[column->stat[0]]));
	else
		fprintf(stream, "%*.*f", column->width, column->decimals, value_of(column, stats));
}

/* Prints the heading if there are no @stats. */
static void print_cell(FILE *stream, enum column_id id, const uint64_t *stats, char end)
{
	if (stats)
		print_value(stream, &columns[id], stats);
	else
		print_heading(stream, &columns[id]);
	fputc(end, stream);
}

void view_print_row(FILE *stream, const struct view *view, bool with_timestamp,
		    const uint64_t *stats)
{
	if (with_timestamp)
		print_cell(stream, TIMESTAMP, stats, ' ');
	for (const enum column_id *id = view->column; *id != END; id++)
		print_cell(stream, *id, stats, id[1] == END ? '\n' : ' ');
}

void view_print_header(FILE *stream, const struct view *view, bool with_timestamp)
{
	view_print_row(stream, view, with_timestamp, NULL);
}

static void print_member(struct json *json, enum column_id id, const uint64_t *stats)
{
	const struct column *column = &columns[id];
	/* Both of these columns are headed "Bytes", but JSON keys must differ. */
	const char *key = id == LOADED_BYTES ? "LoadedBytes" :
			  id == UNLOADED_BYTES ? "UnloadedBytes" : column->header;

	if (!has_value(column, stats))
		json_null(json, key);
	else if (column->unit == CAUSE)
		json_string(json, key, cause_text(stats[column->stat[0]]));
	else if (column->unit == COUNT)
		json_number(json, key, stats[column->stat[0]]);
	else
		json_double(json, key, value_of(column, stats));
}

void view_print_json(FILE *stream, const struct view *view, bool with_timestamp,
		     const uint64_t *stats)
{
	struct json json = { .out = stream };

	json_object(&json, NULL);
	if (with_timestamp)
		print_member(&json, TIMESTAMP, stats);
	for (const enum column_id *id = view->column; *id != END; id++)
		print_member(&json, *id, stats);
	json_end(&json);
}
