// SPDX-License-Identifier: GPL-2.0
package kjvm.internal.shell;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/**
 * Carries packets within a stream that other threads write their output to. A packet is cut into
 * frames, each small enough for the VM to write it in one piece. A frame is a mark, a length and
 * that many bytes. A frame that is not full ends its packet.
 */
public final class Frames {
    /** Its first byte occurs neither in UTF-8 nor again in the mark. */
    private static final byte[] MARK = {-1, 0, 'k', 'j', 'v', 'm', -2, 's', 'h', 'e', 'l', 'l'};
    private static final int FULL = 4000;

    private Frames() {
    }

    /** Only one thread at a time may write packets to a stream. */
    static void write(OutputStream out, byte[] packet) throws IOException {
        for (int at = 0; at <= packet.length; at += FULL) {
            int length = Math.min(FULL, packet.length - at);

            out.write(ByteBuffer.allocate(MARK.length + Short.BYTES + length).put(MARK)
                    .putShort((short) length).put(packet, at, length).array());
        }
    }

    /**
     * {@return the next packet}
     *
     * @param in the stream, which should be buffered
     * @param output gets all that is not a frame, as soon as it arrives
     * @throws IOException at the end of the stream
     */
    public static byte[] read(DataInputStream in, OutputStream output) throws IOException {
        ByteArrayOutputStream packet = new ByteArrayOutputStream();
        byte[] frame;

        do {
            copyUpToMark(in, output);
            frame = new byte[in.readUnsignedShort()];
            in.readFully(frame);
            packet.write(frame);
        } while (frame.length == FULL);
        return packet.toByteArray();
    }

    private static void copyUpToMark(DataInputStream in, OutputStream output) throws IOException {
        ByteArrayOutputStream plain = new ByteArrayOutputStream();
        int matched = 0;

        // What has arrived is passed on together, so that the lines of two streams stay whole.
        for (int ready = 0; matched < MARK.length;) {
            byte next = in.readByte();

            if (next != MARK[matched]) {
                plain.write(MARK, 0, matched);
                matched = 0;
            }
            if (next == MARK[matched]) {
                matched++;
            } else {
                plain.write(next);
            }
            ready = ready > 0 ? ready - 1 : in.available();
            if (ready == 0 || matched == MARK.length) {
                plain.writeTo(output);
                plain.reset();
                output.flush();
            }
        }
    }
}
