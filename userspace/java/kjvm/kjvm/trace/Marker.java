// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.util.List;

/**
 * Reads where a marker of USDT has its arguments. The compiler writes each as its size, "@", and an
 * operand of the assembler, such as "-4@%edi" or "8@[sp, 16]".
 */
final class Marker {
    /** The longs of a {@code struct operand}. */
    static final int LONGS = 4;

    // Its kinds. 0 stands for a function's argument.
    private static final int CONSTANT = 1;
    private static final int IN_REGISTER = 2;
    private static final int IN_MEMORY = 3;

    /** The words of x86-64's struct pt_regs, each with the names of its register's parts. */
    private static final List<String> X86_REGISTERS = List.of("r15 r15d r15w r15b",
            "r14 r14d r14w r14b", "r13 r13d r13w r13b", "r12 r12d r12w r12b", "rbp ebp bp bpl",
            "rbx ebx bx bl", "r11 r11d r11w r11b", "r10 r10d r10w r10b", "r9 r9d r9w r9b",
            "r8 r8d r8w r8b", "rax eax ax al", "rcx ecx cx cl", "rdx edx dx dl", "rsi esi si sil",
            "rdi edi di dil", "", "", "", "", "rsp esp");
    private static final int ARM_STACK_POINTER = 31;

    private Marker() {
    }

    /** Writes six operands at {@code words[at]}. Those that the marker lacks read as 0. */
    static void encode(Elf.Site site, long[] words, int at) {
        String[] operands = site.operands().replace(", ", ",").strip().split(" +");

        for (int i = 0; i < Layout.ARGS; i++, at += LONGS) {
            words[at] = CONSTANT;
            try {
                if (i < operands.length && !operands[i].isEmpty()) {
                    encode(operands[i], words, at);
                }
            } catch (NumberFormatException | IndexOutOfBoundsException e) {
                throw new IllegalArgumentException("cannot read the argument '" + operands[i]
                        + "' of " + site.name() + ": its form is not supported");
            }
        }
    }

    private static void encode(String operand, long[] words, int at) {
        String place = operand.substring(operand.indexOf('@') + 1);
        int open = place.indexOf('(');

        words[at + 3] = Integer.parseInt(operand.substring(0, operand.indexOf('@')));
        if (place.startsWith("[")) {
            String[] parts = place.substring(1, place.length() - 1).split(",");

            set(words, at, IN_MEMORY, parts[0], parts.length > 1 ? parts[1] : "0");
        } else if (open >= 0) {
            set(words, at, IN_MEMORY, place.substring(open + 1, place.length() - 1),
                    open > 0 ? place.substring(0, open) : "0");
        } else if (place.startsWith("%") || Character.isLetter(place.charAt(0))) {
            set(words, at, IN_REGISTER, place, "0");
        } else {
            words[at + 2] = Long.decode(place.replace("$", ""));
        }
    }

    private static void set(long[] words, int at, int kind, String register, String offset) {
        words[at] = kind;
        words[at + 1] = indexOf(register);
        words[at + 2] = Long.decode(offset);
    }

    private static int indexOf(String register) {
        for (int i = 0; i < X86_REGISTERS.size(); i++) {
            if (register.startsWith("%")
                    && List.of(X86_REGISTERS.get(i).split(" ")).contains(register.substring(1))) {
                return i;
            }
        }
        return register.equals("sp") ? ARM_STACK_POINTER : Integer.parseInt(register.substring(1));
    }
}
