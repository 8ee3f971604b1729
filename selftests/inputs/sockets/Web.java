// SPDX-License-Identifier: GPL-2.0
import com.sun.net.httpserver.*;
import java.io.*;
import java.net.*;
import java.net.http.*;
import java.nio.file.*;
import java.security.*;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import javax.net.ssl.*;

/** Echoes HTTP on port 8000 and HTTPS on 8443, and asks both. args[0] has the key's files. */
public class Web {
    static SSLContext context(Path folder) throws Exception {
        Certificate certificate = CertificateFactory.getInstance("X.509")
                .generateCertificate(Files.newInputStream(folder.resolve("certificate.pem")));
        String text = Files.readString(folder.resolve("key.pem")).replaceAll("-.*-", "");
        Key key = KeyFactory.getInstance("EC")
                .generatePrivate(new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(text)));
        KeyStore store = KeyStore.getInstance("JKS");
        KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        SSLContext context = SSLContext.getInstance("TLS");

        store.load(null, null);
        store.setKeyEntry("own", key, new char[0], new Certificate[] {certificate});
        keys.init(store, new char[0]);
        trust.init(store);
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    static void serve(HttpServer server, int port) throws IOException {
        server.bind(new InetSocketAddress("127.0.0.1", port), 0);
        server.createContext("/", exchange -> {
            byte[] body = exchange.getRequestBody().readAllBytes();

            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
    }

    public static void main(String[] args) throws Exception {
        SSLContext context = context(Path.of(args[0]));
        HttpsServer secure = HttpsServer.create();
        HttpClient client = HttpClient.newBuilder().sslContext(context).build();

        secure.setHttpsConfigurator(new HttpsConfigurator(context));
        serve(secure, 8443);
        serve(HttpServer.create(), 8000);
        for (String url : new String[] {"http://127.0.0.1:8000/", "https://127.0.0.1:8443/"}) {
            HttpResponse<String> response = client.send(HttpRequest.newBuilder(URI.create(url))
                    .POST(HttpRequest.BodyPublishers.ofString("x".repeat(20_000))).build(),
                    HttpResponse.BodyHandlers.ofString());

            System.out.println(response.statusCode() + " " + response.body().length() + " "
                    + response.sslSession().map(SSLSession::getProtocol).orElse("plain"));
        }

        var old = (HttpsURLConnection) URI.create("https://127.0.0.1:8443/").toURL()
                .openConnection();
        old.setSSLSocketFactory(context.getSocketFactory());
        System.out.println(old.getResponseCode() + " over an SSLSocket");
    }
}
