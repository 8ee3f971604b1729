// SPDX-License-Identifier: GPL-2.0
// Checks BigInteger, BigDecimal, exact StrictMath results, rounded Math results and seeded Random.
import java.math.*;
import java.util.*;

public class BigNumbers {
    static String bits(double d) { return Long.toHexString(Double.doubleToLongBits(d)); }

    static String rounded(double d) { return new BigDecimal(d).round(new MathContext(10)).stripTrailingZeros().toString(); }

    public static void main(String[] args) {
        BigInteger factorial = BigInteger.ONE;
        for (int i = 2; i <= 40; i++) factorial = factorial.multiply(BigInteger.valueOf(i));
        BigInteger prime = BigInteger.ONE.shiftLeft(127).subtract(BigInteger.ONE);
        System.out.println("40!: " + factorial + " bits " + factorial.bitLength());
        System.out.println("divide: " + Arrays.toString(factorial.negate().divideAndRemainder(prime)));
        System.out.println("modPow: " + BigInteger.valueOf(65537).modPow(factorial, prime));
        System.out.println("inverse: " + factorial.modInverse(prime).toString(36));
        System.out.println("root: " + factorial.sqrt());
        BigDecimal third = BigDecimal.ONE.divide(new BigDecimal("3"), MathContext.DECIMAL128);
        System.out.println("third: " + third + " scale " + third.scale());
        System.out.println("exact tenth: " + new BigDecimal(0.1));
        for (RoundingMode mode : List.of(RoundingMode.HALF_EVEN, RoundingMode.HALF_UP, RoundingMode.CEILING, RoundingMode.FLOOR)) {
            System.out.println(mode + ": " + new BigDecimal("-2.345").setScale(2, mode));
        }
        for (double x : new double[] {0.1, 0.75, 2.5, 100.125}) {
            System.out.println("strict sin cos tan " + x + ": " + bits(StrictMath.sin(x)) + " " + bits(StrictMath.cos(x)) + " " + bits(StrictMath.tan(x)));
            System.out.println("strict log exp pow " + x + ": " + bits(StrictMath.log(x)) + " " + bits(StrictMath.exp(x)) + " " + bits(StrictMath.pow(x, 1.7)));
            System.out.println("strict atan log10 " + x + ": " + bits(StrictMath.atan(x)) + " " + bits(StrictMath.log10(x)));
            System.out.println("math " + x + ": " + rounded(Math.sin(x)) + " " + rounded(Math.cos(x)) + " " + rounded(Math.log(x))
                    + " " + rounded(Math.exp(x)) + " " + rounded(Math.pow(x, -0.3)));
        }
        System.out.println("special: " + Math.log(0) + " " + Math.log(-1) + " " + Math.pow(1, Double.NaN) + " " + Math.sin(-0.0));
        Random random = new Random(2024);
        System.out.println("random: " + random.nextInt() + " " + random.nextInt(1000) + " " + random.nextLong() + " " + bits(random.nextDouble()));
        System.out.println("gaussian: " + bits(random.nextGaussian()));
    }
}
