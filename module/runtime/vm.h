/* SPDX-License-Identifier: GPL-2.0 */
/* One virtual machine: a heap, its classes and its threads, inside a sandbox. */
#ifndef KJVM_RUNTIME_VM_H
#define KJVM_RUNTIME_VM_H

#include <linux/siphash.h>

#include "gc/heap.h"
#include "runtime/known.h"
#include "sandbox/sandbox.h"

struct kjvm_carriers;
struct kjvm_classes;
struct kjvm_code_cache;
struct kjvm_compiler;
struct kjvm_direct_memory;
struct kjvm_monitors;
struct kjvm_open_files;
struct kjvm_interned;
struct kjvm_profile;
struct kjvm_thread;
struct kjvm_threads;
struct kjvm_watchdog;

/**
 * struct kjvm_interpreter - what the runtime knows of the interpreter
 * @unprepared: the entry of a method that has never been called
 * @task_start: where a task's frame runs its step
 * @task_call: the pc of a task's frame while the task calls Java
 * @run: interprets until the thread's first task ends or the VM is killed
 */
struct kjvm_interpreter {
	struct kjvm_insn *unprepared;
	struct kjvm_insn *task_start;
	struct kjvm_insn *task_call;
	void (*run)(struct kjvm_thread *thread);
};

/**
 * struct kjvm_runtime_client - all that the runtime and the interpreter call in the layers above
 * @interpreter: the one for this machine's processor
 * @find_native: the C implementation of a method, or NULL
 * @forget_compiled: Frees the compiled code that depends on an unloaded class, or else @all of it.
 *	It is called during a pause, before those classes or any translations are freed.
 * @release_direct: gives back direct memory that has been freed. A GC point; 0 or -EINTR.
 *
 * vm/assemble.c fills it in, and it is constant from then on.
 */
struct kjvm_runtime_client {
	struct kjvm_interpreter interpreter;
	const struct kjvm_native *(*find_native)(const struct kjvm_method *method);
	void (*forget_compiled)(struct kjvm_vm *vm, bool all);
	int (*release_direct)(struct kjvm_thread *thread);
};

/* The references that the VM itself holds. */
enum kjvm_vm_root {
	/*
	 * Preallocated OutOfMemoryErrors without stack traces, for when the heap has no room for a
	 * new one. There is one for each limit that can keep the heap from growing.
	 */
	KJVM_ROOT_HEAP_ERROR,
	KJVM_ROOT_LAST_HEAP_ERROR = KJVM_ROOT_HEAP_ERROR + KJVM_LIMIT_MACHINE,
	KJVM_ROOT_TRACED_ERRORS,	/* with room for a trace; each is used once */
	KJVM_ROOT_LAST_TRACED_ERROR = KJVM_ROOT_TRACED_ERRORS + 3,
	KJVM_ROOT_SYSTEM_GROUP,		/* the root ThreadGroup, once the library has booted */
	KJVM_ROOT_SENSORS,		/* the array of the memory pools' Sensors */
	KJVM_NR_VM_ROOTS
};

/* Each part that this points to has its own lock, described beside its structure. */
struct kjvm_vm {
	struct kjvm_heap heap;
	struct kjvm_sandbox *sandbox;
	struct kjvm_account *account;
	const struct kjvm_options *options;
	struct kjvm_runtime_client client;
	u32 java;				/* the release of its library, such as 17 */

	struct kjvm_classes *classes;
	struct kjvm_loader *boot_loader;
	struct kjvm_interned *interned;
	struct kjvm_threads *threads;
	struct kjvm_monitors *monitors;
	struct kjvm_direct_memory *direct_memory;
	struct kjvm_open_files *open_files;
	struct kjvm_compiler *compiler;		/* NULL if the VM only interprets */
	struct kjvm_code_cache *code_cache;	/* likewise */
	struct kjvm_carriers *carriers;		/* NULL until a hook needs them */
	struct kjvm_watchdog *watchdog;		/* likewise */

	/*
	 * Serialises the publishing of translated methods and of resolved sites. No other lock is
	 * taken while this one is held.
	 */
	struct mutex code_lock;

	/* The time at which biased locking starts; U64_MAX if it has started or is turned off. */
	u64 bias_start_ns;
	bool biasing;			/* changes only during a pause */

	/*
	 * The profile that is being taken, or NULL. Inline handlers take the lock, so other code
	 * must turn bottom halves off to take it. No other lock is taken while it is held.
	 */
	struct kjvm_profile *profile;
	spinlock_t profile_lock;

	/* For how many seconds the heap may stay full; 0 unless hooks/full_heap.c watches it. */
	atomic_t full_heap_patience;

	/* Whether threads measure how long they block and wait. */
	bool times_waits;

	/* Set by the thread that ends the VM for -XX:+ExitOnOutOfMemoryError. */
	int ran_out;

	/* Hides kernel addresses in the frames of continuations (exec/continuation/frozen.c). */
	siphash_key_t frames_key;

	/* Numbers the classes that are made for lambdas. */
	atomic_t nr_lambdas;

	/* The Reference Handler waits here for heap.pending_references. */
	wait_queue_head_t references_pending;
	bool handles_references;	/* the Reference Handler is not waiting there */

	/* Each class, and the offsets of its fields, are set when the class is defined. */
	struct kjvm_class *known[KJVM_NR_KNOWN_CLASSES];
	struct kjvm_known_offsets offsets;

	/* By enum kjvm_type: int.class and int[].class. For KJVM_T_REF, NULL and Object[]. */
	struct kjvm_class *primitives[KJVM_NR_TYPES];
	struct kjvm_class *arrays[KJVM_NR_TYPES];

	jref roots[KJVM_NR_VM_ROOTS];
};

static inline struct kjvm_vm *kjvm_vm_of(struct kjvm_heap *heap)
{
	return container_of(heap, struct kjvm_vm, heap);
}

/* Sets up and tears down the heap and the runtime's own parts. */
int kjvm_runtime_init(struct kjvm_vm *vm, struct kjvm_sandbox *sandbox, struct kjvm_error *error);
void kjvm_runtime_destroy(struct kjvm_vm *vm);

#endif
