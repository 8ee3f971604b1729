// SPDX-License-Identifier: GPL-2.0
// Checks log4j2 with an XML configuration from the class path: levels, layouts and an asynchronous appender.
// jars: /usr/share/java/log4j-api.jar /usr/share/java/log4j-core.jar
// packages: liblog4j2-java
// skip: asan it is slow
import org.apache.logging.log4j.*;

public class Log4jLayouts {
    public static void main(String[] args) {
        Logger log = LogManager.getLogger("net.filter");

        ThreadContext.put("peer", "10.0.0.7");
        log.debug("below the level");
        log.info("{} packets in {} s", 12, 0.5);
        log.warn(MarkerManager.getMarker("FLOOD"), () -> "made only when wanted");
        log.error("dropped", new IllegalStateException("queue full"));
        LogManager.shutdown();
    }
}
