// SPDX-License-Identifier: GPL-2.0
// StrictMath's results, bit for bit: on special values, around each threshold of the
// algorithms, near multiples of pi/2, and at random.
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleBinaryOperator;

public class StrictMathBits {
    static final double[] SPECIAL = {
        0, Double.MIN_VALUE, Double.MIN_NORMAL, 0.5, 1, 1.5, 2, 2.5, 3, 1075, Math.PI / 2, Math.PI,
        0x1p52 + 1, 0x1p53, 0x1.6ac5b262ca1ffp849, Double.MAX_VALUE, Double.POSITIVE_INFINITY,
        Double.NaN,
    };

    static final int[] THRESHOLDS = {
        0x00100000, 0x3c600000, 0x3c800000, 0x3c900000, 0x3e200000, 0x3e300000, 0x3e400000,
        0x3fd2bec3, 0x3fd33333, 0x3fd62e42, 0x3fda827a, 0x3fdc0000, 0x3fe00000, 0x3fe59428,
        0x3fe60000, 0x3fe90000, 0x3fe921fb, 0x3fef3333, 0x3ff00000, 0x3ff0a2b2, 0x3ff30000,
        0x3ff3988e, 0x3ff6147a, 0x3ff6a09e, 0x3ff6b851, 0x3ff921fb, 0x3ffbb67a, 0x4002d97c,
        0x40038000, 0x40360000, 0x4043687a, 0x40862e42, 0x408633ce, 0x40874910, 0x413921fb,
        0x41e00000, 0x43400000, 0x44100000, 0x7fe00000,
    };

    static double pick(SplittableRandom random) {
        double x = switch (random.nextInt(7)) {
            case 0 -> Double.longBitsToDouble(random.nextLong());
            case 1 -> random.nextDouble() * 1.2;
            case 2 -> random.nextDouble() * 760;
            case 3 -> Math.scalb(1 + random.nextDouble(), random.nextInt(-65, 65));
            case 4 -> (random.nextLong() >>> random.nextInt(24, 64)) * (Math.PI / 2);
            case 5 -> 1 + Math.scalb(random.nextDouble() - 0.5, -random.nextInt(50));
            default -> {
                long high = THRESHOLDS[random.nextInt(THRESHOLDS.length)] + random.nextInt(-3, 4);
                yield Double.longBitsToDouble(high << 32 | random.nextLong() >>> 32);
            }
        };
        return random.nextBoolean() ? x : -x;
    }

    public static void main(String[] args) {
        Map<String, DoubleBinaryOperator> functions = new LinkedHashMap<>();
        functions.put("sin", (x, y) -> StrictMath.sin(x));
        functions.put("cos", (x, y) -> StrictMath.cos(x));
        functions.put("tan", (x, y) -> StrictMath.tan(x));
        functions.put("asin", (x, y) -> StrictMath.asin(x));
        functions.put("acos", (x, y) -> StrictMath.acos(x));
        functions.put("atan", (x, y) -> StrictMath.atan(x));
        functions.put("sinh", (x, y) -> StrictMath.sinh(x));
        functions.put("cosh", (x, y) -> StrictMath.cosh(x));
        functions.put("tanh", (x, y) -> StrictMath.tanh(x));
        functions.put("exp", (x, y) -> StrictMath.exp(x));
        functions.put("expm1", (x, y) -> StrictMath.expm1(x));
        functions.put("log", (x, y) -> StrictMath.log(x));
        functions.put("log10", (x, y) -> StrictMath.log10(x));
        functions.put("log1p", (x, y) -> StrictMath.log1p(x));
        functions.put("sqrt", (x, y) -> StrictMath.sqrt(x));
        functions.put("cbrt", (x, y) -> StrictMath.cbrt(x));
        functions.put("floor", (x, y) -> Math.floor(x));
        functions.put("ceil", (x, y) -> Math.ceil(x));
        functions.put("rint", (x, y) -> Math.rint(x));
        functions.put("atan2", StrictMath::atan2);
        functions.put("hypot", StrictMath::hypot);
        functions.put("pow", StrictMath::pow);
        functions.put("IEEEremainder", StrictMath::IEEEremainder);

        SplittableRandom random = new SplittableRandom(17);
        int signedSpecials = 2 * SPECIAL.length;
        double[] xs = new double[20_000], ys = new double[xs.length];
        for (int i = 0; i < xs.length; i++) {
            boolean special = i < signedSpecials * signedSpecials;
            xs[i] = special ? signedSpecial(i % signedSpecials) : pick(random);
            ys[i] = special ? signedSpecial(i / signedSpecials) : pick(random);
        }
        functions.forEach((name, function) -> {
            long hash = 0;
            for (int i = 0; i < xs.length; i++) {
                long bits = Double.doubleToLongBits(function.applyAsDouble(xs[i], ys[i]));
                hash = Long.rotateLeft(hash * 31 + bits, 7);
            }
            System.out.println(name + " " + Long.toHexString(hash));
        });
    }

    static double signedSpecial(int index) {
        return index % 2 == 0 ? SPECIAL[index / 2] : -SPECIAL[index / 2];
    }
}
