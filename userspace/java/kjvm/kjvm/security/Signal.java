// SPDX-License-Identifier: GPL-2.0
package kjvm.security;

/** The signals that a script can send to a process. */
public enum Signal {
    /** Tells it that its terminal has gone. Many daemons read their settings again. */
    HUP(1),
    /** Interrupts it, as Ctrl-C does. */
    INT(2),
    /** Ends it with a core dump. */
    QUIT(3),
    /** Ends it at once. */
    KILL(9),
    /** Means what the program wants it to. */
    USR1(10),
    /** Likewise. */
    USR2(12),
    /** Asks it to end. */
    TERM(15),
    /** Lets it go on after {@link #STOP}. */
    CONT(18),
    /** Stops it. */
    STOP(19);

    private final int number;

    Signal(int number) {
        this.number = number;
    }

    /**
     * Sends this signal.
     *
     * @param pid the process, as a request or a trace event numbers it
     * @return false if there is no such process
     * @throws IllegalArgumentException for a kernel thread, and for the machine's first process
     * @throws SecurityException without {@code --allow policy}
     */
    public boolean send(int pid) {
        return send(pid, number);
    }

    private static native boolean send(int pid, int signal);
}
