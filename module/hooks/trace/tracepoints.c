// SPDX-License-Identifier: GPL-2.0
/*
 * Probes on any tracepoint by its name, and sampling by the clock. Both use perf events. That way
 * this file need not know a tracepoint's prototype, the record comes with named fields, and the
 * tracepoint's module stays loaded while the probe is attached.
 */
#include <linux/trace_events.h>

#include "hooks/trace/cpus.h"

#define DESCRIPTION_SIZE	SZ_8K
#define MAX_HERTZ		10000

/**
 * struct perf_probe - a tracepoint or a sampler
 * @probe: its name is "system:event", unless it samples
 * @hertz: how often it samples
 * @subject: the offset of the field that names the task being woken or switched to, or 0
 * @call: The tracepoint, while @events keep its module loaded. It is read under RCU, because a
 *	module is freed only after a grace period.
 * @events: one on each CPU
 */
struct perf_probe {
	struct kjvm_probe probe;
	u32 hertz;
	u32 subject;
	struct trace_event_call *call;
	struct kjvm_cpu_events events;
};

static struct perf_probe *perf_of(struct kjvm_probe *probe)
{
	return container_of(probe, struct perf_probe, probe);
}

static struct perf_probe *owner_of(const struct perf_event *source)
{
	return container_of(source->overflow_handler_context, struct perf_probe, probe);
}

/*
 * Scheduler events about the tracer's own thread are ignored. Each would wake that thread, which
 * would cause another such event, for ever.
 */
static bool is_about_reader(const struct perf_probe *perf, const void *record)
{
	return perf->subject && !perf->probe.settings.sees_itself &&
	       *(pid_t *)(record + perf->subject) == READ_ONCE(perf->probe.tracer->reader);
}

static void on_tracepoint(struct perf_event *source, struct perf_sample_data *sample,
			  struct pt_regs *regs)
{
	struct perf_probe *perf = owner_of(source);
	const struct perf_raw_frag *record = &sample->raw->frag;
	struct kjvm_hit hit = { record->data, min_t(u32, record->size, KJVM_MAX_HIT_SIZE) };

	if (kjvm_probe_wants(&perf->probe) && !is_about_reader(perf, record->data))
		kjvm_probe_fire(&perf->probe, &hit);
}

static void on_tick(struct perf_event *source, struct perf_sample_data *sample,
		    struct pt_regs *regs)
{
	struct perf_probe *perf = owner_of(source);
	struct kjvm_hit hit = { "" };

	if (kjvm_probe_wants(&perf->probe))
		kjvm_probe_fire(&perf->probe, &hit);
}

/* If a BPF program on a tracepoint returns 0, the kernel gives that hit to no perf event. */
static void look_for_programs(struct kjvm_probe *probe)
{
	struct trace_event_call *call;

	rcu_read_lock();
	call = READ_ONCE(perf_of(probe)->call);
	if (call && bpf_prog_array_valid(call))
		WRITE_ONCE(probe->blind_spot,
			   "a BPF program is attached there too, and may hide events");
	rcu_read_unlock();
}

static void disarm(struct kjvm_probe *probe)
{
	look_for_programs(probe);
	WRITE_ONCE(perf_of(probe)->call, NULL);
	kjvm_close_on_all_cpus(&perf_of(probe)->events);
	probe->grace_period = get_state_synchronize_rcu();
}

static void settle(struct kjvm_probe *probe)
{
	cond_synchronize_rcu(probe->grace_period);
}

static int open_events(struct perf_probe *perf, struct perf_event_attr *attr,
		       perf_overflow_handler_t handler)
{
	int err;

	attr->size = sizeof(*attr);
	perf->events = (struct kjvm_cpu_events){
		.probe = &perf->probe, .attr = *attr, .handler = handler,
	};
	err = kjvm_open_on_all_cpus(&perf->events);
	if (err)
		synchronize_rcu();
	return err;
}

/* The caller passes the result to trace_put_event_file(). Returns NULL if there is none. */
static struct trace_event_file *find_event(const char *name)
{
	struct trace_event_file *file = NULL;
	char system[KJVM_HOOK_NAME_SIZE];
	char *event = system;

	strscpy(system, name, sizeof(system));
	strsep(&event, ":");
	if (event)
		file = trace_get_event_file(NULL, system, event);
	if (IS_ERR_OR_NULL(file))
		return NULL;
	if (file->event_call->flags & TRACE_EVENT_FL_TRACEPOINT)
		return file;
	trace_put_event_file(file);
	return NULL;
}

/* A record's fields follow each other as in a C structure. */
#define for_each_field(field, offset, call)						\
	for (field = (call)->class->fields_array, offset = sizeof(struct trace_entry);	\
	     field && field->type && field->type != TRACE_FUNCTION_TYPE &&		\
	     (offset = ALIGN(offset, field->align)); offset += field->size, field++)

static u32 find_subject(const struct trace_event_call *call)
{
	const struct trace_event_fields *field;
	u32 offset;

	if (strcmp(call->class->system, "sched"))
		return 0;
	for_each_field(field, offset, call)
		if (field->size == sizeof(pid_t) &&
		    (!strcmp(field->name, "pid") || !strcmp(field->name, "next_pid")))
			return offset;
	return 0;
}

static int arm_tracepoint(struct kjvm_probe *probe)
{
	struct perf_probe *perf = perf_of(probe);
	struct trace_event_file *file = find_event(probe->name);
	struct perf_event_attr attr = {
		.type = PERF_TYPE_TRACEPOINT,
		.sample_period = 1,
		/*
		 * Some tracepoints add a large count to perf at once. Without PERF_SAMPLE_PERIOD,
		 * perf would deliver a sample for each unit of that count.
		 */
		.sample_type = PERF_SAMPLE_RAW | PERF_SAMPLE_PERIOD,
	};
	int err;

	if (!file)
		return -ENOENT;
	attr.config = file->event_call->event.type;
	perf->subject = find_subject(file->event_call);
	perf->call = file->event_call;
	err = open_events(perf, &attr, on_tracepoint);
	trace_put_event_file(file);
	return err;
}

static int arm_sampler(struct kjvm_probe *probe)
{
	struct perf_probe *perf = perf_of(probe);
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.sample_period = NSEC_PER_SEC / clamp_t(u32, perf->hertz, 1, MAX_HERTZ),
	};

	return open_events(perf, &attr, on_tick);
}

#define PERF_TYPE(name, how) \
	KJVM_PROBE_TYPE(name, NULL, how, kjvm_probe_refused, disarm, settle, look_for_programs)

static const struct kjvm_probe_type tracepoint_type = PERF_TYPE("tracepoint", arm_tracepoint);
static const struct kjvm_probe_type sampler_type = PERF_TYPE("sample", arm_sampler);

/* The last argument is how often to sample, or 0 for a tracepoint. */
static int attach(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct perf_probe *perf;

	perf = kjvm_probe_new(thread, args, sizeof(*perf));
	if (IS_ERR(perf))
		return PTR_ERR(perf);
	perf->hertz = args[2].i;
	/* Slowing a task down would not make the samples any fewer. */
	perf->probe.brakes &= !perf->hertz;
	return kjvm_probe_attach(thread, &perf->probe,
				 perf->hertz ? &sampler_type : &tracepoint_type);
}

/*
 * A line for each field: its type, name, offset, size and signedness, with tabs between. Null if
 * there is no such tracepoint.
 */
static int describe(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct trace_event_fields *field;
	char name[KJVM_HOOK_NAME_SIZE], *text;
	struct trace_event_file *file;
	u32 offset, size = 0;
	int status;

	status = kjvm_check_tracing(thread) ?: kjvm_probe_name(thread, args[0].ref, name);
	if (status)
		return status;
	text = kjvm_alloc(thread->vm->account, KJVM_USE_INTERNAL, DESCRIPTION_SIZE);
	if (!text)
		return -ENOMEM;
	file = find_event(name);
	if (file) {
		for_each_field(field, offset, file->event_call)
			size += scnprintf(text + size, DESCRIPTION_SIZE - size, "%s\t%s\t%u\t%d\t%d\n",
					  field->type, field->name, offset, field->size,
					  field->is_signed);
		trace_put_event_file(file);
	}
	status = file ? kjvm_return_new(thread, kjvm_new_string(thread, kjvm_name_of(text))) :
			kjvm_return_ref(thread, KJVM_NULL);
	kjvm_free(text);
	return status;
}

static const struct kjvm_native methods[] = {
	{ "attach", "([JLjava/lang/String;I)I", attach },
	{ "describe", "(Ljava/lang/String;)Ljava/lang/String;", describe },
};

KJVM_NATIVES(PerfSource, "kjvm/trace/PerfSource", methods);
