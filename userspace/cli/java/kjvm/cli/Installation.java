// SPDX-License-Identifier: GPL-2.0
package kjvm.cli;

import java.net.URI;
import java.nio.file.Path;
import kjvm.Attachment;

/** Where kjvm's own jars are. */
final class Installation {
    static final String API_MODULE = "kjvm";

    private Installation() {
    }

    static Path apiJar() {
        return jarOf(Attachment.class);
    }

    static Path jarOf(Class<?> member) {
        return Path.of(URI.create(
                member.getProtectionDomain().getCodeSource().getLocation().toString()));
    }
}
