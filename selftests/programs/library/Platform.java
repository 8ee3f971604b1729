// SPDX-License-Identifier: GPL-2.0
// The parts of java.base that rest on the platform: properties, the clock, entropy, data files.
import java.nio.charset.Charset;
import java.security.*;
import java.text.*;
import java.time.*;
import java.util.*;
import java.util.logging.LogManager;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

public class Platform {
    static void properties() {
        for (String key : List.of("os.name", "os.arch", "file.separator", "path.separator",
                                  "java.io.tmpdir", "java.home", "java.version",
                                  "java.vm.specification.version", "sun.arch.data.model",
                                  "sun.cpu.endian", "sun.io.unicode.encoding", "sun.java.command"))
            System.out.println(key + "=" + System.getProperty(key));
        Runtime runtime = Runtime.getRuntime();
        System.out.println(runtime.availableProcessors() > 0 && runtime.freeMemory() > 0
                && runtime.totalMemory() <= runtime.maxMemory());
    }

    static void time() {
        System.out.println(Math.abs(Instant.now().toEpochMilli() - System.currentTimeMillis()) < 5000);
        System.out.println(Instant.ofEpochSecond(1_616_893_200).atZone(ZoneId.of("Europe/Berlin")));
        System.out.println(TimeZone.getDefault().toZoneId().equals(ZoneId.systemDefault()));
    }

    static void entropy() throws GeneralSecurityException {
        for (SecureRandom random : List.of(new SecureRandom(), SecureRandom.getInstanceStrong(),
                                           SecureRandom.getInstance("DRBG"))) {
            random.setSeed(1);
            System.out.println(random.getAlgorithm() + " " + (random.nextLong() != random.nextLong())
                    + " " + !Arrays.equals(random.generateSeed(16), random.generateSeed(16)));
        }
        System.out.println(UUID.randomUUID().version());
    }

    static void ciphers() throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(new byte[32], "AES"),
                    new GCMParameterSpec(128, new byte[12]));
        System.out.println(HexFormat.of().formatHex(
                MessageDigest.getInstance("SHA-256").digest(cipher.doFinal(new byte[40]))));
    }

    static void text() {
        for (String name : List.of("UTF-16", "windows-1252", "KOI8-R", "Shift_JIS"))
            System.out.println(HexFormat.of().formatHex("a\u00e9\u0416".getBytes(Charset.forName(name))));
        System.out.println(Normalizer.normalize("\u00e9", Normalizer.Form.NFD).length() + " "
                + Character.getName(0x416));
        BreakIterator words = BreakIterator.getWordInstance(Locale.US);
        words.setText("Two words");
        System.out.println(words.next() + " " + NumberFormat.getInstance(Locale.US).format(1234.5)
                + " " + Currency.getInstance("JPY").getDefaultFractionDigits());
    }

    public static void main(String[] args) throws Exception {
        properties();
        time();
        entropy();
        ciphers();
        text();
        System.out.println(LogManager.getLogManager().getProperty("handlers"));
    }
}
