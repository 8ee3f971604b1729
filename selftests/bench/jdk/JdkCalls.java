// SPDX-License-Identifier: GPL-2.0

import com.sun.management.OperatingSystemMXBean;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.math.BigInteger;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Common calls of the class library, on small and large inputs. With no argument, this lists them.
 * Otherwise the arguments are milliseconds and a call's name. It warms up for twice that much CPU
 * time, runs the call for that much, and prints the nanoseconds of the process's CPU time for one.
 */
public final class JdkCalls {
    /** Returns the same number each time, which is checked. */
    interface Call {
        long run() throws Exception;
    }

    static final int THREADS = 4;
    static final Map<String, Callable<Call>> CALLS = new LinkedHashMap<>();

    public int field = 7;

    public JdkCalls() {
    }

    public int plus(int number) {
        return field + number;
    }

    public static void main(String[] arguments) throws Exception {
        addRuntimeCalls();
        addDataCalls("100 bytes", 100);
        addDataCalls("256 KiB", 256 << 10);
        if (arguments.length == 0) {
            CALLS.keySet().forEach(System.out::println);
        }
        for (int i = 1; i < arguments.length; i++) {
            long nanos = Long.parseLong(arguments[0]) * 1_000_000;
            Call call = CALLS.get(arguments[i]).call();
            long expected = call.run();

            time(call, expected, 2 * nanos);
            System.out.println(time(call, expected, nanos));
        }
    }

    static long time(Call call, long expected, long nanos) throws Exception {
        OperatingSystemMXBean system =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        long start = system.getProcessCpuTime();
        long count = 0;
        long elapsed;

        do {
            for (long end = count + 1 + count / 8; count < end; count++) {
                if (call.run() != expected) {
                    throw new AssertionError("the result has changed");
                }
            }
            elapsed = system.getProcessCpuTime() - start;
        } while (elapsed < nanos);
        return Math.max(elapsed / count, 1);
    }

    static void addRuntimeCalls() {
        CALLS.put("load the classes of gson.jar", () -> loadAll("gson"));
        CALLS.put("load the classes of guava.jar", () -> loadAll("guava"));
        CALLS.put("100 Method.invoke", () -> invocations(false));
        CALLS.put("the same after setAccessible", () -> invocations(true));
        CALLS.put("100 newInstance and Field.get", () -> {
            Constructor<JdkCalls> constructor = JdkCalls.class.getConstructor();
            Field field = JdkCalls.class.getField("field");

            return times(100, () -> (Integer) field.get(constructor.newInstance()));
        });
        CALLS.put("100 forName and getMethod", () -> times(100, () ->
                Class.forName("java.util.ArrayList").getMethod("size").getModifiers()));
        CALLS.put("100 calls of a proxy", () -> times(100,
                ((IntSupplier) Proxy.newProxyInstance(JdkCalls.class.getClassLoader(),
                        new Class<?>[] {IntSupplier.class},
                        (proxy, method, none) -> method.getName().length()))::getAsInt));
        for (int depth : new int[] {1, 100}) {
            CALLS.put("an exception from a depth of " + depth, () -> () -> catchFrom(depth));
        }
        CALLS.put("4 threads, 100,000 synchronized each", () -> {
            long[] count = {0};

            return onThreads(() -> {
                synchronized (count) {
                    count[0]++;
                }
            }, () -> count[0]);
        });
        CALLS.put("the same with ReentrantLock", () -> {
            ReentrantLock lock = new ReentrantLock();
            long[] count = {0};

            return onThreads(() -> {
                lock.lock();
                count[0]++;
                lock.unlock();
            }, () -> count[0]);
        });
        CALLS.put("the same with AtomicLong", () -> {
            AtomicLong count = new AtomicLong();

            return onThreads(count::incrementAndGet, count::get);
        });
        CALLS.put("the same with LongAdder", () -> {
            LongAdder count = new LongAdder();

            return onThreads(count::increment, count::sum);
        });
        CALLS.put("modPow of 2,048 bits", () -> {
            Random random = new Random(1);
            BigInteger base = new BigInteger(2040, random);
            BigInteger modulus = new BigInteger(2048, random).setBit(2047).setBit(0);

            return () -> base.modPow(base, modulus).longValue();
        });
    }

    static void addDataCalls(String size, int length) {
        Callable<byte[]> input = () -> text(length);

        CALLS.put("a regular expression, " + size, () -> {
            Pattern pattern = Pattern.compile("\\b([a-f]\\w+) (\\d{2,})[.,]");
            String text = new String(input.call());

            return () -> pattern.matcher(text).results().count();
        });
        for (String name : List.of("MD5", "SHA-1", "SHA-256", "SHA-512")) {
            CALLS.put(name + ", " + size, () -> {
                MessageDigest digest = MessageDigest.getInstance(name);
                byte[] bytes = input.call();

                return () -> digest.digest(bytes)[0];
            });
        }
        for (String name : List.of("AES/CBC/PKCS5Padding", "AES/GCM/NoPadding", "ChaCha20-Poly1305")) {
            CALLS.put(name.replaceAll("/\\w+Padding", "") + " and back, " + size,
                    () -> roundTrip(name, input.call()));
        }
        for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            CALLS.put(sum.getClass().getSimpleName() + ", " + size, () -> {
                byte[] bytes = input.call();

                return () -> {
                    sum.reset();
                    sum.update(bytes);
                    return sum.getValue();
                };
            });
        }
        CALLS.put("Base64 and back, " + size, () -> {
            byte[] bytes = input.call();

            return () -> Base64.getDecoder().decode(Base64.getEncoder().encode(bytes)).length;
        });
        CALLS.put("gzip, " + size, () -> {
            byte[] bytes = input.call();

            return () -> gzip(bytes).length;
        });
        CALLS.put("gunzip, " + size, () -> {
            byte[] packed = gzip(input.call());

            return () -> {
                try (GZIPInputStream in = new GZIPInputStream(new ByteArrayInputStream(packed))) {
                    return in.readAllBytes().length;
                }
            };
        });
    }

    static Call times(int count, Call call) {
        return () -> {
            long sum = 0;

            for (int i = 0; i < count; i++) {
                sum += call.run();
            }
            return sum;
        };
    }

    static Call invocations(boolean isAccessible) throws Exception {
        Method plus = JdkCalls.class.getMethod("plus", int.class);
        JdkCalls receiver = new JdkCalls();

        plus.setAccessible(isAccessible);
        return times(100, () -> (Integer) plus.invoke(receiver, 1));
    }

    static Call loadAll(String library) throws Exception {
        Path path = Path.of("/usr/share/java", library + ".jar");
        List<String> names;

        try (JarFile jar = new JarFile(path.toFile())) {
            names = jar.stream().map(ZipEntry::getName).filter(name -> name.matches("[^-]*\\.class"))
                    .map(name -> name.replace(".class", "").replace('/', '.')).toList();
        }
        return () -> {
            long methods = 0;

            // Asking for a class's methods has it verified and linked.
            try (URLClassLoader loader = new URLClassLoader(new URL[] {path.toUri().toURL()}, null)) {
                for (String name : names) {
                    try {
                        methods += loader.loadClass(name).getDeclaredMethods().length;
                    } catch (NoClassDefFoundError optionalDependency) {
                        methods--;
                    }
                }
            }
            return methods;
        };
    }

    static int descend(int depth) {
        if (depth <= 1) {
            throw new IllegalStateException("thrown");
        }
        return descend(depth - 1) + 1;
    }

    static long catchFrom(int depth) {
        try {
            return descend(depth);
        } catch (IllegalStateException thrown) {
            return thrown.getMessage().length();
        }
    }

    static Call onThreads(Runnable step, LongSupplier total) {
        return () -> {
            Thread[] threads = new Thread[THREADS];
            long before = total.getAsLong();

            for (int i = 0; i < THREADS; i++) {
                threads[i] = new Thread(() -> {
                    for (int count = 0; count < 100_000; count++) {
                        step.run();
                    }
                });
                threads[i].start();
            }
            for (Thread thread : threads) {
                thread.join();
            }
            return total.getAsLong() - before;
        };
    }

    /** Words and numbers, of which some are much more frequent than others. */
    static byte[] text(int length) {
        Random random = new Random(length);
        StringBuilder text = new StringBuilder();

        while (text.length() < length) {
            long word = (1 + random.nextInt(1 + random.nextInt(3000))) * 2654435761L % 99999989;

            text.append(word % 7 == 0 ? word % 1000 + "." : Long.toString(word, 36)).append(' ');
        }
        return Arrays.copyOf(text.toString().getBytes(), length);
    }

    static Call roundTrip(String name, byte[] bytes) throws Exception {
        Cipher[] ciphers = {Cipher.getInstance(name), Cipher.getInstance(name)};
        SecretKeySpec key = new SecretKeySpec(text(32), name.startsWith("AES") ? "AES" : "ChaCha20");
        byte[] nonce = new byte[name.contains("CBC") ? 16 : 12];

        return () -> {
            byte[] data = bytes;

            nonce[0]++;
            for (int i = 0; i < ciphers.length; i++) {
                ciphers[i].init(i == 0 ? Cipher.ENCRYPT_MODE : Cipher.DECRYPT_MODE, key,
                        name.contains("GCM") ? new GCMParameterSpec(128, nonce)
                                : new IvParameterSpec(nonce));
                data = ciphers[i].doFinal(data);
            }
            return Arrays.mismatch(data, bytes);
        };
    }

    static byte[] gzip(byte[] bytes) throws Exception {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();

        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            out.write(bytes);
        }
        return packed.toByteArray();
    }
}
