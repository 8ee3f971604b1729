// SPDX-License-Identifier: GPL-2.0
// Checks ASM compiling postfix formulas into classes, which are loaded, run, rewritten and run again.
// jars: /usr/share/java/asm.jar
// packages: libasm-java
import static org.objectweb.asm.Opcodes.*;

import java.util.function.LongUnaryOperator;
import org.objectweb.asm.*;

public class AsmCompiler {
    static class Loader extends ClassLoader {
        LongUnaryOperator load(byte[] code) throws Exception {
            return (LongUnaryOperator) defineClass("Formula", code, 0, code.length).getConstructor().newInstance();
        }
    }

    static byte[] compile(String formula) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        writer.visit(V17, ACC_PUBLIC, "Formula", null, "java/lang/Object", new String[] {Type.getInternalName(LongUnaryOperator.class)});
        MethodVisitor m = writer.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
        m.visitVarInsn(ALOAD, 0);
        m.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
        m.visitInsn(RETURN);
        m.visitMaxs(0, 0);
        m = writer.visitMethod(ACC_PUBLIC, "applyAsLong", "(J)J", null, null);
        Label start = new Label(), handler = new Label();
        m.visitTryCatchBlock(start, handler, handler, "java/lang/ArithmeticException");
        m.visitLabel(start);
        for (String token : formula.split(" ")) {
            switch (token) {
                case "x" -> m.visitVarInsn(LLOAD, 1);
                case "+" -> m.visitInsn(LADD);
                case "*" -> m.visitInsn(LMUL);
                case "/" -> m.visitInsn(LDIV);
                case "dup" -> m.visitInsn(DUP2);
                case "max" -> m.visitMethodInsn(INVOKESTATIC, "java/lang/Math", "max", "(JJ)J", false);
                default -> m.visitLdcInsn(Long.valueOf(token));
            }
        }
        m.visitInsn(LRETURN);
        m.visitLabel(handler);
        m.visitLdcInsn(-1L);
        m.visitInsn(LRETURN);
        m.visitMaxs(0, 0);
        return writer.toByteArray();
    }

    static byte[] subtractInstead(byte[] code) {
        ClassWriter writer = new ClassWriter(0);
        new ClassReader(code).accept(new ClassVisitor(ASM9, writer) {
            @Override public MethodVisitor visitMethod(int access, String name, String type, String generic, String[] thrown) {
                return new MethodVisitor(ASM9, super.visitMethod(access, name, type, generic, thrown)) {
                    @Override public void visitInsn(int opcode) { super.visitInsn(opcode == LADD ? LSUB : opcode); }
                };
            }
        }, 0);
        return writer.toByteArray();
    }

    public static void main(String[] args) throws Exception {
        for (String formula : new String[] {"x dup * 3 +", "1000 x / x +", "x 5000000000 * 7 max 1 +"}) {
            byte[] code = compile(formula);
            LongUnaryOperator plain = new Loader().load(code), rewritten = new Loader().load(subtractInstead(code));
            System.out.println("formula " + formula + ": " + code.length + " bytes");
            for (long x : new long[] {-4, 0, 9}) {
                System.out.println("  x=" + x + ": " + plain.applyAsLong(x) + ", rewritten " + rewritten.applyAsLong(x));
            }
        }
    }
}
