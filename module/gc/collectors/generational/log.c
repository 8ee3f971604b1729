// SPDX-License-Identifier: GPL-2.0
/* The parts of the log that name the two generations. An offset stands in for an address. */
#include "gc/collectors/generational/generations.h"
#include "gc/report/log.h"

#define OFFSET "0x%016x"

void kjvm_gc_log_begin_generations(struct kjvm_collector *gc)
{
	kjvm_gc_log_begin(gc);
	kjvm_generations_of(gc)->young_used_before = kjvm_young_used(gc);
}

void kjvm_gc_log_plan_begin(struct kjvm_collector *gc, const struct kjvm_plan *plan)
{
	if (!gc->options->print_gc_details || plan->ergonomic)
		return;
	kjvm_gc_log_time_stamp(gc, ktime_get_ns());
	kjvm_gc_print(gc, "[%s", plan->name);
}

void kjvm_gc_log_promotion_failure(struct kjvm_collector *gc)
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);

	if (gen->young_plan->ergonomic && kjvm_gc_is_logging(gc))
		kjvm_gc_print(gc, "--");
	else if (gc->options->print_gc_details)
		kjvm_gc_print(gc, " (promotion failed)%s", gen->young_plan->after_failure ?: "");
}

void kjvm_gc_log_plan_end(struct kjvm_collector *gc, const struct kjvm_plan *plan, u32 before,
			  u32 after, u32 capacity, u64 start_ns)
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);

	if (!gc->options->print_gc_details)
		return;
	if (!plan->ergonomic) {
		kjvm_gc_print(gc, ":");
		kjvm_gc_log_change(gc, before, after, capacity);
		kjvm_gc_log_duration(gc, start_ns);
		return;
	}
	if (plan == gen->old_plan) {
		kjvm_gc_log_part(gc, gen->young_plan->name, gen->young_used_before,
				 kjvm_young_used(gc), kjvm_young_capacity(gc));
		kjvm_gc_print(gc, " ");
	}
	kjvm_gc_log_part(gc, plan->name, before, after, capacity);
}

void kjvm_gc_log_fallback(struct kjvm_collector *gc)
{
	if (!kjvm_generations_of(gc)->young_plan->ergonomic)
		return;
	kjvm_gc_log_end(gc, false);
	kjvm_gc_log_begin_generations(gc);
	kjvm_gc_log_cause(gc, true);
}

static void print_generation(struct kjvm_collector *gc, const struct kjvm_plan *plan, u32 capacity,
			     u32 used, const struct kjvm_space *first,
			     const struct kjvm_space *last)
{
	kjvm_gc_print(gc, " %-*s total %uK, used %uK [" OFFSET ", " OFFSET ", " OFFSET ")\n",
		      plan->ergonomic ? 15 : 20, plan->title, capacity / SZ_1K, used / SZ_1K,
		      first->start, last->end, last->limit);
}

static void print_space(struct kjvm_collector *gc, const char *name, const struct kjvm_space *space)
{
	u32 capacity = kjvm_space_capacity(space);
	bool terse = kjvm_generations_of(gc)->young_plan->ergonomic;
	const char *comma = terse ? "," : ", ";

	kjvm_gc_print(gc, "  %s space %uK, %*llu%% used [" OFFSET "%s" OFFSET "%s" OFFSET ")\n",
		      name, capacity / SZ_1K, terse ? 1 : 3,
		      kjvm_space_used(space) * 100ULL / capacity, space->start, comma, space->top,
		      comma, space->end);
}

void kjvm_gc_log_generations(struct kjvm_collector *gc)
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);
	const struct kjvm_space *eden = &gc->spaces[KJVM_EDEN], *old = &gc->spaces[KJVM_OLD];

	print_generation(gc, gen->young_plan, kjvm_young_capacity(gc), kjvm_young_used(gc), eden,
			 &gc->spaces[KJVM_SURVIVOR_1]);
	print_space(gc, "eden", eden);
	print_space(gc, "from", kjvm_from_space(gc));
	print_space(gc, "to  ", kjvm_to_space(gc));
	print_generation(gc, gen->old_plan, kjvm_space_capacity(old), kjvm_space_used(old), old,
			 old);
	if (gen->old_plan->space_title)
		print_space(gc, gen->old_plan->space_title, old);
}
