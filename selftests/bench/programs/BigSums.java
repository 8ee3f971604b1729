// SPDX-License-Identifier: GPL-2.0

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** Big numbers: digits of pi by Machin's formula, an RSA round trip, and a mortgage. */
public final class BigSums extends Workload {
    private static final BigInteger P = BigInteger.ONE.shiftLeft(521).subtract(BigInteger.ONE);
    private static final BigInteger Q = BigInteger.ONE.shiftLeft(127).subtract(BigInteger.ONE);

    /** The arc tangent of 1/x, in fixed point. */
    private static BigInteger arcCotangent(int x, BigInteger one) {
        BigInteger minusSquare = BigInteger.valueOf(-x * x);
        BigInteger power = one.divide(BigInteger.valueOf(x));
        BigInteger sum = BigInteger.ZERO;
        for (int n = 1; power.signum() != 0; n += 2) {
            sum = sum.add(power.divide(BigInteger.valueOf(n)));
            power = power.divide(minusSquare);
        }
        return sum;
    }

    private static String pi(int digits) {
        BigInteger one = BigInteger.TEN.pow(digits);
        return arcCotangent(5, one).shiftLeft(4).subtract(arcCotangent(239, one).shiftLeft(2))
                .toString();
    }

    private static BigInteger encrypt(BigInteger message) {
        BigInteger modulus = P.multiply(Q);
        BigInteger exponent = BigInteger.valueOf(65_537);
        BigInteger secret = exponent.modInverse(modulus.subtract(P.add(Q)).add(BigInteger.ONE));
        BigInteger cipher = message.modPow(exponent, modulus);
        require(cipher.modPow(secret, modulus).equals(message), "it decrypts");
        return cipher;
    }

    private static BigDecimal owedAfter(int months) {
        BigDecimal owed = new BigDecimal("350000.00");
        BigDecimal rate = new BigDecimal("0.003541666666666666666667");
        for (int month = 0; month < months; month++) {
            owed = owed.add(owed.multiply(rate).setScale(2, RoundingMode.HALF_EVEN))
                    .subtract(BigDecimal.valueOf(125_000, 2));
        }
        return owed;
    }

    @Override
    long round() {
        String pi = pi(1000);
        require(pi.startsWith("314159265358979323846"), "it is pi");
        BigInteger cipher = encrypt(new BigInteger(pi.substring(0, 150)));
        return mix(mix(pi.hashCode(), cipher.hashCode()), owedAfter(600).hashCode());
    }

    public static void main(String[] arguments) {
        new BigSums().measure(arguments, -273145428);
    }
}
