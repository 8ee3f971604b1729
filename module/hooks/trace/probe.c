// SPDX-License-Identifier: GPL-2.0
/*
 * Creating a probe, and writing its events. An event's data may be followed by extras, which are
 * strings or a stack trace. Each is a struct extra and its bytes, padded to a whole word.
 */
#include <linux/cred.h>
#include <linux/kallsyms.h>
#include <linux/kthread.h>
#include <linux/pid_namespace.h>
#include <linux/sched/signal.h>
#include <linux/security.h>
#include <linux/stacktrace.h>
#include <linux/ktime.h>

#include "hooks/grant.h"
#include "hooks/trace/probe.h"
#include "hooks/trace/strings.h"
#include "sandbox/threads/spawn.h"

#define STACK_DEPTH	32

/*
 * An extra's @what is the index of an argument for a string, or this for the stack. As in
 * kjvm.trace.Event.
 */
#define EXTRA_STACK	KJVM_PROBE_ARGS

struct extra {
	u32 what;
	u32 size;
	char bytes[];
};

static_assert(sizeof(struct kjvm_event) + (KJVM_PROBE_DURATION + 1) * sizeof(u64) +
	      KJVM_PROBE_ARGS * (sizeof(struct extra) + KJVM_STRING_SIZE) +
	      sizeof(struct extra) + STACK_DEPTH * sizeof(long) <=
	      KJVM_EVENT_MAX_WORDS * sizeof(u64));

int kjvm_check_tracing(struct kjvm_thread *thread)
{
	int status = kjvm_require_grant(thread, KJVM_GRANT_TRACE, "tracing");

	if (!status && (security_locked_down(LOCKDOWN_KPROBES) ||
			security_locked_down(LOCKDOWN_TRACEFS)))
		return kjvm_throw(thread, KJVM_SecurityException,
				  "the kernel is locked down, and allows no tracing");
	return status;
}

int kjvm_probe_name(struct kjvm_thread *thread, jref string, char name[KJVM_HOOK_NAME_SIZE])
{
	if (!string)
		return kjvm_throw_null(thread);
	if (kjvm_encode_string(thread, string, name, KJVM_HOOK_NAME_SIZE) >= KJVM_HOOK_NAME_SIZE)
		return kjvm_throw(thread, KJVM_IllegalArgumentException,
				  "the probe's name is too long: %s...", name);
	return 0;
}

void *kjvm_probe_new(struct kjvm_thread *thread, const union kjvm_slot *args, size_t size)
{
	int status = kjvm_check_tracing(thread);
	struct kjvm_probe *probe;

	if (status)
		return ERR_PTR(status);
	if (!args[0].ref ||
	    kjvm_length(thread, args[0].ref) * sizeof(u64) != sizeof(probe->settings))
		return ERR_PTR(kjvm_throw(thread, KJVM_InternalError,
					  "the script API is from another release of kjvm"));
	probe = kjvm_alloc(thread->vm->account, KJVM_USE_INTERNAL, size);
	if (!probe)
		return ERR_PTR(-ENOMEM);
	memcpy(&probe->settings, kjvm_elements(thread, args[0].ref), sizeof(probe->settings));
	probe->launcher = kjvm_starter_of(thread->vm->sandbox)->process;
	probe->pids = probe->launcher->numbers[probe->launcher->level].ns;
	if (!kjvm_probe_name(thread, args[1].ref, probe->name))
		probe->tracer = kjvm_tracer_find(thread, probe->settings.tracer);
	if (probe->tracer)
		return probe;
	kjvm_free(probe);
	return ERR_PTR(-KJVM_THROWN);
}

void kjvm_probe_discard(struct kjvm_probe *probe)
{
	kjvm_hook_put(&probe->tracer->hook);
	kjvm_free(probe);
}

int kjvm_probe_attach(struct kjvm_thread *thread, struct kjvm_probe *probe,
		      const struct kjvm_hook_type *type)
{
	int id = kjvm_hook_attach(thread, &probe->hook, type, "%s", probe->name);

	return id < 0 ? id : kjvm_return_int(thread, id);
}

int kjvm_probe_charge(struct kjvm_probe *probe, size_t size)
{
	int err = kjvm_charge(&probe->hook.sandbox->account, KJVM_USE_INTERNAL, size);

	if (!err)
		probe->charged += size;
	return err;
}

/*
 * It is not known how many events the probe will miss. Counting one as lost makes a report appear
 * on the script's stderr.
 */
void kjvm_probe_report_gap(struct kjvm_probe *probe, const char *what, int err)
{
	pr_warn_ratelimited("kjvm: VM %u: %s %s does not cover %s (%pe)\n", probe->hook.sandbox->id,
			    probe->hook.type->kind, probe->hook.name, what, ERR_PTR(err));
	kjvm_hook_count(&probe->hook, KJVM_HOOK_LOST, 1);
}

void kjvm_probe_free(struct kjvm_hook *hook)
{
	struct kjvm_probe *probe = container_of(hook, struct kjvm_probe, hook);

	kjvm_uncharge(&hook->sandbox->account, KJVM_USE_INTERNAL, probe->charged);
	kjvm_probe_discard(probe);
}

/*
 * For the initial namespace, the numbers come straight from the task. That is faster, and still
 * works after an exiting task has lost its struct pid.
 */
static pid_t current_pid(const struct kjvm_probe *probe)
{
	return probe->pids->level ? pid_nr_ns(task_tgid(current), probe->pids) :
				    task_tgid_nr(current);
}

static pid_t current_tid(const struct kjvm_probe *probe)
{
	return probe->pids->level ? pid_nr_ns(task_pid(current), probe->pids) :
				    task_pid_nr(current);
}

/*
 * Whether the probe fired in task context, and not in an interrupt. On x86, the breakpoint of a
 * kprobe is accounted like an NMI, so exactly one level of NMI also counts as task context.
 */
static bool fired_in_task(void)
{
	u32 context = preempt_count() & (NMI_MASK | HARDIRQ_MASK | SOFTIRQ_OFFSET);

	return !context || context == NMI_OFFSET + HARDIRQ_OFFSET;
}

static bool is_own_thread(const struct kjvm_sandbox *sandbox)
{
	const void *fn;

	if ((current->flags & (PF_KTHREAD | PF_EXITING)) != PF_KTHREAD)
		return false;
	fn = kthread_func(current);
	return fn && kjvm_sandbox_of_kthread(fn, kthread_data(current)) == sandbox;
}

/*
 * Handling an event must not cause another event, or the tracer would keep itself busy for ever. So
 * a probe ignores the VM's own threads. It also ignores the launcher, which prints the VM's output,
 * unless the script has asked for the launcher's pid. Events in an interrupt are recorded even if
 * the interrupt arrived while one of those tasks was running.
 */
bool kjvm_probe_wants(const struct kjvm_probe *probe)
{
	const struct kjvm_probe_settings *settings = &probe->settings;
	const struct kjvm_sandbox *sandbox = probe->hook.sandbox;

	if (settings->pid ? current_pid(probe) != settings->pid :
			    task_tgid(current) == probe->launcher && fired_in_task())
		return false;
	if (settings->comm[0] && strncmp(current->comm, settings->comm, TASK_COMM_LEN))
		return false;
	if (fired_in_task() && is_own_thread(sandbox))
		return false;
	return kjvm_on_duty(sandbox);
}

struct kjvm_event *kjvm_probe_begin(struct kjvm_probe *probe)
{
	struct kjvm_event *event = kjvm_tracer_reserve(probe->tracer);

	if (IS_ERR(event)) {
		if (event == ERR_PTR(-ENOSPC) && !READ_ONCE(probe->overflowed))
			WRITE_ONCE(probe->overflowed, true);
		if (event != ERR_PTR(-ESHUTDOWN))
			kjvm_hook_count(&probe->hook, KJVM_HOOK_LOST, 1);
		return NULL;
	}
	event->tag = probe->settings.tag;
	event->cpu = smp_processor_id();
	event->time = ktime_get_mono_fast_ns();
	event->pid = current_pid(probe);
	event->tid = current_tid(probe);
	memcpy(event->comm, current->comm, sizeof(event->comm));
	event->uid = __kuid_val(current_uid());
	return event;
}

static struct extra *next_extra(struct kjvm_event *event)
{
	return (struct extra *)((u64 *)event + event->words);
}

static void add_extra(struct kjvm_event *event, u32 what, u32 size)
{
	*next_extra(event) = (struct extra){ what, size };
	event->words += DIV_ROUND_UP(sizeof(struct extra) + size, sizeof(u64));
}

static noinline void add_strings(const struct kjvm_probe_settings *settings,
				 struct kjvm_event *event, u32 syscall_strings)
{
	for (u32 i = 0; i < KJVM_PROBE_ARGS; i++) {
		char *to = next_extra(event)->bytes;
		int length = -1;

		if (syscall_strings & BIT(i))
			length = kjvm_peek_string(to, event->data[i], KJVM_STRING_OF_SYSCALL);
		else if (settings->user_strings & BIT(i))
			length = kjvm_peek_string(to, event->data[i], KJVM_STRING_OF_PROCESS);
		else if (settings->kernel_strings & BIT(i))
			length = kjvm_peek_string(to, event->data[i], KJVM_STRING_OF_KERNEL);
		if (length >= 0)
			add_extra(event, i, length);
	}
}

static noinline void add_stack(struct kjvm_event *event)
{
	unsigned long *frames = (unsigned long *)next_extra(event)->bytes;
	u32 depth = stack_trace_save(frames, STACK_DEPTH, 0);

	add_extra(event, EXTRA_STACK, depth * sizeof(*frames));
}

static void end_data(struct kjvm_event *event, u32 nr_words)
{
	event->words = sizeof(*event) / sizeof(u64) + nr_words;
	event->extras = event->words;
}

static __always_inline void commit(struct kjvm_probe *probe, struct kjvm_event *event)
{
	if (probe->settings.stack)
		add_stack(event);
	kjvm_tracer_commit(probe->tracer, event);
}

void kjvm_probe_end(struct kjvm_probe *probe, struct kjvm_event *event, u32 nr_words,
		    u32 syscall_strings)
{
	const struct kjvm_probe_settings *settings = &probe->settings;

	end_data(event, nr_words);
	if (syscall_strings || settings->user_strings || settings->kernel_strings)
		add_strings(settings, event, syscall_strings);
	commit(probe, event);
}

void kjvm_probe_end_with_string(struct kjvm_probe *probe, struct kjvm_event *event, u32 nr_words,
				u32 index, const char *string, int size)
{
	end_data(event, nr_words);
	if (size >= 0) {
		memcpy(next_extra(event)->bytes, string, size);
		add_extra(event, index, size);
	}
	commit(probe, event);
}

/* The arguments are an event, an offset in bytes, and the most bytes that the text can have. */
static int text(struct kjvm_thread *thread, union kjvm_slot *args)
{
	u64 offset = (u32)args[1].i, size = min_t(u32, args[2].i, KJVM_STRING_SIZE - 1);
	char copy[KJVM_STRING_SIZE];
	const void *bytes;
	u64 end;

	if (!args[0].ref)
		return kjvm_throw_null(thread);
	end = kjvm_length(thread, args[0].ref) * sizeof(u64);
	offset = min(offset, end);
	size = min(size, end - offset);
	bytes = kjvm_caged_range(kjvm_objects(thread),
				 kjvm_offset_of(args[0].ref) + KJVM_ELEMENTS_OFFSET + offset, size);
	if (!bytes)
		return kjvm_throw_bare(thread, KJVM_IndexOutOfBoundsException);
	memcpy(copy, bytes, size);
	copy[size] = '\0';
	return kjvm_return_new(thread, kjvm_new_string(thread, kjvm_name_of(copy)));
}

static int symbol(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int status = kjvm_check_tracing(thread);
	char *name;
	jref string;

	if (status)
		return status;
	name = kjvm_alloc(thread->vm->account, KJVM_USE_INTERNAL, KSYM_SYMBOL_LEN);
	if (!name)
		return -ENOMEM;
	sprint_symbol_no_offset(name, args[0].j);
	string = kjvm_new_string(thread, kjvm_name_of(name));
	kjvm_free(name);
	return kjvm_return_new(thread, string);
}

static const struct kjvm_native methods[] = {
	{ "symbol", "(J)Ljava/lang/String;", symbol },
	{ "text", "([JII)Ljava/lang/String;", text },
};

KJVM_NATIVES(TraceEvent, "kjvm/trace/Event", methods);
