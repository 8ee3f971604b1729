// SPDX-License-Identifier: GPL-2.0
/* Parsing a VM's options, and deriving the defaults that depend on other options. */

#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/log2.h>
#include <linux/overflow.h>
#include <linux/sched.h>

#include "options/flags.h"

/* For classes, code, threads and files, when the default memory limit is worked out. */
#define ROOM_BESIDE_HEAP	SZ_512M

/* Where these collectors' defaults differ from the table's. */
#define CMS_TENURING_THRESHOLD	6
#define G1_PAUSE_MILLIS		200
#define G1_TIME_RATIO		9

/* A parser returns this for an option that it does not handle. */
#define NOT_MINE		1

#define size_text(bytes)	(kjvm_amount_of(KJVM_FLAG_KIND_SIZE, bytes).text)

/*
 * Parses digits and an optional suffix. Without a suffix, the number is in units of @unit. An
 * overflow gives U64_MAX.
 */
static bool parse_amount(const char *text, u64 unit, u64 *amount)
{
	static const char suffixes[] = "kmgt";
	bool overflow = false;
	const char *suffix;
	u64 value = 0;

	if (!isdigit(*text))
		return false;
	for (; isdigit(*text); text++)
		overflow |= check_mul_overflow(value, 10ULL, &value) ||
			    check_add_overflow(value, (u64)(*text - '0'), &value);
	if (*text) {
		suffix = strchr(suffixes, tolower(*text));
		if (!suffix || text[1])
			return false;
		unit = 1ULL << 10 * (suffix - suffixes + 1);
	}
	*amount = overflow || check_mul_overflow(value, unit, &value) ? U64_MAX : value;
	return true;
}

static int give(struct kjvm_options *options, enum kjvm_flag flag, u64 value)
{
	kjvm_flag_set(options, flag, value);
	options->given[flag] = true;
	return 0;
}

/* @text is the part of @option that holds the value. */
static int give_amount(struct kjvm_options *options, enum kjvm_flag flag, const char *option,
		       const char *text, u64 unit, struct kjvm_error *error)
{
	const struct kjvm_flag_row *row = &kjvm_flags[flag];
	u64 value;

	if (!parse_amount(text, unit, &value))
		return kjvm_fail(error, -EINVAL, "invalid option %.200s: %s needs %s", option,
				 row->name, row->kind == KJVM_FLAG_KIND_COUNT ?
				 "a whole number" : "a size, such as 512k, 64m or 1G");
	if (value < row->least || value > row->most)
		return kjvm_fail(error, -EINVAL, "invalid option %.200s: %s must be from %s to %s",
				 option, row->name, kjvm_amount_of(row->kind, row->least).text,
				 kjvm_amount_of(row->kind, row->most).text);
	return give(options, flag, value);
}

static int give_text(struct kjvm_options *options, enum kjvm_flag flag, const char *option,
		     const char *text, struct kjvm_error *error)
{
	if (flag == KJVM_FLAG_NativeMemoryTracking && strcmp(text, "off") &&
	    strcmp(text, "summary") && strcmp(text, "detail"))
		return kjvm_fail(error, -EINVAL, "invalid option %.200s: write off or summary",
				 option);
	return give(options, flag, text - options->list.bytes);
}

static int parse_flag(struct kjvm_options *options, const char *option, struct kjvm_error *error)
{
	const char *name = option + str_has_prefix(option, "-XX:"), *end;
	char sign = *name == '+' || *name == '-' ? *name : '\0';
	const struct kjvm_flag_row *row;
	enum kjvm_flag flag;

	if (name == option)
		return NOT_MINE;
	name += !!sign;
	end = strchrnul(name, '=');
	for (flag = 0; flag < KJVM_NR_FLAGS; flag++)
		if (str_has_prefix(name, kjvm_flags[flag].name) == end - name && end > name)
			break;
	if (flag == KJVM_NR_FLAGS)
		return NOT_MINE;

	row = &kjvm_flags[flag];
	if (row->kind == KJVM_FLAG_KIND_BOOL) {
		if (sign && !*end)
			return give(options, flag, sign == '+');
		return kjvm_fail(error, -EINVAL, "invalid option %.200s: write -XX:+%s or -XX:-%s",
				 option, row->name, row->name);
	}
	if (sign || !*end)
		return kjvm_fail(error, -EINVAL, "invalid option %.200s: write -XX:%s=VALUE",
				 option, row->name);
	if (row->kind == KJVM_FLAG_KIND_TEXT)
		return give_text(options, flag, option, end + 1, error);
	return give_amount(options, flag, option, end + 1,
			   row->kind == KJVM_FLAG_KIND_KILOBYTES ? SZ_1K : 1, error);
}

static int parse_alias(struct kjvm_options *options, const char *option, struct kjvm_error *error)
{
	const struct kjvm_flag_alias *alias;
	int result = NOT_MINE;

	for (alias = kjvm_flag_aliases; alias->spelling && result >= 0; alias++) {
		const char *rest = option + str_has_prefix(option, alias->spelling);

		if (rest == option)
			continue;
		if (kjvm_flags[alias->flag].kind != KJVM_FLAG_KIND_BOOL)
			result = give_amount(options, alias->flag, option, rest, 1, error);
		else if (!*rest)
			result = give(options, alias->flag, !alias->off);
	}
	return result;
}

static int parse_foreign(const char *option, struct kjvm_error *error)
{
	const struct kjvm_foreign_option *row;

	for (row = kjvm_foreign_options; row->pattern; row++) {
		if (!kjvm_foreign_option_matches(row, option))
			continue;
		if (row->verdict != KJVM_FOREIGN_REFUSED)
			return 0;
		return kjvm_fail(error, -EINVAL, "unsupported option %.200s: %s", option,
				 row->reason);
	}
	return NOT_MINE;
}

static int parse_option(struct kjvm_options *options, const char *option, struct kjvm_error *error)
{
	struct kjvm_assertion_rule rule;
	int result;

	/* These stay in the list, where they are looked up when needed. */
	if (kjvm_assertion_rule_parse(option, &rule) || strstarts(option, KJVM_ADD_MODULES))
		return 0;
	result = kjvm_script_option_parse(options, option, error);
	if (result == NOT_MINE)
		result = parse_foreign(option, error);
	if (result == NOT_MINE)
		result = parse_flag(options, option, error);
	if (result == NOT_MINE)
		result = parse_alias(options, option, error);
	return result == NOT_MINE ? kjvm_option_unknown(option, error) : result;
}

/*
 * Adjusts the default maximum heap size: down to half of the memory limit, and up to fit the
 * requested young generation and initial heap.
 */
static void adjust_max_heap(struct kjvm_options *options)
{
	u64 young = max(options->new_size, options->max_new_size);
	u64 size = options->max_heap_size;

	if (options->memory_limit)
		size = min(size, options->memory_limit / 2);
	if (young >= size)
		size = min(young * (options->new_ratio + 1), KJVM_HEAP_MAX);
	options->max_heap_size = max(size, options->initial_heap_size);
}

static int check_heap(const struct kjvm_options *options, struct kjvm_error *error)
{
	u64 young = max(options->new_size, options->max_new_size);
	u64 initial = options->initial_heap_size, most = options->max_heap_size;

	if (initial > most)
		return kjvm_fail(error, -EINVAL,
				 "the initial heap (-Xms%s) is larger than the maximum (-Xmx%s)",
				 size_text(initial), size_text(most));
	if (young >= most)
		return kjvm_fail(error, -EINVAL,
				 "the young generation (-Xmn%s) must be smaller than the heap (-Xmx%s)",
				 size_text(young), size_text(most));
	if (initial && options->new_size >= initial)
		return kjvm_fail(error, -EINVAL,
				 "the young generation (-Xmn%s) must be smaller than the initial heap (-Xms%s)",
				 size_text(options->new_size), size_text(initial));
	if (options->max_new_size && options->new_size > options->max_new_size)
		return kjvm_fail(error, -EINVAL, "-XX:NewSize=%s is larger than -XX:MaxNewSize=%s",
				 size_text(options->new_size), size_text(options->max_new_size));
	if (options->min_heap_free_ratio > options->max_heap_free_ratio)
		return kjvm_fail(error, -EINVAL,
				 "-XX:MinHeapFreeRatio=%llu is larger than -XX:MaxHeapFreeRatio=%llu",
				 options->min_heap_free_ratio, options->max_heap_free_ratio);
	if (initial >= options->memory_limit)
		return kjvm_fail(error, -EINVAL,
				 "the initial heap (-Xms%s) does not fit in --memory-limit=%s",
				 size_text(initial), size_text(options->memory_limit));
	return 0;
}

static void unless_given(struct kjvm_options *options, enum kjvm_flag flag, u64 value)
{
	if (!options->given[flag])
		kjvm_flag_set(options, flag, value);
}

/*
 * Parallel Scavenge is the default unless another collector is asked for. If it is turned off and
 * no other is asked for, Serial is used.
 */
static int choose_collectors(struct kjvm_options *options, struct kjvm_error *error)
{
	int others;

	unless_given(options, KJVM_FLAG_UseParNewGC, options->use_conc_mark_sweep_gc);
	others = options->use_serial_gc + options->use_g1_gc +
		 (options->use_par_new_gc || options->use_conc_mark_sweep_gc);
	unless_given(options, KJVM_FLAG_UseParallelGC, !others);
	unless_given(options, KJVM_FLAG_UseParallelOldGC, options->use_parallel_gc);
	if (!others && !options->use_parallel_gc) {
		unless_given(options, KJVM_FLAG_UseSerialGC, true);
		others = options->use_serial_gc;
	}
	if (others + options->use_parallel_gc != 1 ||
	    (options->use_parallel_old_gc && !options->use_parallel_gc))
		return kjvm_fail(error, -EINVAL,
				 "there is no such pairing of collectors: " KJVM_COLLECTOR_CHOICES);

	if (kjvm_option_given(options, SurvivorRatio))
		unless_given(options, KJVM_FLAG_MinSurvivorRatio, options->survivor_ratio + 2);
	if (options->use_conc_mark_sweep_gc)
		unless_given(options, KJVM_FLAG_MaxTenuringThreshold, CMS_TENURING_THRESHOLD);
	if (options->use_g1_gc) {
		unless_given(options, KJVM_FLAG_MaxGCPauseMillis, G1_PAUSE_MILLIS);
		unless_given(options, KJVM_FLAG_GCTimeRatio, G1_TIME_RATIO);
	}
	return 0;
}

static int check_regions(const struct kjvm_options *options, struct kjvm_error *error)
{
	if (options->g1_heap_region_size && !is_power_of_2(options->g1_heap_region_size))
		return kjvm_fail(error, -EINVAL, "-XX:G1HeapRegionSize=%s is not a power of two",
				 size_text(options->g1_heap_region_size));
	if (options->g1_new_size_percent > options->g1_max_new_size_percent)
		return kjvm_fail(error, -EINVAL,
				 "-XX:G1NewSizePercent=%llu is larger than -XX:G1MaxNewSizePercent=%llu",
				 options->g1_new_size_percent, options->g1_max_new_size_percent);
	return 0;
}

int kjvm_options_read(struct kjvm_options *options, const struct kjvm_strings *list,
		      struct kjvm_error *error)
{
	const char *option;

	*options = (struct kjvm_options){ .list = *list };
	for (enum kjvm_flag flag = 0; flag < KJVM_NR_FLAGS; flag++)
		kjvm_flag_set(options, flag, kjvm_flags[flag].initial);
	kjvm_strings_for_each(option, list) {
		int err = parse_option(options, option, error);

		if (err)
			return err;
		cond_resched();
	}
	return 0;
}

int kjvm_options_parse(struct kjvm_options *options, const struct kjvm_strings *list,
		       struct kjvm_error *error)
{
	int err = kjvm_options_read(options, list, error);

	if (err)
		return err;
	if (!kjvm_option_given(options, MaxHeapSize))
		adjust_max_heap(options);
	if (!options->max_direct_memory_size)
		options->max_direct_memory_size = options->max_heap_size;
	if (!options->memory_limit)
		options->memory_limit = options->max_heap_size + options->max_heap_size / 4 +
					options->max_direct_memory_size +
					options->max_metaspace_size + ROOM_BESIDE_HEAP;
	unless_given(options, KJVM_FLAG_BackgroundCompilation, !options->compile_all);
	return choose_collectors(options, error) ?: check_heap(options, error) ?:
	       check_regions(options, error);
}
