// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.util.ArrayList;
import java.util.List;

/**
 * Something that a probe reads when it fires: a {@code struct kjvm_value}. {@link Expression} fills
 * one in, and nothing changes it afterwards.
 */
final class Value {
    static final int LONGS = 28;
    static final int MAX_OFFSETS = 12;
    static final int MAX_SIZE = 4096;

    /** The kernel gives a string this size if it is longer than the 255 bytes that are kept. */
    static final int STRING_SIZE = 256;

    // These three are in the order of the kernel's enums.

    enum Form {
        NUMBER, ADDRESS, BYTES, TEXT, PATH, PATH_OF_FD,
        PID, TID, PPID, UID, GID, CPU, PLACE, CGROUP_ID, PID_NAMESPACE,
        COMM, CGROUP, ARGV, KERNEL_STACK, USER_STACK
    }

    enum Root { DATA, TASK, LOCATED, RELATIVE }

    enum Memory { BY_ADDRESS, OF_KERNEL, OF_PROCESS, OF_SYSCALL }

    /** What the script wrote. */
    String text;
    Type type = Type.LONG;
    Form form = Form.NUMBER;
    Root root = Root.DATA;
    Memory memory = Memory.BY_ADDRESS;
    final List<Long> offsets = new ArrayList<>();
    int size;
    int shift;
    int bits;
    long divisor;

    /** The argument that has the number of bytes to read, or null. */
    Layout.Field length;

    /** Where struct mount has its vfsmount, its parent and its mount point. */
    final long[] mounts = new long[3];

    /** It is an IP address, whatever its type says. */
    boolean isAddress;

    boolean isNumber() {
        return form.compareTo(Form.ADDRESS) <= 0
                || form.compareTo(Form.PID) >= 0 && form.compareTo(Form.COMM) < 0;
    }

    boolean isText() {
        return form == Form.TEXT || form == Form.PATH || form == Form.PATH_OF_FD
                || form == Form.COMM || form == Form.CGROUP;
    }

    /** Writes it at {@code words[at]}. A text that is only compared is read in full. */
    void encode(long[] words, int at, int id, boolean isCompared) {
        long[] head = {
            id, form.ordinal(), root.ordinal(), memory.ordinal(),
            isCompared && form == Form.TEXT && size == STRING_SIZE ? MAX_SIZE : size, shift, bits,
            type.signed ? 1 : 0, form == Form.NUMBER && type.isBigEndian() ? 1 : 0, divisor,
            length == null ? 0 : length.offset(), length == null ? 0 : length.type().size,
            mounts[0], mounts[1], mounts[2], offsets.size(),
        };

        System.arraycopy(head, 0, words, at, head.length);
        for (int i = 0; i < offsets.size(); i++) {
            words[at + head.length + i] = offsets.get(i);
        }
    }

    /** Returns what was read, from the extra at {@code words[at]}. */
    Datum read(long[] words, int at) {
        int length = Words.extraSize(words, at);

        if (isNumber()) {
            return Datum.ofNumber(text, type, words[at + 1]);
        }
        return Datum.ofBytes(text, type, isText(), words, (at + 1) * Long.BYTES, length,
                form == Form.TEXT && size == STRING_SIZE ? STRING_SIZE : MAX_SIZE + 1);
    }

    /** Returns what was read in the form that suits it best: as a key, and for printing. */
    Object decode(Source source, long[] words, int at) {
        return switch (form) {
            case PLACE -> source.eventName(words[at + 1]);
            case ARGV -> Stacks.argv(words, at);
            case KERNEL_STACK -> Stacks.ofKernel(words, at);
            case USER_STACK -> Stacks.ofProcess(words, at);
            default -> isAddress ? read(words, at).address() : read(words, at).natural();
        };
    }
}
