// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import kjvm.net.Address;

/**
 * A made-up event, with which a trace handler can be tested on any JVM that has
 * {@code kjvm-api.jar} on its class path.
 *
 * <pre>{@code
 * handler.accept(TestEvent.of("openat").withComm("cat").with("filename", "/etc/shadow")
 *         .withResult(-13));
 * }</pre>
 *
 * <p>It starts in the process 1000, named {@code test}, which root runs on CPU 0. Arguments have
 * their indexes in the order in which they are given. A name that is no plain identifier, such as
 * {@code "sk->sk_mark"}, stands for an {@linkplain Probe#with expression} and has no index. Like a
 * real event it never changes, so each {@code with} method gives a new one.
 */
public final class TestEvent extends Event implements Cloneable {
    private static final int COMM_LENGTH = 15;

    /** What each method of Event gives for one name. A null part is one that it does not have. */
    private static final class Item {
        Long number;
        String text;
        boolean isCut;
        byte[] bytes;
        long[] elements;
        Address address;
        Integer port;
        boolean isUnreadable;
        String shown;
    }

    private final String name;
    private Map<String, Item> items = Map.of();
    private long nanoTime;
    private int cpu;
    private int pid = 1000;
    private int tid = 1000;
    private int ppid = 1;
    private int uid;
    private int gid;
    private String comm = "test";
    private Long result;
    private Long durationNanos;
    private List<String> argv = List.of();
    private List<String> kernelStack = List.of();
    private List<String> userStack = List.of();

    private TestEvent(String name) {
        this.name = Objects.requireNonNull(name, "name");
    }

    /**
     * {@return an event with no arguments and no result}
     *
     * @param name of the system call, function or tracepoint
     */
    public static TestEvent of(String name) {
        return new TestEvent(name);
    }

    /**
     * {@return an event that also has a number or a pointer}
     *
     * @param name of the argument or expression
     * @param number its value
     */
    public TestEvent with(String name, long number) {
        Item item = new Item();

        item.number = number;
        item.shown = Long.toString(number);
        return with(name, item);
    }

    /**
     * {@return an event that also has a string}
     *
     * @param name of the argument or expression
     * @param text its value
     */
    public TestEvent with(String name, String text) {
        return with(name, text(text, false));
    }

    /**
     * {@return an event that also has some bytes}
     *
     * @param name of the argument or expression
     * @param bytes its value, which is copied
     */
    public TestEvent with(String name, byte[] bytes) {
        Item item = new Item();

        item.bytes = bytes.clone();
        item.address = bytes.length == 4 || bytes.length == 16 ? Address.of(bytes) : null;
        item.shown = HexFormat.of().formatHex(bytes);
        return with(name, item);
    }

    /**
     * {@return an event that also has an array of numbers}
     *
     * @param name of the argument or expression
     * @param elements its value, which is copied
     */
    public TestEvent with(String name, long[] elements) {
        Item item = new Item();

        item.elements = elements.clone();
        item.shown = Arrays.toString(elements);
        return with(name, item);
    }

    /**
     * {@return an event that also has an IP address}
     *
     * @param name of the argument or expression
     * @param address its value
     */
    public TestEvent with(String name, Address address) {
        return with(name, address.bytes());
    }

    /**
     * {@return an event that also has a {@code struct sockaddr}}
     *
     * @param name of the argument or expression
     * @param address the IP address in it
     * @param port the port in it
     */
    public TestEvent with(String name, Address address, int port) {
        Item item = new Item();

        if (port < 0 || port > 0xffff) {
            throw new IllegalArgumentException("a port is from 0 to 65535, not " + port);
        }
        item.address = address;
        item.port = port;
        item.shown = address.toString();
        return with(name, item);
    }

    /**
     * {@return an event that also has a value of an enum}
     *
     * @param name of the argument or expression
     * @param number for {@link #arg(String)}
     * @param constant for {@link #string(String)}
     */
    public TestEvent withEnum(String name, long number, String constant) {
        Item item = new Item();

        item.number = number;
        item.text = Objects.requireNonNull(constant, "constant");
        item.shown = constant;
        return with(name, item);
    }

    /**
     * {@return an event that also has a string which was too long to be recorded whole}
     *
     * @param name of the argument or expression
     * @param start the part that was recorded
     */
    public TestEvent withCut(String name, String start) {
        return with(name, text(start, true));
    }

    /**
     * {@return an event that also has a value which could not be read, as after a null pointer}
     *
     * @param name of the argument or expression
     */
    public TestEvent withUnreadable(String name) {
        Item item = new Item();

        item.isUnreadable = true;
        return with(name, item);
    }

    /**
     * {@return an event at an exit or a return}
     *
     * @param value what was returned
     */
    public TestEvent withResult(long value) {
        TestEvent copy = copy();

        copy.result = value;
        return copy;
    }

    /**
     * {@return an event of a kretprobe}
     *
     * @param nanos how long the function took
     */
    public TestEvent withDurationNanos(long nanos) {
        TestEvent copy = withResult(result == null ? 0 : result);

        copy.durationNanos = nanos;
        return copy;
    }

    /**
     * {@return an event at another time}
     *
     * @param nanos for {@link #nanoTime}
     */
    public TestEvent withNanoTime(long nanos) {
        TestEvent copy = copy();

        copy.nanoTime = nanos;
        return copy;
    }

    /**
     * {@return an event on another CPU}
     *
     * @param number the CPU's
     */
    public TestEvent withCpu(int number) {
        TestEvent copy = copy();

        copy.cpu = number;
        return copy;
    }

    /**
     * {@return an event of another thread}
     *
     * @param process for {@link #pid}
     * @param thread for {@link #tid}
     * @param parent for {@link #ppid}
     */
    public TestEvent withProcess(int process, int thread, int parent) {
        TestEvent copy = copy();

        copy.pid = process;
        copy.tid = thread;
        copy.ppid = parent;
        return copy;
    }

    /**
     * {@return an event of another user}
     *
     * @param user for {@link #uid}
     * @param group for {@link #gid}
     */
    public TestEvent withUser(int user, int group) {
        TestEvent copy = copy();

        copy.uid = user;
        copy.gid = group;
        return copy;
    }

    /**
     * {@return an event of a thread with another name}
     *
     * @param text the name; like the kernel, this keeps the first 15 bytes
     */
    public TestEvent withComm(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        TestEvent copy = copy();

        copy.comm = new String(bytes, 0, Math.min(bytes.length, COMM_LENGTH),
                StandardCharsets.UTF_8);
        return copy;
    }

    /**
     * {@return an event that has a program's arguments}
     *
     * @param words with the program's own name first
     */
    public TestEvent withArgv(String... words) {
        TestEvent copy = copy();

        copy.argv = List.of(words);
        return copy;
    }

    /**
     * {@return an event that has the kernel's stack}
     *
     * @param functions innermost first
     */
    public TestEvent withKernelStack(String... functions) {
        TestEvent copy = copy();

        copy.kernelStack = List.of(functions);
        return copy;
    }

    /**
     * {@return an event that has the process's stack}
     *
     * @param functions innermost first
     */
    public TestEvent withUserStack(String... functions) {
        TestEvent copy = copy();

        copy.userStack = List.of(functions);
        return copy;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public long nanoTime() {
        return nanoTime;
    }

    @Override
    public int cpu() {
        return cpu;
    }

    @Override
    public int pid() {
        return pid;
    }

    @Override
    public int tid() {
        return tid;
    }

    @Override
    public int uid() {
        return uid;
    }

    @Override
    public int gid() {
        return gid;
    }

    @Override
    public int ppid() {
        return ppid;
    }

    @Override
    public String comm() {
        return comm;
    }

    @Override
    public List<String> argNames() {
        List<String> names = new ArrayList<>(items.keySet());

        names.removeIf(key -> !key.matches("\\w+"));
        return List.copyOf(names);
    }

    @Override
    public long arg(int index) {
        return arg(nameAt(index));
    }

    @Override
    public long arg(String key) {
        Item item = item(key);

        return item.isUnreadable ? 0 : required(item.number, key, "number");
    }

    @Override
    public boolean has(String key) {
        return !item(key).isUnreadable;
    }

    @Override
    public String string(int index) {
        return string(nameAt(index));
    }

    @Override
    public String string(String key) {
        return item(key).text;
    }

    @Override
    public boolean isCut(int index) {
        return isCut(nameAt(index));
    }

    @Override
    public boolean isCut(String key) {
        return (!key.equals("argv") || items.containsKey(key)) && item(key).isCut;
    }

    @Override
    public byte[] bytes(String key) {
        return has(key) ? required(item(key).bytes, key, "array of bytes").clone() : null;
    }

    @Override
    public long[] array(String key) {
        return has(key) ? required(item(key).elements, key, "array of numbers").clone() : null;
    }

    @Override
    public Address address(String key) {
        return has(key) ? required(item(key).address, key, "IP address") : null;
    }

    @Override
    public int port(String key) {
        return has(key) ? required(item(key).port, key, "socket address") : -1;
    }

    @Override
    public List<String> argv() {
        return argv;
    }

    @Override
    public long result() {
        if (result == null) {
            throw new IllegalStateException("only a probe at an exit or a return has a result");
        }
        return result;
    }

    @Override
    public long durationNanos() {
        if (durationNanos == null) {
            throw new IllegalStateException("only a kretprobe has a duration");
        }
        return durationNanos;
    }

    @Override
    public List<String> kernelStack() {
        return kernelStack;
    }

    @Override
    public List<String> userStack() {
        return userStack;
    }

    @Override
    public String toString() {
        StringJoiner call = new StringJoiner(", ", comm + "/" + tid + " " + name + "(", ")");

        items.forEach((key, item) -> call.add(key + "=" + item.shown));
        return printable(result == null ? call.toString() : call + " = " + result);
    }

    private static Item text(String text, boolean isCut) {
        Item item = new Item();

        item.text = text;
        item.isCut = isCut;
        item.bytes = text.getBytes(StandardCharsets.UTF_8);
        item.shown = '"' + text + (isCut ? "\"..." : "\"");
        return item;
    }

    private TestEvent with(String key, Item item) {
        TestEvent copy = copy();

        copy.items = new LinkedHashMap<>(items);
        copy.items.put(Objects.requireNonNull(key, "name"), item);
        return copy;
    }

    private TestEvent copy() {
        try {
            return (TestEvent) clone();
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    private String nameAt(int index) {
        List<String> names = argNames();

        return names.get(Objects.checkIndex(index, names.size()));
    }

    /** As in a real event, the arguments are also called arg0 to arg5. */
    private Item item(String key) {
        Item item = items.get(key);

        if (item == null && key.matches("arg[0-5]") && key.charAt(3) - '0' < argNames().size()) {
            item = items.get(nameAt(key.charAt(3) - '0'));
        }
        if (item == null) {
            throw new IllegalArgumentException(name + " has no argument '" + key + "', only "
                    + items.keySet());
        }
        return item;
    }

    private static <T> T required(T part, String key, String what) {
        if (part == null) {
            throw new IllegalArgumentException(key + " is no " + what);
        }
        return part;
    }
}
