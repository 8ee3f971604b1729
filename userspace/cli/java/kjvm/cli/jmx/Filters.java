// SPDX-License-Identifier: GPL-2.0
package kjvm.cli.jmx;

import java.io.ObjectInputFilter;
import java.rmi.MarshalledObject;
import java.rmi.dgc.Lease;
import java.rmi.dgc.VMID;
import java.rmi.server.ObjID;
import java.rmi.server.UID;
import java.util.Set;
import javax.security.auth.Subject;
import kjvm.internal.JmxValues;

/**
 * What this process deserializes. It may run as root, while the VM and the clients belong to
 * another user, so neither is trusted. In particular no remote reference passes. A client therefore
 * cannot put a server of its own into the registry, where other clients would find it.
 */
final class Filters {
    private static final int DEEPEST = 100;
    private static final int LONGEST_ARRAY = 1 << 24;

    static final ObjectInputFilter FOR_REPLIES = allowing(Set.of());
    private static final ObjectInputFilter FOR_CLIENTS = allowing(Set.of(MarshalledObject.class,
            MarshalledObject[].class, Subject[].class, ObjID.class, ObjID[].class, UID.class,
            VMID.class, Lease.class));

    private Filters() {
    }

    /** Applies to every stream of the process, in place of the laxer filters that RMI asks for. */
    static void install() {
        ObjectInputFilter.Config.setSerialFilterFactory(
                (current, wanted) -> wanted == FOR_REPLIES ? FOR_REPLIES : FOR_CLIENTS);
    }

    private static ObjectInputFilter allowing(Set<Class<?>> more) {
        return info -> {
            Class<?> type = info.serialClass();
            boolean passes = info.depth() <= DEEPEST && info.arrayLength() <= LONGEST_ARRAY
                    && (type == null || JmxValues.isPlain(type) || more.contains(type));

            return passes ? ObjectInputFilter.Status.ALLOWED : ObjectInputFilter.Status.REJECTED;
        };
    }
}
