// SPDX-License-Identifier: GPL-2.0
/* The stack effects that the table of bytecodes cannot give by itself. */
#include <linux/string.h>

#include "classfile/constants.h"
#include "classfile/flow.h"

enum kjvm_type kjvm_constant_type(const struct kjvm_classfile *file, u32 index)
{
	switch (kjvm_constant_tag(file, index)) {
	case CONSTANT_Integer:
		return KJVM_T_INT;
	case CONSTANT_Float:
		return KJVM_T_FLOAT;
	case CONSTANT_Long:
		return KJVM_T_LONG;
	case CONSTANT_Double:
		return KJVM_T_DOUBLE;
	case CONSTANT_Dynamic:
		return kjvm_descriptor_type(kjvm_constant_dynamic(file, index).descriptor);
	default:
		return KJVM_T_REF;
	}
}

static struct kjvm_stack_effect effect(u32 pops, enum kjvm_type pushed)
{
	return (struct kjvm_stack_effect){ pops, kjvm_type_slots(pushed), pushed };
}

struct kjvm_stack_effect kjvm_varying_effect(const struct kjvm_classfile *file, const u8 *code,
					     u32 bci)
{
	u32 index = kjvm_bytecode_constant(code, bci);
	struct kjvm_name descriptor;
	u8 bytecode = code[bci];

	if (bytecode == BC_ldc || bytecode == BC_ldc_w || bytecode == BC_ldc2_w)
		return effect(0, kjvm_constant_type(file, index));
	if (bytecode == BC_multianewarray)
		return effect(code[bci + 3], KJVM_T_REF);

	descriptor = kjvm_constant_member(file, index).descriptor;
	switch (bytecode) {
	case BC_getstatic:
	case BC_getfield:
		return effect(bytecode == BC_getfield, kjvm_descriptor_type(descriptor));
	case BC_putstatic:
	case BC_putfield:
		return effect(kjvm_type_slots(kjvm_descriptor_type(descriptor)) +
			      (bytecode == BC_putfield), KJVM_T_VOID);
	default:
		return effect(kjvm_parameter_slots(descriptor) +
			      (bytecode != BC_invokestatic && bytecode != BC_invokedynamic),
			      kjvm_descriptor_type(kjvm_return_descriptor(descriptor)));
	}
}

void kjvm_shuffle_slots(const struct kjvm_bytecode_info *info, u16 *operands)
{
	u16 popped[4];

	memcpy(popped, operands, info->pops * sizeof(*operands));
	for (u32 i = 0; i < info->pushes; i++)
		operands[i] = popped[info->gives[i] - 'a'];
}
