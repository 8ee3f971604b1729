// SPDX-License-Identifier: GPL-2.0
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.*;
import java.io.IOException;
import java.net.*;
import java.util.Locale;
import java.util.concurrent.Executors;
import kjvm.*;
import kjvm.util.Counter;

/**
 * Serves the machine's figures as JSON, at http://localhost:8080/status.
 *
 * <p>Usage: kjvm start --allow socket StatusPage.java [PORT]
 */
public class StatusPage {
    static final Counter requests = Script.keep("requests", Counter::new);

    static void answer(HttpExchange exchange) throws IOException {
        requests.increment();
        byte[] page = String.format(Locale.ROOT, """
                {"uptime": %d, "cpus": %d, "load": %.2f, "memory": %d, "available": %d, \
                "requests": %s}
                """, Machine.uptime().toSeconds(), Machine.onlineCpus(), Machine.loadAverage(1),
                Machine.totalMemory(), Machine.availableMemory(), requests).getBytes(UTF_8);

        try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, page.length);
            exchange.getResponseBody().write(page);
        }
    }

    public static void main(String[] args) throws IOException {
        int port = args.length > 0 ? Integer.parseInt(args[0]) : 8080;

        // A client that stops sending or reading holds a thread, for at most this many seconds.
        System.setProperty("sun.net.httpserver.maxReqTime", "30");
        System.setProperty("sun.net.httpserver.maxRspTime", "30");
        HttpServer server = HttpServer.create(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 128);

        server.createContext("/status", StatusPage::answer);
        server.setExecutor(Executors.newFixedThreadPool(8));
        server.start();
    }
}
