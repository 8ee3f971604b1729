// SPDX-License-Identifier: GPL-2.0
package kjvm.cli;

import java.net.URI;
import java.nio.file.Path;

/** Where kjvm's own jars are. */
final class Installation {
    private Installation() {
    }

    static Path jarOf(Class<?> member) {
        return Path.of(URI.create(
                member.getProtectionDomain().getCodeSource().getLocation().toString()));
    }
}
