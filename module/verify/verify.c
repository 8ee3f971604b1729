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

static int prepare_handlers(struct kjvm_verifier *v)
{
	struct kjvm_vmethod *method = &v->method;

	method->handlers = kjvm_verify_alloc(v, method->info->nr_handlers,
					     sizeof(*method->handlers));
	if (IS_ERR(method->handlers))
		return PTR_ERR(method->handlers);

	for (u32 i = 0; i < method->info->nr_handlers; i++) {
		struct kjvm_handler_info entry = kjvm_method_handler(method->info, i);
		kjvm_vtype_t *caught = &method->handlers[i].caught;
		int err;

		method->bci = entry.handler;
		*caught = VT_KNOWN(THROWABLE);
		if (!entry.catch_type)
			continue;
		err = kjvm_vtype_of_constant(v, entry.catch_type, caught) ?:
		      kjvm_vframe_expect(v, *caught, VT_KNOWN(THROWABLE));
		if (err)
			return err;
	}
	method->bci = 0;
	return 0;
}

static int prepare_frames(struct kjvm_verifier *v)
{
	struct kjvm_vmethod *method = &v->method;

	method->frames = kjvm_verify_alloc(v, method->info->code_length, sizeof(*method->frames));
	return IS_ERR(method->frames) ? PTR_ERR(method->frames) : kjvm_vframe_enter(v);
}

static int verify_method(struct kjvm_verifier *v, const struct kjvm_method_info *info)
{
	int err;

	if (!info->code)
		return 0;
	v->method = (struct kjvm_vmethod){ .info = info, .code = info->code, .epoch = 1 };
	err = kjvm_verify_tick(v) ?:
	      kjvm_verify_scan(v) ?:
	      prepare_handlers(v) ?:
	      prepare_frames(v) ?:
	      (v->inferring ? kjvm_verify_by_inference(v) : kjvm_verify_by_checking(v));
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

int kjvm_verify(const struct kjvm_verify_request *request)
{
	struct kjvm_verifier *v = kjvm_alloc(request->account, KJVM_USE_SCRATCH, sizeof(*v));
	int err;

	if (!v)
		return -ENOMEM;
	v->request = request;
	v->ops = request->ops;
	v->file = v->ops->classfile(request->class);
	kjvm_arena_init(&v->method_arena, request->account, KJVM_USE_SCRATCH);

	err = kjvm_vtypes_init(v) ?: verify_methods(v);
	if ((err == -KJVM_EVERIFY || err == -KJVM_EFORMAT) && v->may_fail_over) {
		*request->progress = (struct kjvm_verify_progress){ .inferring = true };
		err = verify_methods(v);
	}
	kjvm_vtypes_free(v);
	kjvm_free(v);
	return err;
}
