// SPDX-License-Identifier: GPL-2.0
// The modules beyond java.base are there with no option, as on java.
import java.io.ByteArrayInputStream;
import java.security.KeyPairGenerator;
import java.sql.Timestamp;
import java.util.HexFormat;
import java.util.Locale;
import java.util.random.RandomGeneratorFactory;
import javax.xml.parsers.DocumentBuilderFactory;

public class OtherModules {
    public static void main(String[] args) throws Exception {
        var xml = new ByteArrayInputStream("<a><b c='d'>e &amp; f</b></a>".getBytes());
        var root = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(xml);
        System.out.println(root.getDocumentElement().getTextContent());
        System.out.println(String.format(Locale.GERMANY, "%,.2f", 1234567.891));
        try {
            Timestamp.valueOf("never");
        } catch (IllegalArgumentException e) {
            // The JDK's own modules show no version here.
            System.out.println(e.getStackTrace()[0]);
        }
        System.out.println(Timestamp.valueOf("2020-02-29 12:00:00.5").toLocalDateTime());
        System.out.println(HexFormat.of().formatHex("kjvm".getBytes("IBM037")));
        System.out.println(KeyPairGenerator.getInstance("X25519").getProvider().getName());
        System.out.println(RandomGeneratorFactory.of("L64X128MixRandom").create(1).nextLong());
    }
}
