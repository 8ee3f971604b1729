// SPDX-License-Identifier: GPL-2.0
/* Reporting faults in translated code, and freeing code that is no longer needed. */
#include "runtime/stack/code.h"

#include <linux/bug.h>
#include <linux/kernel.h>
#include <linux/sched.h>

#include "runtime/thread/threads.h"

int kjvm_code_fault(struct kjvm_vm *vm, const struct kjvm_method *method, const char *format, ...)
{
	char fault[96], line[256];
	va_list arguments;
	int length;

	if (kjvm_killed(vm->sandbox))
		return -EINTR;
	va_start(arguments, format);
	vscnprintf(fault, sizeof(fault), format, arguments);
	va_end(arguments);
	length = scnprintf(line, sizeof(line), "kjvm: internal error in %.*s.%.*s: %s\n",
			   min_t(int, method->class->name.length, 80), method->class->name.bytes,
			   min_t(int, method->info->name.length, 40), method->info->name.bytes,
			   fault);
	/* The names come from a class file, and must not forge lines in the kernel's log. */
	for (int i = 0; i < length - 1; i++)
		if ((u8)line[i] < ' ')
			line[i] = '?';

	kjvm_stream_try_write(vm->sandbox, KJVM_STREAM_STDERR, line, length);
	kjvm_sandbox_exit(vm->sandbox, KJVM_CODE_FAULT_STATUS);
	WARN(true, "%s", line);
	return -EINTR;
}

int kjvm_expect_entry_stub(struct kjvm_vm *vm, const struct kjvm_method *method,
			   const struct kjvm_insn *pc)
{
	/* Once a method is bound to a native, its entry stays the stub that runs natives. */
	if (pc == vm->client.interpreter.unprepared ||
	    (method->native && pc == READ_ONCE(method->entry)))
		return 0;
	return kjvm_code_fault(vm, method, "a frame's pc is outside the method's code");
}

void kjvm_discard_code(struct kjvm_vm *vm, struct kjvm_method *method)
{
	struct kjvm_code *code = method->code;

	if (!code)
		return;
	/* An intrinsic keeps its entry: its translation is only for the cases that C declines. */
	if (kjvm_code_at(method, method->entry))
		WRITE_ONCE(method->entry, vm->client.interpreter.unprepared);
	WRITE_ONCE(method->code, NULL);
	kjvm_free(code);
}

static void pin_running_methods(const struct kjvm_thread *thread)
{
	struct kjvm_walk walk;

	kjvm_for_each_frame(&walk, thread) {
		walk.method->flags |= KJVM_METHOD_PINNED;
		cond_resched();
	}
}

static void discard_unpinned(struct kjvm_vm *vm, struct kjvm_class *class)
{
	for (u32 i = 0; i < class->nr_methods; i++) {
		struct kjvm_method *method = &class->methods[i];

		if (!(method->flags & KJVM_METHOD_PINNED))
			kjvm_discard_code(vm, method);
	}
}

/*
 * In a small program, most of the code is what the library ran in order to boot, and most of
 * that never runs again. A method that is called again is translated again.
 */
int kjvm_discard_boot_code(struct kjvm_thread *thread)
{
	struct kjvm_vm *vm = thread->vm;
	int status = kjvm_pause_begin(&thread->mutator);

	if (status)
		return status;
	/* A system class loader may have started virtual threads, whose frames we cannot find. */
	if (vm->known[KJVM_StackChunk]) {
		kjvm_pause_end(&thread->mutator);
		return 0;
	}
	vm->client.forget_compiled(vm, true);
	for (u32 i = 0; i < vm->threads->size; i++)
		if (vm->threads->table[i])
			pin_running_methods(vm->threads->table[i]);
	for (u32 id = 1; id <= vm->heap.objects.class_mask; id++) {
		struct kjvm_class *class = kjvm_class_with_id(&vm->heap.objects, id);

		/*
		 * Only the library's code goes. A new translation links its call sites
		 * again, which a program's own system class loader could notice.
		 */
		if (class && (class->flags & KJVM_CLASS_TRUSTED))
			discard_unpinned(vm, class);
		cond_resched();
	}
	kjvm_pause_end(&thread->mutator);
	return 0;
}
