// SPDX-License-Identifier: GPL-2.0
// Digests, ciphers and checksums give the same bytes for any length, offset and split of an input.
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

public class Cryptography {
    /** The last is processed in several pieces. */
    static final int[] LENGTHS = {0, 1, 15, 16, 17, 55, 56, 64, 111, 128, 129, 1000, 263_000};
    static final Random RANDOM = new Random(1);
    static final byte[] DATA = new byte[263_008];

    public static void main(String[] arguments) throws Exception {
        RANDOM.nextBytes(DATA);
        for (String name : List.of("MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512")) {
            digests(MessageDigest.getInstance(name));
        }
        for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            checksums(sum);
        }
        for (int keySize : new int[] {16, 24, 32}) {
            for (String mode : List.of("ECB/PKCS5", "CBC/PKCS5", "CTR/No", "GCM/No", "CFB/No")) {
                ciphers("AES/" + mode + "Padding", keySize,
                        keySize == 24 && !mode.matches("ECB.*|CFB.*") ? LENGTHS.length : 12);
            }
        }
        ciphers("DES/CBC/PKCS5Padding", 8, 6);
        ciphers("DES/CTR/NoPadding", 8, 6);
        for (int bits : new int[] {5, 64, 65, 96, 521, 2048, 4096, 4097}) {
            powers(new BigInteger(bits, RANDOM).setBit(bits - 1).setBit(0));
            powers(BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE));
        }
    }

    static void powers(BigInteger modulus) {
        BigInteger exponent = new BigInteger(30, RANDOM).setBit(0);

        System.out.println(new BigInteger(5000, RANDOM).modPow(exponent, modulus).hashCode() + " "
                + modulus.subtract(BigInteger.ONE).modPow(exponent, modulus).hashCode());
    }

    static void digests(MessageDigest digest) {
        int hash = 0;

        for (int length : Arrays.copyOf(LENGTHS, 12)) {
            int offset = RANDOM.nextInt(8);
            int split = RANDOM.nextInt(length + 1);

            digest.update(DATA, offset, split);
            digest.update(DATA, offset + split, length - split);
            hash = 31 * hash + Arrays.hashCode(digest.digest());
        }
        System.out.println(digest.getAlgorithm() + " " + hash);
    }

    static void checksums(Checksum sum) {
        for (int length : LENGTHS) {
            sum.update(DATA, RANDOM.nextInt(8), length);
            sum.update(ByteBuffer.allocateDirect(99).put(DATA, 0, length % 99).flip());
        }
        System.out.println(sum.getClass().getSimpleName() + " " + sum.getValue());
    }

    static void ciphers(String name, int keySize, int count) throws Exception {
        int hash = 0;

        for (int length : Arrays.copyOf(LENGTHS, count)) {
            hash = 31 * hash + roundTrip(name, keySize, length);
        }
        System.out.println(name + " " + keySize + " " + hash);
    }

    static int roundTrip(String name, int keySize, int length) throws Exception {
        SecretKeySpec key = new SecretKeySpec(DATA, RANDOM.nextInt(99), keySize, name.substring(0, 3));
        Cipher cipher = Cipher.getInstance(name);
        byte[] start = new byte[cipher.getBlockSize()];
        int offset = RANDOM.nextInt(8);
        int split = RANDOM.nextInt(Math.min(length, 100) + 1);
        byte[] out = new byte[length + 40];

        // A counter that starts here carries from its low half into its high half, or wraps around.
        Arrays.fill(start, length % 2, start.length, (byte) -1);
        AlgorithmParameterSpec parameters = name.contains("ECB") ? null
                : name.contains("GCM") ? new GCMParameterSpec(128, start) : new IvParameterSpec(start);

        cipher.init(Cipher.ENCRYPT_MODE, key, parameters);
        int size = cipher.update(DATA, offset, split, out, 3);

        size += cipher.doFinal(DATA, offset + split, length - split, out, 3 + size);
        int hash = Arrays.hashCode(out);

        if (name.contains("GCM") && length < 20) {
            cipher.init(Cipher.DECRYPT_MODE, key, parameters);
            try {
                cipher.doFinal(out, 2, size);
                throw new AssertionError("a wrong tag passes");
            } catch (AEADBadTagException expected) {
                hash++;
            }
        }
        cipher.init(Cipher.DECRYPT_MODE, key, parameters);
        size = cipher.doFinal(out, 3, size, out, 3);
        if (!Arrays.equals(out, 3, 3 + size, DATA, offset, offset + length)) {
            throw new AssertionError(name + " does not decrypt " + length + " bytes");
        }
        return hash;
    }
}
