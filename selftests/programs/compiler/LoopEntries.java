// SPDX-License-Identifier: GPL-2.0
// Loops that are entered in the middle, which javac never makes, are compiled right.
// kjvm-flags: -Xbatch -XX:CompileThreshold=1
import classfiles.Scenario;

public class LoopEntries {
    public static void main(String[] args) {
        Scenario.runAll("""
            the test is at the end
            Main | version 49, main, iconst_0, istore_0, iconst_0, istore_1, goto t,
              b: iload_1, iload_0, iadd, istore_1, iinc 0 1, t: iload_0, bipush 100, if_icmplt b,
              iload_1, invokestatic ~Integer.valueOf:(I)L~Integer;, areturn

            two such loops nest
            Main | version 49, main, iconst_0, istore_0, iconst_0, istore_1, goto t,
              b: iconst_0, istore_2, goto u, c: iload_1, iload_2, iadd, istore_1, iinc 2 1,
              u: iload_2, iload_0, if_icmplt c, iinc 0 1, t: iload_0, bipush 20, if_icmplt b,
              iload_1, invokestatic ~Integer.valueOf:(I)L~Integer;, areturn

            a jump goes into the middle of an inner loop
            Main | version 49, main, iconst_0, istore_0, iconst_0, istore_1, iconst_3, istore_2,
              goto m, o: iconst_0, istore_2, i: iinc 1 7, m: iinc 1 1, iinc 2 1, iload_2, iconst_5,
              if_icmplt i, iinc 0 1, iload_0, bipush 9, if_icmplt o,
              iload_1, invokestatic ~Integer.valueOf:(I)L~Integer;, areturn

            a loop has two entries, and is itself in a loop
            Main | version 49, main, iconst_0, istore_0, iconst_1, istore_1,
              o: iconst_0, istore_2, iload_0, iconst_1, iand, ifeq y,
              x: iload_1, iconst_3, imul, istore_1, y: iinc 1 5, iinc 2 1, iload_2, iconst_4,
              if_icmplt x, iinc 0 1, iload_0, bipush 30, if_icmplt o,
              iload_1, invokestatic ~Integer.valueOf:(I)L~Integer;, areturn
            """);
    }
}
