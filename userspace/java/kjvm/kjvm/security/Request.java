// SPDX-License-Identifier: GPL-2.0
package kjvm.security;

import java.nio.charset.StandardCharsets;

/**
 * Something that a process is about to do. It can be used only while its handler runs, and on that
 * handler's thread. Its texts are chosen by others: see {@link kjvm.trace.Event#printable}.
 */
public abstract class Request {
    // As in enum kjvm_fact.
    private static final int PID = 0;
    private static final int TID = 1;
    private static final int PPID = 2;
    private static final int UID = 3;
    private static final int EUID = 4;
    private static final int GID = 5;
    private static final int CGROUP_ID = 6;
    static final int MODE = 7;
    static final int FAMILY = 8;
    static final int SOCKET_TYPE = 9;
    static final int PORT = 10;
    static final int ADDRESS_HIGH = 11;
    static final int ADDRESS_LOW = 12;

    /** By this object, the kernel knows which call the request belongs to. */
    final Object call;

    Request(Object call) {
        this.call = call;
    }

    /**
     * {@return the process, with the number that {@code ps} shows to whoever started the VM} A
     * process outside their pid namespace is 0.
     */
    public final int pid() {
        return (int) fact(call, PID);
    }

    /** {@return the thread, numbered as for {@link #pid}} */
    public final int tid() {
        return (int) fact(call, TID);
    }

    /** {@return the process's parent, numbered as for {@link #pid}} */
    public final int ppid() {
        return (int) fact(call, PPID);
    }

    /** {@return the real user} */
    public final int uid() {
        return (int) fact(call, UID);
    }

    /** {@return the effective user} */
    public final int euid() {
        return (int) fact(call, EUID);
    }

    /** {@return the real group} */
    public final int gid() {
        return (int) fact(call, GID);
    }

    /** {@return the process's cgroup, as the inode number of its folder in /sys/fs/cgroup} */
    public final long cgroupId() {
        return fact(call, CGROUP_ID);
    }

    /** {@return the thread's name} Any process can choose its own, so it proves nothing. */
    public final String comm() {
        return string(true);
    }

    final String string(boolean isComm) {
        Object text = text(call, isComm);

        return text instanceof String ascii ? ascii
                : new String((byte[]) text, StandardCharsets.UTF_8);
    }

    static native long fact(Object call, int which);

    static native boolean isWithin(Object call, long device, long inode, long generation);

    /** Returns a String if the text is ASCII, and else its bytes. */
    private static native Object text(Object call, boolean isComm);
}
