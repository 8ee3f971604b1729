// SPDX-License-Identifier: GPL-2.0
// More values than registers go round a loop in cycles, across calls and collections.
// flags: -Xmx16m
// kjvm-flags: -Xbatch -XX:CompileThreshold=200 -XX:CompileCommand=quiet
// kjvm-flags: -XX:CompileCommand=dontinline,Pressure::garbage
public class Pressure {
    static Object sink;

    static int garbage(int size) {
        sink = new byte[size];
        return size;
    }

    static long rotate(int turns) {
        long a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, i = 9, j = 10, k = 11, l = 12;
        String s = "s" + turns, t = "t", u = "u";
        for (int turn = 0; turn < turns; turn++) {
            long first = a;
            a = b;
            b = c;
            c = d;
            d = e;
            e = first;
            if (turn % 3 == 0) {
                first = f;
                f = g;
                g = first + garbage(turn % 2000);
                String text = s;
                s = t;
                t = u;
                u = text;
            } else {
                first = h;
                h = i;
                i = j;
                j = k;
                k = l;
                l = first * 3 + a + s.length();
            }
        }
        return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j + 11 * k
                + 12 * l + (s + t + u).hashCode();
    }

    static long many(int a, long b, int c, double d, Object e, int f, long g, int h, int i) {
        return i == 0 ? a + b + c + (long) d + e.hashCode() + f + g + h
                : many(h, g, f, d + 1, e, c, b + garbage(100), a, i - 1) + a;
    }

    public static void main(String[] arguments) {
        long digest = rotate(200_000);
        for (int i = 0; i < 1000; i++) {
            digest = digest * 31 + rotate(i % 20) + many(i, 2, 3, 4, "five", 6, 7, 8, i % 90);
        }
        System.out.println(digest);
    }
}
