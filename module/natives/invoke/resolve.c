// SPDX-License-Identifier: GPL-2.0
/* MethodHandleNatives.resolve(): finding the member that a MemberName describes. */
#include "natives/invoke/member_names.h"
#include "natives/natives.h"
#include "runtime/class/resolve.h"
#include "runtime/invoke/dynamic.h"

/* The lookup mode of MethodHandles.publicLookup(). */
#define LM_UNCONDITIONAL 0x20

/* What a MemberName asks for. It owns the bytes of both names. */
struct request {
	struct kjvm_class *class, *caller;
	struct kjvm_name name, descriptor;
	enum kjvm_reference_kind kind;
	bool is_field, is_public_lookup;
};

/* A text buffer. @length counts all that was added, including what did not fit. */
struct text {
	char *bytes;
	u32 length, capacity;
};

static void add(struct text *text, struct kjvm_name piece)
{
	if (text->length + piece.length <= text->capacity)
		memcpy(text->bytes + text->length, piece.bytes, piece.length);
	text->length += piece.length;
}

static bool add_class(struct kjvm_thread *thread, struct text *text, jref mirror)
{
	const struct kjvm_class *class = mirror ? kjvm_mirrored(thread, mirror) : NULL;

	if (!class)
		return false;
	if (kjvm_is_primitive(class)) {
		add(text, (struct kjvm_name){ &kjvm_type_infos[class->type].letter, 1 });
	} else if (kjvm_is_array(class)) {
		add(text, class->name);
	} else {
		add(text, KJVM_NAME("L"));
		add(text, class->name);
		add(text, KJVM_NAME(";"));
	}
	return true;
}

static bool add_type(struct kjvm_thread *thread, struct text *text, jref type, bool is_field)
{
	jref classes;

	if (!kjvm_is_instance(thread, type, is_field ? KJVM_Class : KJVM_MethodType))
		return false;
	if (is_field)
		return add_class(thread, text, type);
	classes = kjvm_get_ref(thread, type, MethodType_ptypes);
	if (!classes || kjvm_length(thread, classes) > KJVM_MAX_ARG_SLOTS)
		return false;
	add(text, KJVM_NAME("("));
	for (u32 i = 0; i < kjvm_length(thread, classes); i++)
		if (!add_class(thread, text, kjvm_get_element(thread, classes, i)))
			return false;
	add(text, KJVM_NAME(")"));
	return add_class(thread, text, kjvm_get_ref(thread, type, MethodType_rtype));
}

static int throw_malformed(struct kjvm_thread *thread)
{
	return kjvm_throw(thread, KJVM_IllegalArgumentException, "nothing to resolve");
}

/*
 * Measures the descriptor, and then writes it. A hostile program could change the type between the
 * two passes, so the length is checked again.
 */
static int read_descriptor(struct kjvm_thread *thread, jref type, struct request *request)
{
	struct text text = {};

	if (!add_type(thread, &text, type, request->is_field))
		return throw_malformed(thread);
	text = (struct text){ kjvm_alloc(thread->vm->account, KJVM_USE_SCRATCH, text.length), 0,
			      text.length };
	if (!text.bytes)
		return -ENOMEM;
	request->descriptor = (struct kjvm_name){ text.bytes, text.capacity };
	if (!add_type(thread, &text, type, request->is_field) || text.length != text.capacity)
		return throw_malformed(thread);
	return 0;
}

static int read_request(struct kjvm_thread *thread, jref self, struct request *request)
{
	jref mirror = kjvm_get_ref(thread, self, MemberName_clazz);
	jref name = kjvm_get_ref(thread, self, MemberName_name);
	u32 flags = kjvm_get(thread, u32, self, MemberName_flags);
	int err;

	if (!mirror || !name)
		return throw_malformed(thread);
	request->class = kjvm_mirrored(thread, *kjvm_handle(thread, mirror));
	if (kjvm_is_array(request->class))
		request->class = request->class->super;
	request->kind = kjvm_member_kind(flags);
	request->is_field = flags & MN_IS_FIELD;

	err = kjvm_copy_string(thread, name, &request->name);
	if (err == -ENAMETOOLONG || (!err && kjvm_is_primitive(request->class)))
		return kjvm_throw(thread, request->is_field ? KJVM_NoSuchFieldError :
							      KJVM_NoSuchMethodError,
				  "%s resolution failed", request->is_field ? "field" : "method");
	return err ?: read_descriptor(thread, kjvm_get_ref(thread, self, MemberName_type), request);
}

/* The library itself checks access to a field, and whether it is static. */
static int resolve_field(struct kjvm_thread *thread, const jref *self,
			 const struct request *request)
{
	struct kjvm_field *field = kjvm_lookup_field(thread, NULL, request->class, request->name,
						     request->descriptor);

	if (IS_ERR(field))
		return PTR_ERR(field);
	kjvm_name_field(thread, self, field, request->kind >= REF_putField);
	return 0;
}

static struct kjvm_method *look_up(struct kjvm_thread *thread, const struct request *request)
{
	struct kjvm_method *method;

	/* The public lookup has no real caller, so it must add no loader constraints. */
	if (request->is_public_lookup) {
		method = kjvm_lookup_method(thread, NULL, request->class, request->name,
					    request->descriptor);
		if (IS_ERR(method) || method->info->access & ACC_PUBLIC)
			return method;
	}
	return kjvm_lookup_method(thread, request->caller, request->class, request->name,
				  request->descriptor);
}

static struct kjvm_method *select_special(struct kjvm_thread *thread, const struct request *request,
					  struct kjvm_method *method)
{
	method = kjvm_select_special(thread, request->caller, request->class, method);
	if (IS_ERR(method) || !(method->info->access & ACC_ABSTRACT))
		return method;
	kjvm_throw(thread, KJVM_AbstractMethodError, "'");
	kjvm_say_method(thread, request->class->name, request->name, request->descriptor);
	return ERR_PTR(kjvm_say(thread, "'"));
}

static int resolve_method(struct kjvm_thread *thread, const jref *self,
			  const struct request *request)
{
	enum kjvm_reference_kind kind = request->kind;
	bool selects = kind == REF_invokeVirtual || kind == REF_invokeInterface;
	struct kjvm_method *method;
	int err;

	if (selects && kjvm_is_interface(request->class) != (kind == REF_invokeInterface))
		return kjvm_throw_wrong_kind(thread, request->class);
	method = look_up(thread, request);
	if (IS_ERR(method))
		return PTR_ERR(method);
	/*
	 * A polymorphic method can be called only through a linked call site, unless it is a
	 * linker.
	 */
	if (method->flags & KJVM_METHOD_POLYMORPHIC && !kjvm_is_linker(method))
		return kjvm_throw(thread, KJVM_NoSuchMethodError, "method resolution failed");
	err = kjvm_check_staticness(thread, method, kind == REF_invokeStatic);
	if (err)
		return err;
	if (kind == REF_invokeSpecial && !kjvm_is_linker(method))
		method = select_special(thread, request, method);
	return PTR_ERR_OR_ZERO(method) ?:
	       kjvm_name_method(thread, self, request->class, method, selects);
}

static int resolve(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct request request = {
		.caller = args[1].ref ? kjvm_mirrored(thread, args[1].ref) : NULL,
		.is_public_lookup = args[2].u & LM_UNCONDITIONAL,
	};
	bool speculative = args[3].u;
	jref *self = &args[0].ref;
	int err;

	if (!*self)
		return kjvm_throw_null(thread);
	if (kjvm_member_method(thread, *self))
		return kjvm_return_ref(thread, *self);
	if (request.caller && !request.caller->file)
		request.caller = thread->vm->known[KJVM_Object];

	err = read_request(thread, *self, &request);
	if (!err)
		err = request.is_field ? resolve_field(thread, self, &request) :
					 resolve_method(thread, self, &request);
	kjvm_free(request.name.bytes);
	kjvm_free(request.descriptor.bytes);

	if (err == -KJVM_THROWN && speculative) {
		kjvm_clear_exception(thread);
		return kjvm_return_ref(thread, KJVM_NULL);
	}
	return err ?: kjvm_return_ref(thread, *self);
}

static const struct kjvm_native methods[] = {
	{ "resolve", "(" J_MEMBER_NAME J_CLASS "IZ)" J_MEMBER_NAME, resolve },
};

KJVM_NATIVES(MemberResolution, KJVM_HANDLE_NATIVES, methods);
