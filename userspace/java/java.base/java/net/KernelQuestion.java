// SPDX-License-Identifier: GPL-2.0
package java.net;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;

/** One question to the DNS, and reading its reply, as RFC 1035 lays them out. */
final class KernelQuestion {
    static final int A = 1;
    static final int PTR = 12;
    static final int AAAA = 28;

    private static final int CNAME = 5;
    private static final int INTERNET = 1;
    private static final int HEADER_SIZE = 12;
    private static final int MAX_NAME = 253;
    private static final int MAX_LABEL = 63;
    private static final int POINTER = 0xc0;

    private static final int IS_REPLY = 0x8000;
    private static final int IS_TRUNCATED = 0x0200;
    private static final int WANTS_RECURSION = 0x0100;
    private static final int CODE = 0x000f;
    private static final int NO_SUCH_NAME = 3;

    private static final SecureRandom RANDOM = new SecureRandom();

    private final String name;
    private final int type;
    private final short id = (short) RANDOM.nextInt();
    private final byte[] bytes;

    /** The name must pass {@link #isName}. */
    KernelQuestion(String name, int type) {
        String[] labels = name.split("\\.");

        this.name = String.join(".", labels);
        this.type = type;

        ByteBuffer message = ByteBuffer.allocate(HEADER_SIZE + this.name.length() + 6);
        message.putShort(id).putShort((short) WANTS_RECURSION).putShort((short) 1);
        message.position(HEADER_SIZE);
        for (String label : labels) {
            message.put((byte) label.length()).put(label.getBytes(StandardCharsets.US_ASCII));
        }
        bytes = message.put((byte) 0).putShort((short) type).putShort((short) INTERNET).array();
    }

    /** Whether a text is fit to be sent, or to be shown to a program as a host's name. */
    static boolean isName(String name) {
        int label = 0;

        for (char c : name.toCharArray()) {
            boolean isPlain = c < 0x80 && Character.isLetterOrDigit(c) || c == '-' || c == '_';

            if (c == '.' ? label == 0 : !isPlain || label == MAX_LABEL) {
                return false;
            }
            label = c == '.' ? 0 : label + 1;
        }
        return !name.isEmpty() && name.length() <= MAX_NAME;
    }

    static boolean isTruncated(byte[] reply) {
        return (ByteBuffer.wrap(reply).getShort(2) & IS_TRUNCATED) != 0;
    }

    byte[] bytes() {
        return bytes;
    }

    boolean isAnsweredBy(byte[] reply) {
        ByteBuffer message = ByteBuffer.wrap(reply);

        try {
            return reply.length >= bytes.length && message.getShort() == id
                    && (message.getShort() & IS_REPLY) != 0 && message.getShort() == 1
                    && readName(message.position(HEADER_SIZE)).equalsIgnoreCase(name)
                    && message.getShort() == type && message.getShort() == INTERNET;
        } catch (ProtocolException | BufferUnderflowException e) {
            return false;
        }
    }

    /** Returns addresses, or for a PTR the texts of names. Throws if the server has failed. */
    List<byte[]> answers(byte[] reply) throws ProtocolException {
        if (!isAnsweredBy(reply)) {
            throw new ProtocolException("the reply is to another question");
        }
        ByteBuffer message = ByteBuffer.wrap(reply);
        int code = message.getShort(2) & CODE;

        if (code != 0 && code != NO_SUCH_NAME) {
            throw new ProtocolException("the server has failed");
        }
        try {
            return readRecords(message.position(bytes.length), message.getChar(6));
        } catch (BufferUnderflowException e) {
            throw new ProtocolException("the reply is cut short");
        }
    }

    /** Only the records of the name count, and of the names that it is an alias for. */
    private List<byte[]> readRecords(ByteBuffer message, int count) throws ProtocolException {
        var found = new ArrayList<byte[]>();
        String wanted = name;

        for (int i = 0; i < count; i++) {
            boolean isWanted = readName(message).equalsIgnoreCase(wanted);
            int kind = message.getChar();

            isWanted &= message.getChar() == INTERNET;
            message.getInt();
            var data = new byte[message.getChar()];
            ByteBuffer atData = message.duplicate();
            message.get(data);

            if (isWanted && kind == CNAME) {
                wanted = readName(atData);
            } else if (isWanted && kind == type && kind == PTR) {
                String host = readName(atData);

                if (isName(host)) {
                    found.add(host.getBytes(StandardCharsets.US_ASCII));
                }
            } else if (isWanted && kind == type && data.length == (kind == A ? 4 : 16)) {
                found.add(data);
            }
        }
        return found;
    }

    /** The number of steps is limited, since pointers can form a loop. */
    private static String readName(ByteBuffer message) throws ProtocolException {
        var name = new StringBuilder();
        ByteBuffer from = message;

        for (int step = 0; step < MAX_NAME && name.length() <= MAX_NAME; step++) {
            int length = from.get() & 0xff;

            if (length == 0) {
                return name.toString();
            }
            if (length >= POINTER) {
                int target = (length - POINTER) << 8 | from.get() & 0xff;

                from = message.duplicate().position(Math.min(target, message.limit()));
            } else if (length <= MAX_LABEL) {
                var label = new byte[length];

                from.get(label);
                name.append(name.isEmpty() ? "" : ".");
                name.append(new String(label, StandardCharsets.ISO_8859_1));
            } else {
                break;
            }
        }
        throw new ProtocolException("a name in the reply is malformed");
    }
}
