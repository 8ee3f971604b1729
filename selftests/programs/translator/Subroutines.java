// SPDX-License-Identifier: GPL-2.0
// Class files before version 50 run, with jsr and ret, and their frames keep exact reference maps.
import classfiles.Scenario;

public class Subroutines {
    public static void main(String[] args) {
        Scenario.runAll("""
            each call returns to its own place
            Main | version 45 3, main, jsr s, print one, jsr s, print two, aconst_null, areturn,
              s: astore_0, print sub, ret 0

            a local that is a reference for one caller and a number for the other survives a collection
            Main | version 49, main, new ~StringBuilder, dup, ldc string:kept,
              invokespecial ~StringBuilder.<init>:(L~String;)V, astore_1, jsr s, aload_1, astore_2,
              ldc int:2147483640, istore_1, jsr s, aload_2, iload_1,
              invokevirtual ~StringBuilder.append:(I)L~StringBuilder;, areturn,
              s: astore_0, invokestatic ~System.gc:()V, ret 0

            nested subroutines
            Main | version 48, main, jsr s, jsr s, ldc string:end, areturn,
              s: astore_0, jsr t, print between, jsr t, ret 0, t: astore_1, print inner, ret 1

            an inner subroutine returns for the outer one
            Main | version 48, main, jsr s, ldc string:end, areturn,
              s: astore_0, jsr t, print never, ret 0, t: pop, print inner, ret 0

            a loop leaves a subroutine by a goto and calls it again
            Main | version 46, main, iconst_3, istore_1, l: iload_1, ifeq e, iinc 1 -1, jsr s,
              print returned, goto l, e: ldc string:end, areturn,
              s: astore_0, iload_1, iconst_1, if_icmpeq l, ret 0

            finally on both paths, with a throw from the subroutine's own handler
            Main | version 47, main, a: iconst_1, iconst_0, idiv, pop, b: jsr s, aconst_null, areturn,
              h: astore_1, jsr s, aload_1, invokevirtual ~Throwable.getMessage:()L~String;, areturn,
              s: astore_0, c: aconst_null, athrow, d: pop, print caught, ret 0,
              catch c d d ~NullPointerException, catch a b h

            a handler outside takes what a subroutine throws
            Main | version 47, main, a: jsr s, aconst_null, areturn, s: astore_0, aconst_null, athrow,
              h: pop, jsr t, ldc string:handled, areturn, t: astore_0, print cleanup, ret 0,
              catch a h h

            wide forms in a large frame
            Main | version 49, main, locals 400, ldc string:far, wide astore 398, jsr_w s,
              wide aload 398, areturn, s: wide astore 399, invokestatic ~System.gc:()V, wide ret 399
            """);
    }
}
