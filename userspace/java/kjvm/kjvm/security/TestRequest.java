// SPDX-License-Identifier: GPL-2.0
package kjvm.security;

import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Function;
import kjvm.net.Address;

/**
 * Makes up a request, with which a handler can be tested on any JVM that has {@code kjvm-api.jar}
 * on its class path.
 *
 * <pre>{@code
 * FileRequest request = TestRequest.open("/srv/secret/key").withUser(1000).request();
 * assertEquals(Decision.DENY, handler.decide(request));
 * }</pre>
 *
 * <p>It starts as a request of the process 1000, which is named "test" and is a child of the
 * process 1, and whose user and group are 1000. Each {@code with} method changes it and returns it.
 * No file is looked at, so give paths as the kernel would resolve them. Unlike a real request, this
 * one stays valid.
 *
 * @param <R> the kind of request
 */
public final class TestRequest<R extends Request> {
    private static final int FIRST_ID = 1000;

    final long[] facts = new long[Request.FACTS];
    private final Function<Object, R> kind;
    private final String path;
    private String comm = "test";

    private TestRequest(Function<Object, R> kind, String path) {
        this.kind = kind;
        this.path = Objects.requireNonNull(path, "path");
        withProcess(FIRST_ID, FIRST_ID, 1).withUser(FIRST_ID).withGroup(FIRST_ID);
    }

    /**
     * {@return a request to open a file for reading}
     *
     * @param path an absolute path
     */
    public static TestRequest<FileRequest> open(String path) {
        return file(Operation.OPEN, path);
    }

    /**
     * {@return a request to run a program}
     *
     * @param path an absolute path
     */
    public static TestRequest<FileRequest> exec(String path) {
        return file(Operation.EXEC, path);
    }

    /**
     * {@return a request to do something with a file}
     *
     * @param operation what
     * @param path an absolute path
     */
    public static TestRequest<FileRequest> file(Operation operation, String path) {
        int mode = switch (operation) {
            case OPEN, EXEC -> FileRequest.READ;
            case LINK, MOVE -> FileRequest.READ | FileRequest.WRITE;
            default -> FileRequest.WRITE;
        };

        return new TestRequest<>(FileRequest::new, Place.checkAbsolute(path))
                .with(Request.OPERATION, operation.ordinal()).with(Request.MODE, mode);
    }

    /**
     * {@return a request to connect or bind a TCP socket}
     *
     * @param address an IPv4 or IPv6 address
     * @param port its port
     */
    public static TestRequest<SocketRequest> tcp(String address, int port) {
        return internet(SocketRequest.STREAM, address, port);
    }

    /**
     * {@return a request to connect or bind a UDP socket}
     *
     * @param address an IPv4 or IPv6 address
     * @param port its port
     */
    public static TestRequest<SocketRequest> udp(String address, int port) {
        return internet(SocketRequest.DATAGRAM, address, port);
    }

    /**
     * {@return a request to connect or bind a Unix stream socket}
     *
     * @param name its path, or "@" and its abstract name
     */
    public static TestRequest<SocketRequest> unix(String name) {
        return new TestRequest<>(SocketRequest::new, name).with(Request.FAMILY, SocketRequest.UNIX)
                .with(Request.SOCKET_TYPE, SocketRequest.STREAM);
    }

    /**
     * {@return a place for a test} A made-up request is within it if its path is.
     *
     * @param path an absolute path
     */
    public static Place place(String path) {
        return new Place(Place.checkAbsolute(path), 0);
    }

    /**
     * {@return this request, with another way of opening its file}
     *
     * @param reads whether it is opened for reading
     * @param writes whether it is opened for writing
     */
    public TestRequest<R> withAccess(boolean reads, boolean writes) {
        return with(Request.MODE,
                (reads ? FileRequest.READ : 0) | (writes ? FileRequest.WRITE : 0));
    }

    /** {@return this request, about a file that has been deleted} */
    public TestRequest<R> withDeletedFile() {
        return with(Request.IS_DELETED, 1);
    }

    /**
     * {@return this request, from another user}
     *
     * @param uid the real and the effective user
     */
    public TestRequest<R> withUser(int uid) {
        return with(Request.UID, uid).withEffectiveUser(uid);
    }

    /**
     * {@return this request, with another effective user}
     *
     * @param euid which
     */
    public TestRequest<R> withEffectiveUser(int euid) {
        return with(Request.EUID, euid);
    }

    /**
     * {@return this request, with another real group}
     *
     * @param gid which
     */
    public TestRequest<R> withGroup(int gid) {
        return with(Request.GID, gid);
    }

    /**
     * {@return this request, from another process}
     *
     * @param pid the process
     * @param tid its thread
     * @param ppid its parent
     */
    public TestRequest<R> withProcess(int pid, int tid, int ppid) {
        return with(Request.PID, pid).with(Request.TID, tid).with(Request.PPID, ppid);
    }

    /**
     * {@return this request, from a thread of another name}
     *
     * @param name what {@link Request#comm} is to return
     */
    public TestRequest<R> withComm(String name) {
        comm = Objects.requireNonNull(name, "name");
        return this;
    }

    /**
     * {@return this request, from another cgroup}
     *
     * @param id what {@link Request#cgroupId} is to return
     */
    public TestRequest<R> withCgroupId(long id) {
        return with(Request.CGROUP_ID, id);
    }

    /** {@return the request to give to a handler} Later changes to this object do not affect it. */
    public R request() {
        TestRequest<R> copy = new TestRequest<>(kind, path).withComm(comm);

        System.arraycopy(facts, 0, copy.facts, 0, facts.length);
        return kind.apply(copy);
    }

    String text(boolean isComm) {
        return isComm ? comm : path;
    }

    boolean isWithin(Place place) {
        return (path + "/").startsWith(place.toString().replaceFirst("/*$", "/"));
    }

    private TestRequest<R> with(int fact, long value) {
        facts[fact] = value;
        return this;
    }

    /** As in the kernel, a mapped address becomes that of IPv4. */
    private static TestRequest<SocketRequest> internet(int type, String address, int port) {
        byte[] bytes = Address.of(address).bytes();
        ByteBuffer bits = ByteBuffer.allocate(16).put(16 - bytes.length, bytes);
        boolean isIpv4 = bytes.length == 4 || (bits.getLong(0) == 0 && bits.getInt(8) == 0xffff);

        if (port < 0 || port > 0xffff) {
            throw new IllegalArgumentException("a port is from 0 to 65535, not " + port);
        }
        return new TestRequest<>(SocketRequest::new, "").with(Request.SOCKET_TYPE, type)
                .with(Request.FAMILY, isIpv4 ? SocketRequest.INET : SocketRequest.INET6)
                .with(Request.ADDRESS_HIGH, bits.getLong(0))
                .with(Request.ADDRESS_LOW, bits.getLong(8)).with(Request.PORT, port);
    }
}
