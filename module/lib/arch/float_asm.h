/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Pieces of assembly for several float operations in a row. TYPE is float or double, and TO and
 * FROM are the numbers of float registers.
 *
 *   KJVM_ASM_IN(TYPE, TO, operand)	moves an integer operand's bits to a float register
 *   KJVM_ASM_OP(TYPE, OP, TO, FROM)	TO = TO OP FROM, where OP is add, sub, mul or div
 *   KJVM_ASM_OUT(TYPE, operand, FROM)	moves the bits back, with zeros above those of a float
 */
#ifndef KJVM_LIB_ARCH_FLOAT_ASM_H
#define KJVM_LIB_ARCH_FLOAT_ASM_H

#ifdef __x86_64__
#define KJVM_ASM_IN_float(to, operand)		"movd %k" #operand ", %%xmm" #to "\n"
#define KJVM_ASM_IN_double(to, operand)		"movq %" #operand ", %%xmm" #to "\n"
#define KJVM_ASM_OP_float(op, to, from)		#op "ss %%xmm" #from ", %%xmm" #to "\n"
#define KJVM_ASM_OP_double(op, to, from)	#op "sd %%xmm" #from ", %%xmm" #to "\n"
#define KJVM_ASM_OUT_float(operand, from)	"movd %%xmm" #from ", %k" #operand "\n"
#define KJVM_ASM_OUT_double(operand, from)	"movq %%xmm" #from ", %" #operand "\n"
#else
#define KJVM_ASM_IN_float(to, operand)		"fmov s" #to ", %w" #operand "\n"
#define KJVM_ASM_IN_double(to, operand)		"fmov d" #to ", %x" #operand "\n"
#define KJVM_ASM_OP_float(op, to, from)		"f" #op " s" #to ", s" #to ", s" #from "\n"
#define KJVM_ASM_OP_double(op, to, from)	"f" #op " d" #to ", d" #to ", d" #from "\n"
#define KJVM_ASM_OUT_float(operand, from)	"fmov %w" #operand ", s" #from "\n"
#define KJVM_ASM_OUT_double(operand, from)	"fmov %x" #operand ", d" #from "\n"
#endif

#define KJVM_ASM_IN(type, to, operand)		KJVM_ASM_IN_##type(to, operand)
#define KJVM_ASM_OP(type, op, to, from)		KJVM_ASM_OP_##type(op, to, from)
#define KJVM_ASM_OUT(type, operand, from)	KJVM_ASM_OUT_##type(operand, from)

#endif
