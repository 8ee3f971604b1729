// SPDX-License-Identifier: GPL-2.0
// Checks compound assignments used as values, large increments, long argument lists and every kind of switch.
public class StackShapes {
    enum Suit { CLUBS, DIAMONDS, HEARTS, SPADES }

    static long total = 1L << 40;
    long balance = -3;
    double rate = 0.5;
    int count;

    static String mixed(int a, long b, float c, double d, byte e, long f, char g, double h, short i, Object j,
            float k, long l, double m, boolean n, double o, double p, double q, double r, float s, int t) {
        return a + " " + b + " " + c + " " + d + " " + e + " " + f + " " + g + " " + h + " " + i + " " + j
                + " " + k + " " + l + " " + m + " " + n + " " + (o + p + q + r) + " " + s + " " + t;
    }

    static String dense(int n) {
        String path = "";
        switch (n) {
            case -2: path += "a";
            case -1: path += "b"; break;
            case 1: path += "c";
            default: path += "d";
            case 2: path += "e";
        }
        return path;
    }

    static int sparse(int n) {
        return switch (n) {
            case Integer.MIN_VALUE -> 1;
            case -1, 1000 -> 2;
            case Integer.MAX_VALUE -> 3;
            default -> 0;
        };
    }

    public static void main(String[] args) {
        long[] longs = {10, 20, 1L << 50};
        int at = 0;
        long r = (longs[at++] += longs[at++]++) + --longs[at];
        System.out.println("long array: " + r + " " + longs[0] + " " + longs[1] + " " + longs[2] + " at " + at);
        double[][] grid = {{1.5, 2.5}};
        System.out.println("double array: " + (grid[0][0] = grid[0][1] *= 3) + " " + grid[0][0]-- + " " + grid[0][0]);
        StackShapes s = new StackShapes();
        System.out.println("fields: " + (s.balance <<= 33) + " " + s.balance++ + " " + (s.rate /= 4) + " " + s.count--);
        System.out.println("chain: " + (total = s.balance = longs[1] = s.count -= 6) + " " + total++ + " " + total);
        int n = 5;
        n += 127;
        n += 128;
        n -= 32768;
        n += 32767;
        n += 40000;
        System.out.println("increments: " + n + " then " + (n++ + ++n - n--));
        System.out.println("arguments: " + mixed(1, -2L << 32, 3.5f, 4.25, (byte) -5, 6, '7', 8, (short) -9, null,
                11, 12, 13, true, 1, 20, 300, 4000, 19, 20));
        for (int v : new int[] {Integer.MIN_VALUE, -3, -2, -1, 0, 1, 2, 3, 1000, Integer.MAX_VALUE}) {
            System.out.println("switch " + v + ": " + dense(v) + " " + sparse(v));
        }
        for (String key : new String[] {"Aa", "BB", "C#", "", null}) {
            try {
                System.out.println("string '" + key + "': " + switch (key) { case "Aa" -> 1; case "BB" -> 2; case "" -> 3; default -> 4; });
            } catch (NullPointerException e) {
                System.out.println("string null: " + e.getClass().getName());
            }
        }
        for (Suit suit : Suit.values()) {
            System.out.println(suit + ": " + switch (suit) { case HEARTS, DIAMONDS -> "red"; case SPADES, CLUBS -> "black"; });
        }
    }
}
