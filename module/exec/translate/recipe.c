// SPDX-License-Identifier: GPL-2.0
/* Recognising a string concatenation, and taking its recipe apart. */
#include "classfile/constants.h"
#include "exec/translate/recipe.h"
#include "runtime/class/classes.h"

#define TAG_ARGUMENT	1
#define TAG_CONSTANT	2
#define MAX_SLOTS	200	/* StringConcatFactory's own limit */

#define BOOTSTRAP_DESCRIPTOR \
	"(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;" \
	"Ljava/lang/String;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;"

static bool is_concat_factory(const struct kjvm_classfile *file, struct kjvm_handle_ref handle)
{
	struct kjvm_member_ref ref = kjvm_constant_member(file, handle.member_index);

	return handle.kind == REF_invokeStatic &&
	       kjvm_constant_tag(file, handle.member_index) == CONSTANT_Methodref &&
	       kjvm_name_is(ref.name, "makeConcatWithConstants") &&
	       kjvm_name_is(ref.descriptor, BOOTSTRAP_DESCRIPTOR) &&
	       kjvm_name_is(kjvm_constant_class_name(file, ref.class_index),
			    "java/lang/invoke/StringConcatFactory");
}

static struct kjvm_name recipe_text(const struct kjvm_classfile *file,
				    struct kjvm_bootstrap bootstrap)
{
	return kjvm_constant_string(file, kjvm_bootstrap_argument(bootstrap, 0));
}

bool kjvm_is_plain_concat(const struct kjvm_classfile *file, u32 index)
{
	struct kjvm_dynamic_ref site = kjvm_constant_dynamic(file, index);
	struct kjvm_bootstrap bootstrap = kjvm_classfile_bootstrap(file, site.bootstrap);
	struct kjvm_name recipe;
	u32 arguments = 0;

	if (!is_concat_factory(file, kjvm_constant_method_handle(file, bootstrap.handle_index)) ||
	    bootstrap.nr_arguments != 1 ||
	    kjvm_constant_tag(file, kjvm_bootstrap_argument(bootstrap, 0)) != CONSTANT_String ||
	    !kjvm_name_is(kjvm_return_descriptor(site.descriptor), "Ljava/lang/String;") ||
	    kjvm_parameter_slots(site.descriptor) > MAX_SLOTS)
		return false;

	recipe = recipe_text(file, bootstrap);
	for (u32 i = 0; i < recipe.length; i++) {
		if (recipe.bytes[i] == TAG_CONSTANT)
			return false;
		arguments += recipe.bytes[i] == TAG_ARGUMENT;
	}
	return arguments == kjvm_parameter_count(site.descriptor);
}

struct kjvm_piece *kjvm_split_recipe(struct kjvm_vm *vm, struct kjvm_class *class, u32 index)
{
	const struct kjvm_classfile *file = class->file;
	struct kjvm_dynamic_ref site = kjvm_constant_dynamic(file, index);
	struct kjvm_name recipe = recipe_text(file, kjvm_classfile_bootstrap(file, site.bootstrap));
	struct kjvm_piece *pieces, *piece;
	struct kjvm_name parameter = {};

	pieces = kjvm_class_alloc(vm, class,
				  (kjvm_parameter_count(site.descriptor) + 1) * sizeof(*pieces));
	if (!pieces)
		return NULL;
	piece = pieces;
	*piece = (struct kjvm_piece){ recipe.bytes, .type = KJVM_T_NONE };
	for (u32 at = 0; at < recipe.length; at++) {
		if (recipe.bytes[at] != TAG_ARGUMENT) {
			piece->length++;
			piece->beyond_ascii |= recipe.bytes[at] & 0x80;
			continue;
		}
		kjvm_next_parameter(site.descriptor, &parameter);
		piece++->type = kjvm_descriptor_type(parameter);
		*piece = (struct kjvm_piece){ recipe.bytes + at + 1, .type = KJVM_T_NONE };
	}
	return pieces;
}
