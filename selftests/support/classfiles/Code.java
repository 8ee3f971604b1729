// SPDX-License-Identifier: GPL-2.0
package classfiles;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Assembles a Code attribute, and checks nothing. Beside instructions there are:
 *
 * <pre>
 * LABEL: STATEMENT
 * stack N, locals N                the maxima, which are otherwise 8
 * frame TYPE... [/ TYPE...]        a stack map frame: locals, then stack
 * catch START END HANDLER [CLASS]
 * bytes DATA...                    code as it is
 * attribute { NAME DATA... }
 * </pre>
 *
 * A TYPE is one of _ (top), I, F, D, J, null, this (uninitialised), new:LABEL, or a class.
 */
final class Code {
    private static final List<String> MNEMONICS = List.of("""
            nop aconst_null iconst_m1 iconst_0 iconst_1 iconst_2 iconst_3 iconst_4 iconst_5
            lconst_0 lconst_1 fconst_0 fconst_1 fconst_2 dconst_0 dconst_1 bipush sipush ldc ldc_w
            ldc2_w iload lload fload dload aload iload_0 iload_1 iload_2 iload_3 lload_0 lload_1
            lload_2 lload_3 fload_0 fload_1 fload_2 fload_3 dload_0 dload_1 dload_2 dload_3
            aload_0 aload_1 aload_2 aload_3 iaload laload faload daload aaload baload caload
            saload istore lstore fstore dstore astore istore_0 istore_1 istore_2 istore_3 lstore_0
            lstore_1 lstore_2 lstore_3 fstore_0 fstore_1 fstore_2 fstore_3 dstore_0 dstore_1
            dstore_2 dstore_3 astore_0 astore_1 astore_2 astore_3 iastore lastore fastore dastore
            aastore bastore castore sastore pop pop2 dup dup_x1 dup_x2 dup2 dup2_x1 dup2_x2 swap
            iadd ladd fadd dadd isub lsub fsub dsub imul lmul fmul dmul idiv ldiv fdiv ddiv irem
            lrem frem drem ineg lneg fneg dneg ishl lshl ishr lshr iushr lushr iand land ior lor
            ixor lxor iinc i2l i2f i2d l2i l2f l2d f2i f2l f2d d2i d2l d2f i2b i2c i2s lcmp fcmpl
            fcmpg dcmpl dcmpg ifeq ifne iflt ifge ifgt ifle if_icmpeq if_icmpne if_icmplt
            if_icmpge if_icmpgt if_icmple if_acmpeq if_acmpne goto jsr ret tableswitch
            lookupswitch ireturn lreturn freturn dreturn areturn return getstatic putstatic
            getfield putfield invokevirtual invokespecial invokestatic invokeinterface
            invokedynamic new newarray anewarray arraylength athrow checkcast instanceof
            monitorenter monitorexit wide multianewarray ifnull ifnonnull goto_w jsr_w
            """.trim().split("\\s+"));
    private static final List<String> ITEMS = List.of("_", "I", "F", "D", "J", "null", "this");

    final List<List<String>> statements = new ArrayList<>();

    private final Pool pool;
    private final Map<String, Integer> labels = new HashMap<>();
    private int maxStack = 8;
    private int maxLocals = 8;
    private Bytes code;
    private Table handlers;
    private Table frames;
    private Table attributes;
    private int lastFrame;

    Code(Pool pool) {
        this.pool = pool;
    }

    Bytes assemble() {
        // The first pass finds the labels.
        for (int pass = 0; pass < 2; pass++) {
            code = new Bytes();
            handlers = new Table();
            frames = new Table();
            attributes = new Table();
            lastFrame = -1;
            for (List<String> statement : statements) {
                statement(statement);
            }
        }
        if (frames.count() > 0) {
            attributes.row().add(pool.attribute("StackMapTable", frames.bytes()));
        }
        return pool.attribute("Code", new Bytes().u2(maxStack).u2(maxLocals).u4(code.size())
                .add(code).add(handlers.bytes()).add(attributes.bytes()));
    }

    private void statement(List<String> words) {
        String first = words.get(0);
        List<String> rest = words.subList(1, words.size());
        switch (first) {
            case "stack" -> maxStack = Integer.parseInt(rest.get(0));
            case "locals" -> maxLocals = Integer.parseInt(rest.get(0));
            case "frame" -> frame(rest);
            case "bytes" -> code.add(pool.data(rest.iterator()));
            case "attribute" -> pool.attributes(rest.iterator(), attributes);
            case "catch" -> handlers.row().u2(bci(rest.get(0))).u2(bci(rest.get(1)))
                    .u2(bci(rest.get(2)))
                    .u2(rest.size() > 3 ? pool.index("class", rest.get(3)) : 0);
            default -> {
                if (!first.endsWith(":")) {
                    instruction(first, rest);
                    return;
                }
                labels.put(first.substring(0, first.length() - 1), code.size());
                if (!rest.isEmpty()) {
                    statement(rest);
                }
            }
        }
    }

    private int bci(String label) {
        return Character.isLetter(label.charAt(0)) ? labels.getOrDefault(label, 0xffff)
                : Integer.parseInt(label);
    }

    private void frame(List<String> types) {
        int slash = types.contains("/") ? types.indexOf("/") : types.size();
        frames.row().u1(255).u2(code.size() - lastFrame - 1).add(items(types.subList(0, slash)))
                .add(items(types.subList(Math.min(slash + 1, types.size()), types.size())));
        lastFrame = code.size();
    }

    private Bytes items(List<String> types) {
        Table items = new Table();
        for (String type : types) {
            if (ITEMS.contains(type)) {
                items.row().u1(ITEMS.indexOf(type));
            } else if (type.startsWith("new:")) {
                items.row().u1(8).u2(bci(type.substring(4)));
            } else {
                items.row().u1(7).u2(pool.index("class", type));
            }
        }
        return items.bytes();
    }

    private static int opcode(String mnemonic) {
        int opcode = MNEMONICS.indexOf(mnemonic);
        if (opcode < 0) {
            throw new IllegalArgumentException(mnemonic);
        }
        return opcode;
    }

    private void instruction(String mnemonic, List<String> operands) {
        int start = code.size();
        String first = operands.isEmpty() ? null : operands.get(0);
        int used = 1;
        code.u1(opcode(mnemonic));
        switch (mnemonic) {
            case "ldc" -> code.u1(pool.index(first));
            case "ldc_w", "ldc2_w", "invokedynamic" -> code.u2(pool.index(first));
            case "getstatic", "putstatic", "getfield", "putfield" ->
                    code.u2(pool.index("field", first));
            case "invokevirtual", "invokespecial", "invokestatic" ->
                    code.u2(pool.index("method", first));
            case "invokeinterface" -> code.u2(pool.index("imethod", first));
            case "new", "anewarray", "multianewarray", "checkcast", "instanceof" ->
                    code.u2(pool.index("class", first));
            case "goto_w", "jsr_w" -> code.u4(bci(first) - start);
            case "wide" -> {
                code.u1(opcode(first));
                for (; used < operands.size(); used++) {
                    code.u2(Integer.parseInt(operands.get(used)));
                }
            }
            case "tableswitch", "lookupswitch" -> {
                switchOperands(start, operands);
                return;
            }
            default -> {
                if (mnemonic.startsWith("if") || List.of("goto", "jsr").contains(mnemonic)) {
                    code.u2(bci(first) - start);
                } else {
                    used = 0;
                }
            }
        }
        for (String operand : operands.subList(used, operands.size())) {
            code.u1(Integer.parseInt(operand));
        }
    }

    /** Numbers as they are, and labels as offsets. */
    private void switchOperands(int start, List<String> operands) {
        while (code.size() % 4 != 0) {
            code.u1(0);
        }
        for (String operand : operands) {
            code.u4(bci(operand) - (Character.isLetter(operand.charAt(0)) ? start : 0));
        }
    }
}
