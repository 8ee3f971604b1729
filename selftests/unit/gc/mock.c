// SPDX-License-Identifier: GPL-2.0
/* The mock VM, which also stands in for the sandbox around it. */
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "gc/report/log.h"
#include "gc/workers/gang.h"
#include "mock.h"

struct mock_vm vm;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;	/* guards the log and the tasks */
static char log_text[SZ_4M];
static size_t log_length;

void kjvm_log(struct kjvm_sandbox *sandbox, enum kjvm_stream stream, const char *format, ...)
{
	char *text;
	va_list args;

	pthread_mutex_lock(&lock);
	text = log_text + log_length;
	va_start(args, format);
	log_length += vscnprintf(text, sizeof(log_text) - log_length, format, args);
	va_end(args);
	if (stream == KJVM_STREAM_STDERR || getenv("SHOW_GC_LOG"))
		fprintf(stderr, "# %s", text);
	pthread_mutex_unlock(&lock);
}

int count_in_log(const char *text)
{
	int count = 0;

	for (const char *at = log_text; (at = strstr(at, text)); at++)
		count++;
	return count;
}

bool log_matches(const char *pattern)
{
	regex_t regex;
	bool found;

	CHECK_EQ(regcomp(&regex, pattern, REG_EXTENDED | REG_NEWLINE | REG_NOSUB), 0);
	found = !regexec(&regex, log_text, 0, NULL, 0);
	regfree(&regex);
	return found;
}

void read_log(char *text, size_t size)
{
	pthread_mutex_lock(&lock);
	scnprintf(text, size, "%s%.*s", log_text, READ_ONCE(collector->log->length),
		  collector->log->line);
	pthread_mutex_unlock(&lock);
}

int failed_promotions(void)
{
	return count_in_log("[DefNew (promotion failed) : ") +
	       count_in_log("[ParNew (promotion failed): ") + count_in_log("--[PSYoungGen: ");
}

void clear_log(void)
{
	log_length = 0;
	log_text[0] = '\0';
}

void kill_vm(void)
{
	pthread_mutex_lock(&lock);
	WRITE_ONCE(vm.sandbox.killed, true);
	for (int i = 0; i < MAX_THREADS; i++) {
		if (vm.threads[i].task)
			wake_up_process(vm.threads[i].task);
		if (vm.helpers[i].task)
			wake_up_process(vm.helpers[i].task);
	}
	pthread_mutex_unlock(&lock);
}

static void set_task(struct task_struct **place, struct task_struct *task)
{
	pthread_mutex_lock(&lock);
	*place = task;
	pthread_mutex_unlock(&lock);
}

static void *helper_main(void *arg)
{
	struct helper_thread *self = arg;

	set_task(&self->task, current);
	self->run(self->arg);
	set_task(&self->task, NULL);
	return NULL;
}

int kjvm_spawn(struct kjvm_sandbox *sandbox, void (*fn)(void *arg), void *arg, const char *name)
{
	struct helper_thread *helper = &vm.helpers[vm.nr_helpers];

	if (vm.nr_helpers >= vm.max_helpers)
		return -EAGAIN;
	*helper = (struct helper_thread){ .run = fn, .arg = arg };
	strscpy(helper->name, name, sizeof(helper->name));
	CHECK_EQ(pthread_create(&helper->pthread, NULL, helper_main, helper), 0);
	vm.nr_helpers++;
	return 0;
}

void kjvm_sandbox_exit(struct kjvm_sandbox *sandbox, int status)
{
	sandbox->exit.status = status;
	kill_vm();
}

void kjvm_stats_set_refresh(struct kjvm_stats *stats, void (*refresh)(void *data), void *data)
{
	stats->refresh = refresh;
	stats->refresh_data = data;
}

u64 counter(enum kjvm_stat stat)
{
	vm.sandbox.stats.refresh(vm.sandbox.stats.refresh_data);
	return kjvm_stat_get(&vm.sandbox.stats, stat);
}

static void note_callback(void)
{
	if (vm.on_callback)
		vm.on_callback();
}

static void visit_plugin(struct kjvm_visitor *visitor)
{
	kjvm_visit(visitor, &vm.classes[PLUGIN]->mirror);
	kjvm_visit(visitor, &vm.plugin_static);
}

/* On a small heap or a busy machine, the leader would often finish before a helper woke. */
static void await_helpers(void)
{
	const struct kjvm_gang *gang = collector->gang;

	for (int i = 0; i < 10 && READ_ONCE(gang->job) && !READ_ONCE(gang->present); i++)
		usleep(100);
}

static void visit_roots(struct kjvm_heap *heap, enum kjvm_roots part, struct kjvm_visitor *visitor)
{
	note_callback();
	if (part == KJVM_ROOTS_VM)
		await_helpers();
	for (int i = 0; part == KJVM_ROOTS_VM && i < NR_GLOBALS; i++)
		kjvm_visit(visitor, &vm.globals[i]);
	if (part == KJVM_ROOTS_UNLOADABLE_CLASSES && !vm.plugin_unloaded)
		visit_plugin(visitor);
}

static void visit_mutator(struct kjvm_mutator *mutator, struct kjvm_visitor *visitor,
			  bool unloading)
{
	note_callback();
	for (int i = 0; i < NR_LOCALS; i++)
		kjvm_visit(visitor, &container_of(mutator, struct thread, mutator)->locals[i]);
}

static void visit_holder(struct kjvm_heap *heap, jref holder, struct kjvm_visitor *visitor)
{
	visit_plugin(visitor);
}

static void visit_live_classes(struct kjvm_heap *heap, struct kjvm_liveness *liveness,
			       struct kjvm_visitor *visitor)
{
	if (!vm.plugin_unloaded && liveness->survives(liveness, &vm.classes[PLUGIN]->mirror))
		visit_plugin(visitor);
}

static void sweep_weak_roots(struct kjvm_heap *heap, struct kjvm_liveness *liveness)
{
	note_callback();
	if (vm.weak_root && !liveness->survives(liveness, &vm.weak_root))
		vm.weak_root = KJVM_NULL;
}

static void unload_classes(struct kjvm_heap *heap, struct kjvm_liveness *liveness)
{
	jref mirror = vm.classes[PLUGIN]->mirror;

	note_callback();
	if (mirror && !vm.plugin_unloaded)
		vm.plugin_unloaded = !liveness->survives(liveness, &mirror);
}

static void free_unloaded_classes(struct kjvm_heap *heap)
{
	vm.plugin_freed = vm.plugin_unloaded;
}

static void references_pending(struct kjvm_heap *heap)
{
	vm.handler_wakeups++;
}

static const struct kjvm_heap_client client = {
	visit_roots, visit_mutator, visit_holder, sweep_weak_roots, unload_classes,
	free_unloaded_classes, references_pending, visit_live_classes,
};

static const struct kjvm_ref_run node_runs[] = { { LEFT, 2 }, { FAR, 1 } };
static const struct kjvm_ref_run reference_runs[] = { { REFERENT, 4 } };

#define ARRAY(which, how, shift) \
	static struct kjvm_class which##_class = { .kind = how, .element_shift = shift }
#define INSTANCE(which, how, size, runs, count)					\
	static struct kjvm_class which##_class = {				\
		.kind = how, .instance_size = size, .ref_runs = runs, .nr_ref_runs = count \
	}

ARRAY(INTS, KJVM_KIND_VALUE_ARRAY, 2);
ARRAY(BYTES, KJVM_KIND_VALUE_ARRAY, 0);
ARRAY(REFS, KJVM_KIND_REF_ARRAY, 2);
INSTANCE(NODE, KJVM_KIND_PLAIN, NODE_SIZE, node_runs, 1);
INSTANCE(WIDE, KJVM_KIND_PLAIN, FAR + 8, node_runs, 2);
INSTANCE(SOFT, KJVM_KIND_SOFT, 40, reference_runs, 1);
INSTANCE(WEAK, KJVM_KIND_WEAK, 32, reference_runs, 1);
INSTANCE(FINAL, KJVM_KIND_FINAL, 32, reference_runs, 1);
INSTANCE(PHANTOM, KJVM_KIND_PHANTOM, 32, reference_runs, 1);
INSTANCE(MIRROR, KJVM_KIND_HOLDER, 16, NULL, 0);
INSTANCE(PLUGIN, KJVM_KIND_PLAIN, NODE_SIZE, node_runs, 1);

static void define_class(enum class_id id, struct kjvm_class *class, const char *name)
{
	class->id = id;
	class->name = kjvm_name_of(name);
	class->prototype_mark = KJVM_MARK_UNLOCKED;
	vm.classes[id] = class;
}

static void define_classes(void)
{
#define DEFINE(which) define_class(which, &which##_class, #which)
	DEFINE(INTS);
	DEFINE(BYTES);
	DEFINE(REFS);
	DEFINE(NODE);
	DEFINE(WIDE);
	DEFINE(SOFT);
	DEFINE(WEAK);
	DEFINE(FINAL);
	DEFINE(PHANTOM);
	DEFINE(MIRROR);
	DEFINE(PLUGIN);
#undef DEFINE
	PLUGIN_class.flags = KJVM_CLASS_UNLOADABLE;
}

void fix_sizes(u64 heap, u64 young)
{
	settings.initial_heap_size = heap;
	settings.max_heap_size = heap;
	settings.new_size = young;
	settings.max_new_size = young;
}

int try_boot(struct kjvm_error *error)
{
	int err = kjvm_heap_init(&vm.heap, &vm.sandbox, &client, error);

	if (err)
		return err;
	vm.heap.objects.classes = vm.classes;
	vm.heap.objects.class_mask = ARRAY_SIZE(vm.classes) - 1;
	vm.heap.filler = vm.classes[INTS];
	vm.heap.reference = (typeof(vm.heap.reference)){ REFERENT, NEXT, DISCOVERED, TIMESTAMP };
	vm.heap.soft_clock = &vm.soft_clock;
	vm.nr_threads = 1;
	set_task(&main_thread->task, current);
	return kjvm_mutator_attach(&vm.heap, &main_thread->mutator);
}

void boot(void)
{
	struct kjvm_error error;

	CHECK_EQ(try_boot(&error), 0);
}

void join_helpers(void)
{
	kill_vm();
	while (vm.nr_helpers)
		pthread_join(vm.helpers[--vm.nr_helpers].pthread, NULL);
}

void shut_down(void)
{
	kjvm_mutator_detach(&main_thread->mutator);
	join_helpers();
	kjvm_heap_destroy(&vm.heap);
	CHECK_EQ(atomic64_read(&vm.sandbox.account.total), 0);
	CHECK_EQ(vm.sandbox.exit.status, 0);
	memset(&vm.heap, 0, sizeof(vm.heap));
	memset(vm.threads, 0, sizeof(vm.threads));
	memset(vm.globals, 0, sizeof(vm.globals));
	vm.weak_root = KJVM_NULL;
	vm.sandbox.killed = false;
}

void run_case(const struct test_case *test)
{
#define SET_DEFAULT(name, member, type, value, ...) settings.member = value;
	KJVM_FLAGS(SET_DEFAULT)
#undef SET_DEFAULT
	settings.given[KJVM_FLAG_MaxHeapSize] = true;
	settings.use_serial_gc = test->pairing == SERIAL;
	settings.use_par_new_gc = test->pairing == PAR_NEW || test->pairing == CMS;
	settings.use_conc_mark_sweep_gc = test->pairing == CMS || test->pairing == SERIAL_CMS;
	settings.use_parallel_gc = test->pairing == PARALLEL;
	settings.use_parallel_old_gc = test->pairing == PARALLEL;
	settings.use_g1_gc = test->pairing == G1;
	if (settings.use_g1_gc)
		settings.max_gc_pause_millis = 200;
	settings.parallel_gc_threads = NR_WORKERS;
	vm.max_helpers = MAX_THREADS;
	settings.verify_before_gc = true;
	settings.verify_after_gc = true;
	settings.print_gc_details = true;
	vm.sandbox.placement.nr_cpus = num_possible_cpus();
	vm.sandbox.start_ns = ktime_get_ns();
	kjvm_account_init(&vm.sandbox.account, 8ULL * SZ_1G);
	define_classes();
	test->run();
	shut_down();
}

static void *thread_main(void *arg)
{
	struct thread *self = arg;

	set_task(&self->task, current);
	if (!kjvm_mutator_attach(&vm.heap, &self->mutator))
		self->run(self);
	kjvm_mutator_detach(&self->mutator);
	set_task(&self->task, NULL);
	return NULL;
}

struct thread *start_thread(void (*run)(struct thread *self))
{
	struct thread *thread = &vm.threads[vm.nr_threads];

	CHECK_LT(vm.nr_threads, MAX_THREADS);
	thread->index = vm.nr_threads++;
	thread->run = run;
	CHECK_EQ(pthread_create(&thread->pthread, NULL, thread_main, thread), 0);
	return thread;
}

void join_threads(void)
{
	kjvm_enter_safe_region(&main_thread->mutator);
	while (vm.nr_threads > 1)
		pthread_join(vm.threads[--vm.nr_threads].pthread, NULL);
	CHECK_EQ(kjvm_leave_safe_region(&main_thread->mutator), vm.sandbox.killed ? -EINTR : 0);
}

jref try_new(struct thread *self, enum class_id id, u32 length)
{
	return kjvm_heap_allocate(&self->mutator, vm.classes[id], length);
}

jref new_array(enum class_id id, u32 length)
{
	jref ref = try_new(main_thread, id, length);

	CHECK(ref);
	return ref;
}

jref new_node(u32 value)
{
	jref node = new_array(NODE, 0);

	field(u32, node, VALUE) = value;
	return node;
}

void collect_young(void)
{
	CHECK_EQ(kjvm_pause_begin(&main_thread->mutator), 0);
	CHECK_EQ(kjvm_collect(collector, KJVM_CAUSE_GC_ALOT, KJVM_GC_YOUNG), KJVM_GC_YOUNG);
	kjvm_pause_end(&main_thread->mutator);
}

void collect_full(void)
{
	CHECK_EQ(kjvm_heap_collect(&main_thread->mutator, KJVM_GC_SYSTEM_GC), 0);
}

void grow_list(jref *root, u32 count)
{
	while (count--) {
		jref node = new_node(*root ? field(u32, *root, VALUE) + 1 : 1);

		store(node, LEFT, *root);
		*root = node;
	}
}

void grow_tree(jref *root, u32 depth)
{
	root[0] = new_node(depth);
	for (u32 side = LEFT; depth && side <= RIGHT; side += sizeof(jref)) {
		grow_tree(root + 1, depth - 1);
		store(root[0], side, root[1]);
		root[1] = KJVM_NULL;
	}
}

void check_tree(jref tree, u32 depth)
{
	CHECK_EQ(field(u32, tree, VALUE), depth);
	for (u32 side = LEFT; depth && side <= RIGHT; side += sizeof(jref))
		check_tree(field(jref, tree, side), depth - 1);
}

u32 check_list(jref list)
{
	u32 length = list ? field(u32, list, VALUE) : 0;

	for (u32 value = length; value; value--, list = field(jref, list, LEFT)) {
		CHECK(list);
		CHECK_EQ(field(u32, list, VALUE), value);
	}
	CHECK(!list);
	return length;
}
