// SPDX-License-Identifier: GPL-2.0
/* The queue of hot gates, and the thread that compiles them. */
#include "exec/compile/compiler.h"

#include <linux/string.h>
#include <linux/wait.h>

#include "exec/compile/attempt.h"
#include "exec/compiled/cache.h"
#include "runtime/borrow.h"
#include "runtime/class/census.h"

#define QUEUE_LENGTH	64

/* How long a gate counts before it asks again, if nothing has come of its request. */
#define LONG_COUNT	(1 << 20)
#define SHORT_COUNT	(1 << 12)

/**
 * struct kjvm_compiler - the compiler's thread and its work
 * @vm: its owner
 * @mutator: the thread's
 * @wakeup: where the thread waits
 * @started: the thread runs, or is being started
 * @nr_requests: of @requests
 * @requests: the oldest first. That stays here while it is being compiled.
 *
 * The lock of struct kjvm_code_cache guards the requests.
 */
struct kjvm_compiler {
	struct kjvm_vm *vm;
	struct kjvm_mutator mutator;
	wait_queue_head_t wakeup;
	int started;
	u32 nr_requests;
	struct kjvm_hot_gate requests[QUEUE_LENGTH];
};

int kjvm_compiler_init(struct kjvm_vm *vm)
{
	if (!vm->options->use_compiler)
		return 0;
	vm->compiler = kjvm_alloc(vm->account, KJVM_USE_COMPILER, sizeof(*vm->compiler));
	if (!vm->compiler)
		return -ENOMEM;
	vm->compiler->vm = vm;
	vm->compiler->mutator.rootless = true;
	init_waitqueue_head(&vm->compiler->wakeup);
	return kjvm_code_cache_init(vm);
}

void kjvm_compiler_destroy(struct kjvm_vm *vm)
{
	kjvm_code_cache_destroy(vm);
	kjvm_free(vm->compiler);
}

/* Called with the lock held, after kjvm_compile() has returned @status. */
static void settle(struct kjvm_gate *gate, int status)
{
	gate->queued = false;
	gate->refused = status == -E2BIG;
	if (status == -ESTALE)
		WRITE_ONCE(gate->insn.immediate, SHORT_COUNT);
}

static void remove_request(struct kjvm_compiler *compiler, u32 i)
{
	struct kjvm_hot_gate *request = &compiler->requests[i];

	memmove(request, request + 1, (--compiler->nr_requests - i) * sizeof(*request));
}

/* If the request has gone stale, it has either left the queue or is simply tried again. */
static void compile_oldest(struct kjvm_compiler *compiler)
{
	spinlock_t *lock = &compiler->vm->code_cache->lock; /* See struct kjvm_code_cache. */
	struct kjvm_hot_gate request;
	int status;

	spin_lock_bh(lock);
	request = compiler->nr_requests ? compiler->requests[0] : (struct kjvm_hot_gate){};
	spin_unlock_bh(lock);
	status = request.gate ? kjvm_compile(&compiler->mutator, request) : -ESTALE;
	if (status == -ESTALE || status == -EINTR)
		return;
	spin_lock_bh(lock);
	settle(request.gate, status);
	remove_request(compiler, 0);
	spin_unlock_bh(lock);
}

static void run_compiler(void *data)
{
	struct kjvm_compiler *compiler = data;
	struct kjvm_vm *vm = compiler->vm;

	if (kjvm_mutator_attach(&vm->heap, &compiler->mutator))
		return;
	for (;;) {
		kjvm_enter_safe_region(&compiler->mutator);
		wait_event_idle(compiler->wakeup,
				READ_ONCE(compiler->nr_requests) || kjvm_killed(vm->sandbox));
		if (kjvm_leave_safe_region(&compiler->mutator))
			break;
		compile_oldest(compiler);
	}
	kjvm_mutator_detach(&compiler->mutator);
}

void kjvm_start_compiler(struct kjvm_vm *vm)
{
	struct kjvm_compiler *compiler = vm->compiler;

	if (compiler && !READ_ONCE(compiler->started) && !xchg(&compiler->started, true) &&
	    kjvm_spawn(vm->sandbox, run_compiler, compiler, "CompilerThread0"))
		WRITE_ONCE(compiler->started, false);
}

/* Returns whether the gate needs compiling, and nobody else sees to that. */
static bool claim(struct kjvm_vm *vm, struct kjvm_hot_gate request, bool enqueue)
{
	struct kjvm_compiler *compiler = vm->compiler;
	struct kjvm_gate *gate = request.gate;
	bool has_room, claimed;

	spin_lock_bh(&vm->code_cache->lock);
	has_room = !enqueue || compiler->nr_requests < QUEUE_LENGTH;
	claimed = has_room && !gate->queued && !gate->refused && !gate->unit;
	if (claimed && enqueue)
		compiler->requests[compiler->nr_requests++] = request;
	gate->queued |= claimed;
	WRITE_ONCE(gate->insn.immediate, has_room ? LONG_COUNT : SHORT_COUNT);
	spin_unlock_bh(&vm->code_cache->lock);
	return claimed;
}

/* The method has a frame on this thread's stack, so neither it nor its gate can be freed. */
static int compile_now(struct kjvm_thread *thread, struct kjvm_hot_gate request)
{
	struct kjvm_vm *vm = thread->vm;
	int status;

	if (!claim(vm, request, false))
		return 0;
	status = kjvm_compile(&thread->mutator, request);
	if (status == -EINTR)
		return status;
	spin_lock_bh(&vm->code_cache->lock);
	settle(request.gate, status);
	spin_unlock_bh(&vm->code_cache->lock);
	return 0;
}

int kjvm_slow_gate(struct kjvm_thread *thread)
{
	struct kjvm_hot_gate request = { kjvm_frame_of(thread->fp)->method,
					 kjvm_gate_at(thread->pc) };
	struct kjvm_vm *vm = thread->vm;
	bool waits = !vm->options->background_compilation;

	/* A handler must not wait for the compiler, even with -Xbatch. */
	if (!thread->mutator.borrowed && (waits || !READ_ONCE(vm->compiler->started))) {
		if (kjvm_is_borrowed(thread))
			return kjvm_park(thread);
		if (waits)
			return compile_now(thread, request);
		kjvm_start_compiler(vm);
	}
	if (claim(vm, request, true))
		wake_up(&vm->compiler->wakeup);
	return 0;
}

/* No thread that could take the lock runs during a pause. */
void kjvm_forget_compiled(struct kjvm_vm *vm, bool all)
{
	struct kjvm_compiler *compiler = vm->compiler;

	if (!compiler)
		return;
	for (u32 i = compiler->nr_requests; i--;) {
		if (all || kjvm_is_unloaded(compiler->requests[i].method->class)) {
			settle(compiler->requests[i].gate, -ESTALE);
			remove_request(compiler, i);
		}
	}
	vm->code_cache->sweeps++;
	kjvm_sweep_units(vm, all);
}
