// SPDX-License-Identifier: GPL-2.0
/* Verifies each method of a class within the limits, and writes the error messages. */
#include <linux/err.h>
#include <linux/kernel.h>
#include <linux/stdarg.h>

#include "verify/verifier.h"

#define STEPS_PER_TICK	(1 << 15)

/* Names at the start of a message are cut to this, to leave room for what went wrong. */
#define MAX_NAME_SHOWN	96U

static int shown(struct kjvm_name name)
{
	return min(name.length, MAX_NAME_SHOWN);
}

static __printf(2, 0) void describe(struct kjvm_verifier *v, const char *format, va_list args)
{
	const struct kjvm_method_info *info = v->method.info;
	char *text = v->request->error->text;
	int used;

	used = scnprintf(text, KJVM_ERROR_SIZE, "%.*s", shown(v->file->name), v->file->name.bytes);
	strreplace(text, '/', '.');
	used += scnprintf(text + used, KJVM_ERROR_SIZE - used, ".%.*s%.*s at %u: ",
			  shown(info->name), info->name.bytes,
			  shown(info->descriptor), info->descriptor.bytes, v->method.bci);
	vsnprintf(text + used, KJVM_ERROR_SIZE - used, format, args);
}

int kjvm_verify_fail(struct kjvm_verifier *v, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	describe(v, format, args);
	va_end(args);
	return -KJVM_EVERIFY;
}

int kjvm_verify_malformed(struct kjvm_verifier *v, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	describe(v, format, args);
	va_end(args);
	return -KJVM_EFORMAT;
}

int kjvm_verify_tick(struct kjvm_verifier *v)
{
	if (v->method.steps > KJVM_VERIFY_MAX_STEPS)
		return kjvm_verify_fail(v, "too complex to verify in %u steps: split the method",
					KJVM_VERIFY_MAX_STEPS);
	v->method.next_tick = v->method.steps + STEPS_PER_TICK;
	return v->ops->tick(v->request->context);
}

void *kjvm_verify_alloc(struct kjvm_verifier *v, size_t count, size_t size)
{
	v->method.memory += count * size;
	if (v->method.memory <= KJVM_VERIFY_MAX_MEMORY)
		return kjvm_arena_array(&v->method_arena, count, size) ?: ERR_PTR(-ENOMEM);
	return ERR_PTR(kjvm_verify_fail(v, "too complex to verify in %u MiB: split the method",
					KJVM_VERIFY_MAX_MEMORY >> 20));
}

static int alloc_handlers(struct kjvm_verifier *v)
{
	struct kjvm_vmethod *method = &v->method;
	size_t size = kjvm_clause_index_size(method->info);
	void *memory = kjvm_verify_alloc(v, 1, size);

	if (IS_ERR(memory))
		return PTR_ERR(memory);
	kjvm_index_clauses(&method->clauses, method->info, memory);
	method->handlers = kjvm_verify_alloc(v, method->info->nr_handlers,
					     sizeof(*method->handlers));
	return PTR_ERR_OR_ZERO(method->handlers) ?:
	       kjvm_verify_spend(v, size / sizeof(struct kjvm_clause_link));
}

static int check_caught_classes(struct kjvm_verifier *v)
{
	struct kjvm_vmethod *method = &v->method;

	while (method->nr_checked_handlers < method->info->nr_handlers) {
		u32 i = method->nr_checked_handlers;
		struct kjvm_handler_info entry = kjvm_method_handler(method->info, i);
		kjvm_vtype_t *caught = &method->handlers[i].caught;
		int err = 0;

		method->bci = entry.handler;
		method->checkpoint.steps = method->steps;
		*caught = VT_KNOWN(THROWABLE);
		if (entry.catch_type)
			err = kjvm_vtype_of_constant(v, entry.catch_type, caught) ?:
			      kjvm_vframe_expect(v, *caught, VT_KNOWN(THROWABLE));
		if (err)
			return err;
		method->nr_checked_handlers++;
	}
	method->bci = 0;
	return 0;
}

static int begin_walk(struct kjvm_verifier *v)
{
	struct kjvm_vmethod *method = &v->method;

	method->frames = kjvm_verify_alloc(v, method->info->code_length, sizeof(*method->frames));
	return PTR_ERR_OR_ZERO(method->frames) ?: kjvm_vframe_enter(v) ?:
	       (v->inferring ? kjvm_begin_inference(v) : kjvm_begin_checking(v));
}

static int begin_method(struct kjvm_verifier *v, const struct kjvm_method_info *info)
{
	v->method = (struct kjvm_vmethod){ .info = info, .code = info->code, .epoch = 1 };
	return kjvm_verify_tick(v) ?: kjvm_verify_scan(v) ?: alloc_handlers(v);
}

/* The steps that are done again count only once against the limit. */
static int resume_method(struct kjvm_verifier *v)
{
	v->suspended = false;
	v->method.steps = v->method.checkpoint.steps;
	return kjvm_verify_tick(v);
}

static int verify_method(struct kjvm_verifier *v, const struct kjvm_method_info *info)
{
	int err;

	if (!info->code)
		return 0;
	err = v->suspended ? resume_method(v) : begin_method(v, info);
	if (!err && !v->method.frames)
		err = check_caught_classes(v) ?: begin_walk(v);
	if (!err)
		err = v->inferring ? kjvm_continue_inference(v) : kjvm_continue_checking(v);
	if (!v->suspended)
		kjvm_arena_free(&v->method_arena);
	return err;
}

static int verify_methods(struct kjvm_verifier *v)
{
	struct kjvm_verify_progress *progress = v->request->progress;

	v->inferring = progress->inferring || v->file->major < 50;
	/* Version 50 is the one in which stack maps may be missing or wrong (JVMS 4.10). */
	v->may_fail_over = !v->inferring && v->file->major == 50;
	for (; progress->next_method < v->file->nr_methods; progress->next_method++) {
		int err = verify_method(v, &v->file->methods[progress->next_method]);

		if (err)
			return err;
	}
	return 0;
}

static void free_verifier(struct kjvm_verifier *v)
{
	kjvm_arena_free(&v->method_arena);
	kjvm_vtypes_free(v);
	kjvm_free(v);
}

void kjvm_verify_abandon(struct kjvm_verify_progress *progress)
{
	if (progress->suspended)
		free_verifier(progress->suspended);
	progress->suspended = NULL;
}

int kjvm_verify(const struct kjvm_verify_request *request)
{
	struct kjvm_verify_progress *progress = request->progress;
	struct kjvm_verifier *v = progress->suspended ?:
				  kjvm_alloc(request->account, KJVM_USE_SCRATCH, sizeof(*v));
	int err = 0;

	if (!v)
		return -ENOMEM;
	progress->suspended = NULL;
	v->request = request;
	if (!v->suspended) {
		v->ops = request->ops;
		v->file = v->ops->classfile(request->class);
		kjvm_arena_init(&v->method_arena, request->account, KJVM_USE_SCRATCH);
		err = kjvm_vtypes_init(v);
	}

	err = err ?: verify_methods(v);
	if ((err == -KJVM_EVERIFY || err == -KJVM_EFORMAT) && v->may_fail_over) {
		*progress = (struct kjvm_verify_progress){ .inferring = true };
		err = verify_methods(v);
	}
	if (v->suspended)
		progress->suspended = v;
	else
		free_verifier(v);
	return err;
}
