// SPDX-License-Identifier: GPL-2.0
// An operand keeps its value while the local that it came from changes, and through every shuffle.
import classfiles.Scenario;

public class Operands {
    static int field;
    long wide;
    int narrow;

    static String many(int a, long b, Object c, double d, int e, long f, String g, float h, int i) {
        System.gc();
        return a + " " + b + " " + c + " " + d + " " + e + " " + f + " " + g + " " + h + " " + i;
    }

    static int loops(int[] values) {
        int sum = 0;
        int i = 0;
        try {
            for (; i < values.length; i++) {
                sum += values[i];
                values = i == 2 ? null : values;
            }
        } catch (NullPointerException e) {
            System.out.println("at " + i + ": " + e.getMessage());
        }
        for (int k = Integer.MAX_VALUE - 40_000; k < Integer.MAX_VALUE && k > 0; k += 32_767) {
            sum += k;
        }
        for (double x = 0; !(x > 2); x += x == 1 ? Double.POSITIVE_INFINITY : 0.5) {
            sum++;
        }
        for (long n = 1L << 40; n >= 1L << 38; n >>= 1) {
            sum += (int) (n >> 38);
        }
        return sum;
    }

    public static void main(String[] args) {
        int i = args.length + 3;
        long l = i;
        int[] ints = {1, 2, 3, 4, 5, 6, 7, 8, 9};
        long[] longs = {1, 2, 3};
        Operands o = new Operands();

        System.out.println(i + (i = 10) + i++ + i + --i * i);
        System.out.println(l + (l = 20) + (int) l + l++ + l);
        System.out.println((int) l + (int) (l = 1L << 33));
        i = 1;
        ints[i] = ints[i++] += ints[i = 4] *= i;
        System.out.println(java.util.Arrays.toString(ints) + " " + i);
        System.out.println(longs[1]++ + (longs[2] += longs[1]) + o.wide++ + (o.wide *= 7));
        System.out.println(o.narrow++ + (field = o.narrow = i) + field++ + (7 - i) + (1 << i));
        System.out.println(many(i, l, new StringBuilder("c"), i, i++, i, "g" + i, i, i));
        System.out.println(loops(ints));

        Scenario.runAll("""
            swap and dup_x2 with notes, constants and results
            Main | main, ldc string:a, astore_0, aload_0, ldc string:b, aload_0, aload_0,
              invokevirtual ~String.concat:(L~String;)L~String;, dup_x2, swap, ldc string:z, astore_0,
              invokestatic ~System.gc:()V, invokevirtual ~String.concat:(L~String;)L~String;,
              invokevirtual ~String.concat:(L~String;)L~String;,
              invokevirtual ~String.concat:(L~String;)L~String;, areturn

            a long overwrites half of the reference that an operand came from
            Main | main, make ~StringBuilder, astore_1, aload_1, lconst_1, lstore_0,
              invokestatic ~System.gc:()V, lload_0,
              invokevirtual ~StringBuilder.append:(J)L~StringBuilder;, areturn

            dup2_x2 of two longs
            Main | main, lconst_1, lconst_1, ladd, lstore_0, lload_0, lload_0, lload_0, lmul, dup2_x2,
              lsub, lmul, invokestatic ~Long.valueOf:(J)L~Long;, areturn

            results and fields are narrowed
            Main | field 8 z Z, method 8 b ()B, sipush 1 255, ireturn, method 8 t ()Z, iconst_2,
              istore_0, iload_0, ireturn, main, invokestatic Main.b:()B, dup, putstatic Main.z:Z,
              getstatic Main.z:Z, bipush 10, imul, iadd, invokestatic Main.t:()Z, iadd,
              iconst_1, newarray 4, dup, iconst_0, iconst_3, bastore, iconst_0, baload, bipush 100,
              imul, iadd, invokestatic ~Integer.valueOf:(I)L~Integer;, areturn

            a method must exit the monitors that it entered
            Main | main, ldc string:lock, monitorenter, aconst_null, areturn

            and no others
            Main | main, ldc string:lock, monitorexit, aconst_null, areturn

            but in any order
            Main | main, ldc string:a, monitorenter, ldc string:b, monitorenter, ldc string:a,
              monitorexit, ldc string:b, monitorexit, ldc string:done, areturn

            a synchronized method may overwrite its receiver
            Main | does 21 f, iconst_1, istore_0, invokestatic ~System.gc:()V, ldc string:done,
              areturn, main, make Main, call Main.f, areturn

            a loop's test may leave its limit on the stack
            Main | version 49, main, iconst_5, newarray 10, astore_0, iconst_0, istore_1, iconst_0,
              istore_2, l: aload_0, arraylength, dup, iload_1, if_icmple e, iload_2, iadd, istore_2,
              iload_2, iload_2, imul, pop, iinc 1 1, goto l,
              e: iload_2, iadd, invokestatic ~Integer.valueOf:(I)L~Integer;, areturn
            """);
    }
}
