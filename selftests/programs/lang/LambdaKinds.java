// SPDX-License-Identifier: GPL-2.0
// Checks lambdas and the four kinds of method reference, with capture, boxing, widening and marker interfaces.
import java.io.Serializable;
import java.util.function.*;

public class LambdaKinds {
    interface Marker {}
    interface Widen { double apply(byte value); }
    interface Spread { String apply(int a, int b, int c); }

    record Point(long x, double y) {
        long scaled(long factor) { return x * factor; }
    }

    private int calls;

    static long twice(long v) { return v * 2; }

    static String sum(long... values) {
        long total = 0;
        for (long v : values) total += v;
        return values.length + " values total " + total;
    }

    private long bump() { return ++calls; }

    public static void main(String[] args) {
        Function<Integer, Long> unboxWidenBox = LambdaKinds::twice;
        System.out.println("static: " + unboxWidenBox.apply(Integer.MAX_VALUE));
        System.out.println("widened both ways: " + ((Widen) LambdaKinds::twice).apply((byte) -100));
        System.out.println("varargs: " + ((Spread) LambdaKinds::sum).apply(1, 2, Integer.MAX_VALUE));
        BiFunction<Integer, Float, Point> constructor = Point::new;
        Point p = constructor.apply(3, 0.25f);
        System.out.println("constructor: " + p);
        IntToDoubleFunction bound = p::scaled;
        System.out.println("bound: " + bound.applyAsDouble(-4));
        ToLongBiFunction<Point, Character> unbound = Point::scaled;
        System.out.println("unbound: " + unbound.applyAsLong(p, 'A'));
        ToIntFunction<String> viaInterface = CharSequence::length;
        System.out.println("interface method: " + viaInterface.applyAsInt("four"));
        IntFunction<long[][]> arrays = long[][]::new;
        System.out.println("array constructor: " + arrays.apply(3).length);
        LambdaKinds self = new LambdaKinds();
        Runnable dropResult = self::bump;
        dropResult.run();
        dropResult.run();
        System.out.println("private, result dropped: " + self.calls);
        byte b = -1;
        long l = 1L << 35;
        float f = 1.5f;
        double d = -0.0;
        char c = 'z';
        Function<String, Supplier<String>> curried = s -> () -> s + b + " " + l + " " + f + " " + d + " " + c;
        System.out.println("captures: " + curried.apply("=").get());
        Object marked = (Runnable & Marker & Serializable) () -> {};
        System.out.println("markers: " + (marked instanceof Marker) + " " + (marked instanceof Serializable)
                + " " + (dropResult instanceof Marker) + " " + (dropResult instanceof Serializable));
        System.out.println("composed: " + unboxWidenBox.andThen(Long::toHexString).<String>compose(Integer::valueOf).apply("2047"));
        try {
            unboxWidenBox.apply(null);
        } catch (NullPointerException e) {
            System.out.println("unboxing null: " + e.getClass().getName());
        }
        try {
            Point none = null;
            DoubleSupplier never = none::y;
        } catch (NullPointerException e) {
            System.out.println("binding null: " + e.getClass().getName());
        }
    }
}
