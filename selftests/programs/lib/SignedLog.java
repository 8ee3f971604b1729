// SPDX-License-Identifier: GPL-2.0
// Checks message digests, HMAC and AES-CBC, reporting through java.util.logging to a custom handler.
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.*;
import java.util.logging.*;
import javax.crypto.*;
import javax.crypto.spec.*;

public class SignedLog {
    static class Printer extends Handler {
        public void publish(LogRecord r) {
            String thrown = r.getThrown() == null ? "" : " " + r.getThrown().getClass().getName();
            System.out.println(r.getLevel().getName() + " " + r.getLoggerName() + " " + r.getSourceMethodName() + ": " + r.getMessage() + thrown);
        }
        public void flush() {}
        public void close() {}
    }

    static final Logger PARENT = Logger.getLogger("vault"), LOG = Logger.getLogger("vault.keys");

    static void report(String label, byte[] value) { LOG.info(label + " " + HexFormat.of().formatHex(value)); }

    public static void main(String[] args) throws Exception {
        PARENT.setUseParentHandlers(false);
        PARENT.addHandler(new Printer());
        PARENT.setLevel(Level.INFO);
        LOG.fine("below the level");
        byte[] message = "seventeen crates leave the north pier at dawn".getBytes(StandardCharsets.US_ASCII);
        for (String name : List.of("MD5", "SHA-1", "SHA-256")) report(name, MessageDigest.getInstance(name).digest(message));
        byte[] key = new byte[16], iv = new byte[16];
        for (int i = 0; i < 16; i++) {
            key[i] = (byte) (i * 17);
            iv[i] = (byte) -i;
        }
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key, "HmacSHA256"));
        report("HMAC", mac.doFinal(message));
        Cipher cipher = Cipher.getInstance("AES/CBC/PKCS5Padding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), new IvParameterSpec(iv));
        byte[] sealed = cipher.doFinal(message);
        report("AES", sealed);
        cipher.init(Cipher.DECRYPT_MODE, new SecretKeySpec(key, "AES"), new IvParameterSpec(iv));
        PARENT.setLevel(Level.FINE);
        LOG.fine("decrypted " + new String(cipher.doFinal(sealed), StandardCharsets.US_ASCII));
        try {
            cipher.doFinal(sealed, 0, 17);
        } catch (IllegalBlockSizeException e) {
            LOG.log(Level.WARNING, "partial block", e);
        }
    }
}
