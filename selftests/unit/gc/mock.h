/* SPDX-License-Identifier: GPL-2.0 */
/*
 * As much of a VM as a heap needs: a few classes, roots, threads and a log. A case
 * sets options, calls boot() and is then the main thread. The heap verifier is on,
 * and at the end of a case the heap must give back all of its memory.
 */
#ifndef SELFTESTS_GC_MOCK_H
#define SELFTESTS_GC_MOCK_H

#include <pthread.h>

#include "case.h"
#include "gc/barrier.h"
#include "gc/driver/collect.h"
#include "object/mark.h"

enum class_id {
	INTS = 1,
	BYTES,
	REFS,
	NODE,		/* with LEFT and RIGHT */
	WIDE,		/* the same, and FAR, on another card */
	SOFT,
	WEAK,
	FINAL,
	PHANTOM,
	MIRROR,		/* of PLUGIN: keeps plugin_static alive */
	PLUGIN,		/* a NODE that can be unloaded */
	NR_CLASSES
};

enum field_offset {
	VALUE = 12, LEFT = 16, RIGHT = 20, FAR = 600,
	REFERENT = 16, QUEUE = 20, NEXT = 24, DISCOVERED = 28, TIMESTAMP = 32,
};

#define NODE_SIZE	24
#define NR_GLOBALS	256
#define NR_LOCALS	8
#define MAX_THREADS	16
#define NR_WORKERS	3

struct thread {
	struct kjvm_mutator mutator;
	jref locals[NR_LOCALS];
	void (*run)(struct thread *self);
	struct task_struct *task;
	pthread_t pthread;
	int index;
};

/* One that the collector has started. */
struct helper_thread {
	void (*run)(void *arg);
	void *arg;
	struct task_struct *task;
	pthread_t pthread;
	char name[TASK_COMM_LEN];
};

struct mock_vm {
	struct kjvm_sandbox sandbox;
	struct kjvm_heap heap;
	struct kjvm_class *classes[32];	/* a power of two, and at least NR_CLASSES */
	struct thread threads[MAX_THREADS];
	struct helper_thread helpers[MAX_THREADS];
	int nr_threads, nr_helpers, max_helpers;
	jref globals[NR_GLOBALS], weak_root, plugin_static;
	s64 soft_clock;
	bool plugin_unloaded, plugin_freed;
	int handler_wakeups;
	void (*on_callback)(void);	/* called whenever a worker calls the runtime */
};

extern struct mock_vm vm;

#define settings	(vm.sandbox.options)
#define collector	(vm.heap.collector)
#define main_thread	(&vm.threads[0])

/* Sets -Xms and -Xmx to @heap, and -Xmn to @young. */
void fix_sizes(u64 heap, u64 young);
int try_boot(struct kjvm_error *error);
void boot(void);
void shut_down(void);

struct thread *start_thread(void (*run)(struct thread *self));
void join_threads(void);
void kill_vm(void);
/* Kills the VM, and waits for the collector's threads. */
void join_helpers(void);

/* How often @text has been written to any stream, and whether a line matches an extended regex. */
int count_in_log(const char *text);
bool log_matches(const char *pattern);
/* The log's beginning, with the line that is still being written. */
void read_log(char *text, size_t size);
void clear_log(void);
int failed_promotions(void);

u64 counter(enum kjvm_stat stat);

/* Null if the heap is full. */
jref try_new(struct thread *self, enum class_id id, u32 length);

/* For the main thread. These must succeed. */
jref new_array(enum class_id id, u32 length);
jref new_node(u32 value);
void collect_young(void);
void collect_full(void);

/* Puts a list of @count nodes, linked by LEFT, in front of the one at @root. */
void grow_list(jref *root, u32 count);
/* Its length, after checking each value. */
u32 check_list(jref list);

/* A full binary tree at @root. The @depth roots that follow it are used meanwhile. */
void grow_tree(jref *root, u32 depth);
void check_tree(jref tree, u32 depth);

static inline struct kjvm_object *object_of(jref ref)
{
	return kjvm_object(&vm.heap.objects, ref);
}

#define field(type, ref, offset) (*(type *)kjvm_field_address(&vm.heap.objects, ref, offset))

static inline u32 element(u32 index)
{
	return KJVM_ELEMENTS_OFFSET + index * sizeof(jref);
}

static inline void store(jref holder, u32 offset, jref value)
{
	kjvm_store_ref(&main_thread->mutator, holder, offset, value);
}

static inline bool is_in(jref ref, const char *space)
{
	return !strcmp(kjvm_heap_space_name(&vm.heap, ref), space);
}

#endif
