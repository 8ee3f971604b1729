// SPDX-License-Identifier: GPL-2.0
/*
 * A method handle's call that does not fit its target is refused. No Java program
 * can make one, so the linker is called here, on objects that are laid out by hand.
 */
#include <stdlib.h>

#include "runtime/class/classes.h"
#include "runtime/class/loader.h"
#include "runtime/invoke/dynamic.h"
#include "runtime/invoke/member_name.h"
#include "runtime/stack/exception.h"

#include "kselftest_harness.h"

#define OBJECT_SIZE	64
#define MANY		"JJJJJJJJJJJJJJ"	/* too long for a shape's number */

/* There is one object of each class. The one of Class is the mirror of Box. */
enum { OBJECT = 1, CLASS, MEMBER, HANDLE, FORM, BOX, SUB_BOX, NR_IDS };
enum { OPEN, GET, OVERRIDE, LONG_LIST, UNPREPARED, BASIC, STATIC, SPECIAL, VIRTUAL, NR_METHODS };

#define INFO(name, descriptor, flags) \
	{ KJVM_NAME_INIT(name), KJVM_NAME_INIT(descriptor), .access = flags }

static const struct kjvm_method_info infos[NR_METHODS] = {
	[OPEN] = INFO("open", "(JLBox;)I", ACC_STATIC),
	[GET] = INFO("get", "()I", 0),
	[OVERRIDE] = INFO("get", "()I", 0),
	[LONG_LIST] = INFO("sum", "(" MANY ")V", ACC_STATIC),
	[UNPREPARED] = INFO("unprepared", "()V", ACC_STATIC),
	[BASIC] = INFO("invokeBasic", "()V", 0),
	[STATIC] = INFO("linkToStatic", "()V", ACC_STATIC),
	[SPECIAL] = INFO("linkToSpecial", "()V", ACC_STATIC),
	[VIRTUAL] = INFO("linkToVirtual", "()V", ACC_STATIC),
};

static struct kjvm_class *classes[NR_IDS];
static struct kjvm_class long_class = { .kind = KJVM_KIND_PRIMITIVE, .type = KJVM_T_LONG };
static struct kjvm_method methods[NR_METHODS];
static u64 heap[NR_IDS * OBJECT_SIZE / 8];
static struct kjvm_vm vm;
static struct kjvm_thread thread = { .vm = &vm };

int kjvm_throw_bare(struct kjvm_thread *self, enum kjvm_known_class class)
{
	self->thrown.class = class;
	return -KJVM_THROWN;
}

int kjvm_throw(struct kjvm_thread *self, enum kjvm_known_class class, const char *format, ...)
{
	return kjvm_throw_bare(self, class);
}

int kjvm_say(struct kjvm_thread *self, const char *format, ...)
{
	return -KJVM_THROWN;
}

int kjvm_say_class(struct kjvm_thread *self, const struct kjvm_class *class)
{
	return -KJVM_THROWN;
}

int kjvm_say_method(struct kjvm_thread *self, struct kjvm_name class, struct kjvm_name name,
		    struct kjvm_name descriptor)
{
	return -KJVM_THROWN;
}

int kjvm_link_class(struct kjvm_thread *self, struct kjvm_class *class)
{
	return 0;
}

void *kjvm_class_alloc(struct kjvm_vm *owner, struct kjvm_class *class, size_t size)
{
	return calloc(1, size);
}

struct kjvm_class **kjvm_method_signature(struct kjvm_thread *self, struct kjvm_method *method)
{
	static struct kjvm_class *signature[sizeof(MANY)];
	struct kjvm_name part;
	u32 i = 0;

	kjvm_for_each_parameter(part, method->info->descriptor)
		signature[i++] = part.bytes[0] == 'J' ? &long_class : classes[BOX];
	return signature;
}

static jref object(u32 id)
{
	return kjvm_ref_at(id * OBJECT_SIZE);
}

static void add_class(u32 id, struct kjvm_class *super)
{
	struct kjvm_class *class = calloc(1, sizeof(*class) + sizeof(class->vtable[0]));

	if (super) {
		memcpy(class->display, super->display, sizeof(class->display));
		class->depth = super->depth + 1;
	}
	class->super = super;
	class->vtable_length = 1;
	class->display[class->depth] = class;
	classes[id] = class;
	kjvm_object(&vm.heap.objects, object(id))->class_id = id;
}

/* Each test runs in a process of its own, and so starts from this. */
static void __attribute__((constructor)) lay_out(void)
{
	vm.heap.objects = (struct kjvm_objects){ (u8 *)heap, classes, U32_MAX, U32_MAX };
	vm.offsets = (struct kjvm_known_offsets){
		.Class_classId = 12, .MethodHandle_form = 12, .LambdaForm_vmentry = 12,
		.MemberName_flags = 12, .MemberName_vmholder = 16, .MemberName_vmindex = 20,
	};
	for (u32 id = OBJECT; id < NR_IDS; id++)
		add_class(id, classes[id == SUB_BOX ? BOX : OBJECT]);
	vm.known[KJVM_MemberName] = classes[MEMBER];
	vm.known[KJVM_MethodHandle] = classes[HANDLE];
	classes[BOX]->methods = methods;
	classes[BOX]->nr_methods = NR_METHODS;
	classes[BOX]->vtable[0] = &methods[GET];
	classes[SUB_BOX]->vtable[0] = &methods[OVERRIDE];

	for (u32 i = 0; i < NR_METHODS; i++) {
		methods[i] = (struct kjvm_method){
			.class = classes[BOX], .info = &infos[i],
			.flags = i >= BASIC ? KJVM_METHOD_POLYMORPHIC : 0,
		};
		if (i != UNPREPARED)
			kjvm_prepare_target(&thread, &methods[i]);
	}
	kjvm_set(&thread, u32, object(CLASS), Class_classId, BOX);
	kjvm_set(&thread, jref, object(MEMBER), MemberName_vmholder, object(CLASS));
	kjvm_set(&thread, jref, object(HANDLE), MethodHandle_form, object(FORM));
	kjvm_set(&thread, jref, object(FORM), LambdaForm_vmentry, object(MEMBER));
}

enum { INTERNAL_ERROR = -1, NULL_POINTER = -2, INCONSISTENT = -3 };

static int outcome(struct kjvm_method *method)
{
	if (!IS_ERR(method))
		return method - methods;
	if (thread.thrown.class == KJVM_NullPointerException)
		return NULL_POINTER;
	return thread.thrown.class == KJVM_InternalError ? INTERNAL_ERROR : INCONSISTENT;
}

/* Calls twice, since a site's first call takes another path. @ids has an object for each slot. */
static int call(u32 linker, const char *descriptor, u32 target, const u8 *ids)
{
	union kjvm_slot args[2 * sizeof(MANY)];
	int outcomes[2];
	u64 cache = 0;

	for (u32 i = 0; i < ARRAY_SIZE(args); i++)
		args[i] = kjvm_ref_slot(object(ids[i]));
	kjvm_set(&thread, u32, object(MEMBER), MemberName_vmindex, target);
	for (u32 i = 0; i < ARRAY_SIZE(outcomes); i++)
		outcomes[i] = outcome(kjvm_linker_target(&thread, &methods[linker],
							 kjvm_name_of(descriptor), args, &cache));
	return outcomes[0] == outcomes[1] ? outcomes[0] : INCONSISTENT;
}

#define CALL(linker, descriptor, target, ...) \
	call(linker, descriptor, target, (u8[2 * sizeof(MANY)]) { __VA_ARGS__ })

TEST(a_call_that_fits_reaches_its_target)
{
	EXPECT_EQ(OPEN, CALL(STATIC, "(JLO;LM;)I", OPEN, 0, 0, SUB_BOX, MEMBER));
	EXPECT_EQ(OPEN, CALL(STATIC, "(JLO;LM;)V", OPEN, 0, 0, 0, MEMBER));
	EXPECT_EQ(GET, CALL(SPECIAL, "(LO;LM;)I", GET, SUB_BOX, MEMBER));
	EXPECT_EQ(OVERRIDE, CALL(VIRTUAL, "(LO;LM;)I", GET, SUB_BOX, MEMBER));
	EXPECT_EQ(LONG_LIST, CALL(STATIC, "(" MANY "LM;)V", LONG_LIST, [28] = MEMBER));
}

TEST(another_shape_is_refused)
{
	EXPECT_EQ(INTERNAL_ERROR, CALL(STATIC, "(JLM;)I", OPEN, 0, 0, MEMBER));
	EXPECT_EQ(INTERNAL_ERROR, CALL(STATIC, "(JILM;)I", OPEN, 0, 0, BOX, MEMBER));
	EXPECT_EQ(INTERNAL_ERROR, CALL(STATIC, "(IILO;LM;)I", OPEN, 0, 0, BOX, MEMBER));
	EXPECT_EQ(INTERNAL_ERROR, CALL(STATIC, "(JLO;LM;)LO;", OPEN, 0, 0, BOX, MEMBER));
	EXPECT_EQ(INTERNAL_ERROR, CALL(STATIC, "(" MANY "ILM;)V", LONG_LIST, [29] = MEMBER));
	EXPECT_EQ(INTERNAL_ERROR, CALL(BASIC, "()I", OPEN, HANDLE));
}

TEST(another_class_is_refused)
{
	EXPECT_EQ(INTERNAL_ERROR, CALL(STATIC, "(JLO;LM;)I", OPEN, 0, 0, FORM, MEMBER));
	EXPECT_EQ(INTERNAL_ERROR, CALL(VIRTUAL, "(LO;LM;)I", GET, OBJECT, MEMBER));
	EXPECT_EQ(INTERNAL_ERROR, CALL(BASIC, "()I", GET, HANDLE));
	EXPECT_EQ(NULL_POINTER, CALL(SPECIAL, "(LO;LM;)I", GET, 0, MEMBER));
	EXPECT_EQ(NULL_POINTER, CALL(BASIC, "()I", GET, 0));
}

TEST(only_a_resolved_method_is_a_target)
{
	EXPECT_EQ(INTERNAL_ERROR, CALL(STATIC, "()V", OPEN, MEMBER));
	EXPECT_EQ(INTERNAL_ERROR, CALL(SPECIAL, "(LO;I)I", GET, BOX, MEMBER));
	EXPECT_EQ(INTERNAL_ERROR, CALL(SPECIAL, "(LO;LM;)I", GET, BOX, FORM));
	EXPECT_EQ(INTERNAL_ERROR, CALL(SPECIAL, "(LO;LM;)I", GET, BOX, 0));
	EXPECT_EQ(INTERNAL_ERROR, CALL(SPECIAL, "(LO;LM;)I", NR_METHODS, BOX, MEMBER));
	EXPECT_EQ(INTERNAL_ERROR, CALL(STATIC, "(LM;)V", UNPREPARED, MEMBER));
	EXPECT_EQ(INTERNAL_ERROR, CALL(BASIC, "()I", GET, BOX));
}

TEST(a_linker_that_leads_to_itself_ends)
{
	EXPECT_EQ(INTERNAL_ERROR, CALL(BASIC, "()V", BASIC, HANDLE));
	EXPECT_EQ(INTERNAL_ERROR, CALL(STATIC, "(LM;LM;)V", STATIC, MEMBER, MEMBER));
}

TEST_HARNESS_MAIN
