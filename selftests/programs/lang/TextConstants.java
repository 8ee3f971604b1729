// SPDX-License-Identifier: GPL-2.0
// Checks string concatenation of every type, unusual string constants, interning, and the System.exit status.
public class TextConstants {
    static class Elsewhere { static String word = "shared"; }
    static class NullText { public String toString() { return null; } }
    enum Level { LOW }
    record Sample(byte b, char c, float f, String s) {}

    static String units(String s) {
        StringBuilder out = new StringBuilder();
        for (char c : s.toCharArray()) out.append(Integer.toHexString(c)).append(' ');
        return out + "points " + s.codePointCount(0, s.length()) + " hash " + s.hashCode();
    }

    public static void main(String[] args) {
        boolean z = true;
        byte b = -128;
        short s = -32768;
        char c = 'c';
        int i = Integer.MIN_VALUE;
        long l = Long.MIN_VALUE;
        float f = 1e10f;
        double d = 1e-4;
        Object none = null;
        System.out.println("primitives: " + z + b + s + c + i + l + f + d);
        System.out.println("objects: " + none + new NullText() + Level.LOW + Character.valueOf(c) + new Sample(b, c, f, null));
        System.out.println("left to right: " + (b + c + "|" + b + c));
        String grown = null;
        grown += none;
        grown += 1.0f;
        System.out.println("from null: " + grown);
        System.out.println("control characters: " + units("\u0001" + c + "\u0002" + z));
        System.out.println("nul: " + units("a\0b"));
        System.out.println("encoding limits: " + units("\u007f\u0080\u00ff\u0100\u07ff\u0800\uffff"));
        System.out.println("pair: " + units("\ud83d\ude00"));
        System.out.println("reversed pair: " + units("\ude00\ud83d"));
        String high = "\ud800";
        System.out.println("lone high: " + units(high));
        System.out.println("joined halves: " + units(c + high + '\udc00'));
        String part = "sha";
        String built = part + "red";
        System.out.println("same literal: " + (Elsewhere.word == "shared") + " folded " + (Elsewhere.word == "sha" + "red"));
        System.out.println("built: " + (built == "shared") + " interned " + (built.intern() == "shared"));
        String fresh = new StringBuilder("tsrif denretni").reverse().toString().intern();
        System.out.println("literal after intern: " + (fresh == "interned first"));
        System.out.println("wide intern: " + (new String(new char[] {0xd800}).intern() == high));
        try {
            synchronized (Elsewhere.class) {
                System.out.println("exit status: 37");
                System.exit(37);
            }
        } finally {
            System.out.println("finally after exit: must not run");
        }
    }
}
