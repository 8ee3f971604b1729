// SPDX-License-Identifier: GPL-2.0
package kjvm.security;

import java.nio.charset.StandardCharsets;

/**
 * Something that a process is about to do. It can be used only while its handler runs, and on that
 * handler's thread. Its texts are chosen by others: see {@link kjvm.trace.Event#printable}.
 */
public abstract sealed class Request permits FileRequest, SocketRequest {
    // As in enum kjvm_fact.
    static final int PID = 0;
    static final int TID = 1;
    static final int PPID = 2;
    static final int UID = 3;
    static final int EUID = 4;
    static final int GID = 5;
    static final int CGROUP_ID = 6;
    static final int MODE = 7;
    static final int OPERATION = 8;
    static final int IS_DELETED = 9;
    static final int FAMILY = 10;
    static final int SOCKET_TYPE = 11;
    static final int PORT = 12;
    static final int ADDRESS_HIGH = 13;
    static final int ADDRESS_LOW = 14;
    static final int FACTS = 15;

    /** By this object, the kernel knows which call the request belongs to; or a TestRequest. */
    final Object call;

    Request(Object call) {
        this.call = call;
    }

    /**
     * {@return the process, with the number that {@code ps} shows to whoever started the VM} A
     * process outside their pid namespace is 0.
     */
    public final int pid() {
        return (int) fact(PID);
    }

    /** {@return the thread, numbered as for {@link #pid}} */
    public final int tid() {
        return (int) fact(TID);
    }

    /** {@return the process's parent, numbered as for {@link #pid}} */
    public final int ppid() {
        return (int) fact(PPID);
    }

    /** {@return the real user} */
    public final int uid() {
        return (int) fact(UID);
    }

    /** {@return the effective user} */
    public final int euid() {
        return (int) fact(EUID);
    }

    /** {@return the real group} */
    public final int gid() {
        return (int) fact(GID);
    }

    /** {@return the process's cgroup, as the inode number of its folder in /sys/fs/cgroup} */
    public final long cgroupId() {
        return fact(CGROUP_ID);
    }

    /** {@return the thread's name} Any process can choose its own, so it proves nothing. */
    public final String comm() {
        return string(true);
    }

    final long fact(int which) {
        return call instanceof TestRequest<?> test ? test.facts[which] : fact(call, which);
    }

    final String string(boolean isComm) {
        Object text = call instanceof TestRequest<?> test ? test.text(isComm) : text(call, isComm);

        return text instanceof String ascii ? ascii
                : new String((byte[]) text, StandardCharsets.UTF_8);
    }

    private static native long fact(Object call, int which);

    static native boolean isWithin(Object call, int place);

    static native boolean isAt(Object call, byte[] path);

    /** Returns a String if the text is ASCII, and else its bytes. */
    private static native Object text(Object call, boolean isComm);
}
