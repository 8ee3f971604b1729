// SPDX-License-Identifier: GPL-2.0
package kjvm.dev;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import kjvm.internal.Attached;
import kjvm.internal.Runner;

/** The thread that serves one device. */
final class Server extends Runner {
    private static final int MAX_TRANSFER = 65536;

    // As in enum kjvm_dev_operation.
    private static final int CLOSED = 0;
    private static final int WAKE = 1;
    private static final int OPEN = 2;
    private static final int READ = 3;
    private static final int WRITE = 4;

    // The ints of struct kjvm_dev_question.
    private static final int OPERATION = 0;
    private static final int FILE = 1;
    private static final int SIZE = 2;
    private static final int PID = 3;
    private static final int UID = 4;
    private static final int MODE = 5;

    // In a question's mode, and in a file's readiness.
    private static final int READABLE = 1;
    private static final int WRITABLE = 2;

    private static final int EAGAIN = 11;

    private static final class Node extends Attached implements Device {
        Node(String name, int mode) {
            super(attach(name, mode), "device", "/dev/".concat(name));
        }

        @Override
        public void wake() {
            Server.wake(id());
        }
    }

    private record Caller(int pid, int uid, boolean reads, boolean writes) implements Opener {
    }

    private static final class Session {
        final int id;
        OpenFile file;
        long position;
        int ready;

        /** What the script has returned and nobody has read yet, from {@link #offset} on. */
        byte[] unread = OpenFile.END;
        int offset;

        Session(int id) {
            this.id = id;
        }
    }

    private final Device.Handler handler;
    private final List<Session> sessions = new ArrayList<>();
    private final int[] question = new int[MODE + 1];
    private final byte[] written = new byte[MAX_TRANSFER];
    private Node node;

    // The answer to the question: a count or a negative errno, and where the bytes are.
    private int result;
    private byte[] bytes;
    private int offset;

    // These are allocated in advance, so that a caller gets its answer even when the heap is full.
    private final Runnable perform = this::perform;
    private final Runnable refresh = this::refresh;

    private Server(String name, Device.Handler handler) {
        super("/dev/" + name);
        this.handler = handler;
    }

    static Device start(String name, int mode, Device.Handler handler) {
        Server server = new Server(name, handler);

        server.node = new Node(name, mode);
        try {
            server.begin();
        } catch (OutOfMemoryError e) {
            server.node.close();
            throw e;
        }
        return server.node;
    }

    @Override
    protected void serve() {
        for (;;) {
            next(node.id(), question, written);
            if (question[OPERATION] == CLOSED) {
                break;
            }
            long start = System.nanoTime();

            result = -Errno.EIO.number;
            if (question[OPERATION] != WAKE) {
                call(node, perform);
            }
            call(node, refresh);
            node.called(question[OPERATION] != WAKE ? 1 : 0, System.nanoTime() - start);
            answer(node.id(), result, bytes, offset);
            bytes = null;
            rest();
        }
        while (!sessions.isEmpty()) {
            // Creating the method reference can run out of memory, so remove the session only
            // afterwards. A retry then still finds it.
            Runnable release = sessions.get(sessions.size() - 1).file::release;

            sessions.remove(sessions.size() - 1);
            call(node, release);
        }
    }

    @Override
    protected void stalled() {
        stall(node.id());
    }

    private void perform() {
        try {
            switch (question[OPERATION]) {
                case OPEN -> open();
                case READ -> read(find());
                case WRITE -> write(find());
                default -> release(find());
            }
        } catch (DeviceException e) {
            result = -e.errno().number;
        } catch (IOException e) {
            node.failed(e);
        }
    }

    private Session find() {
        for (int i = sessions.size() - 1; i >= 0; i--) {
            if (sessions.get(i).id == question[FILE]) {
                return sessions.get(i);
            }
        }
        return null;
    }

    private void open() throws IOException {
        Session session = new Session(question[FILE]);

        session.file = Objects.requireNonNull(handler.open(new Caller(question[PID], question[UID],
                (question[MODE] & READABLE) != 0, (question[MODE] & WRITABLE) != 0)),
                "the handler returned no OpenFile");
        sessions.add(session);
        result = 0;
    }

    private void read(Session session) throws IOException {
        if (session.offset == session.unread.length) {
            byte[] more = session.file.read(session.position, question[SIZE]);

            if (more == null) {
                result = -EAGAIN;
                return;
            }
            session.position += more.length;
            session.unread = more;
            session.offset = 0;
        }
        bytes = session.unread;
        offset = session.offset;
        result = Math.min(question[SIZE], bytes.length - offset);
        session.offset += result;
    }

    private void write(Session session) throws IOException {
        result = session.file.write(Arrays.copyOf(written, question[SIZE])) ? question[SIZE]
                : -EAGAIN;
        bytes = written;
        offset = 0;
    }

    /** There is no session if the open was refused after its caller had been killed. */
    private void release(Session session) {
        if (sessions.remove(session)) {
            session.file.release();
        }
    }

    /**
     * Tells the kernel what poll() should report for each file. If a file's canRead() or canWrite()
     * throws, the file counts as ready.
     */
    private void refresh() {
        for (int i = 0; i < sessions.size(); i++) {
            Session session = sessions.get(i);
            int ready = READABLE | WRITABLE;

            try {
                ready = (session.offset < session.unread.length || session.file.canRead()
                        ? READABLE : 0) | (session.file.canWrite() ? WRITABLE : 0);
            } catch (Throwable e) {
                if (isStuck()) {
                    throw e;
                }
                node.failed(e);
            }
            if (ready != session.ready) {
                session.ready = ready;
                setReady(node.id(), session.id, ready);
            }
        }
    }

    private static native int attach(String name, int mode);

    private static native void next(int device, int[] question, byte[] written);

    private static native void answer(int device, int result, byte[] bytes, int offset);

    private static native void setReady(int device, int file, int ready);

    private static native void stall(int device);

    private static native void wake(int device);
}
