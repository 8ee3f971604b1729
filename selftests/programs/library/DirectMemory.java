// SPDX-License-Identifier: GPL-2.0
// Direct buffers: their views, their limit, and their release once they are garbage.
// flags: -XX:MaxDirectMemorySize=8m
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

public class DirectMemory {
    static void views() {
        ByteBuffer buffer = ByteBuffer.allocateDirect(64);
        buffer.putLong(1, 0x0102030405060708L).order(ByteOrder.LITTLE_ENDIAN).putDouble(17, 1.5);
        System.out.println(buffer.getInt(3) + " " + buffer.getDouble(17) + " " + buffer.get(63));
        int[] numbers = { 1, 2, 3, 4, 5, 6, 7, 8 };
        buffer.order(ByteOrder.BIG_ENDIAN).asIntBuffer().put(numbers);
        buffer.order(ByteOrder.LITTLE_ENDIAN).asIntBuffer().get(numbers);
        System.out.println(numbers[7] + " " + buffer.position(4).compact().getInt(0));
        System.out.println(ByteBuffer.allocateDirect(0).capacity() + " "
                + buffer.clear().alignedSlice(8).capacity() + " " + buffer.hashCode());
    }

    static void manyAtOnce() {
        List<ByteBuffer> buffers = new ArrayList<>();
        for (int i = 0; i < 3000; i++)
            buffers.add(ByteBuffer.allocateDirect(4 + i % 50).putInt(0, i));
        System.out.println(buffers.stream().mapToLong(buffer -> buffer.getInt(0)).sum());
    }

    static void theLimitHolds() {
        List<ByteBuffer> kept = new ArrayList<>();
        try {
            while (true)
                kept.add(ByteBuffer.allocateDirect(3 << 20));
        } catch (OutOfMemoryError e) {
            System.out.println("full at " + kept.size());
        }
    }

    // Far more than a VM's memory limit passes through, beside a thread that keeps reading.
    static void garbageIsReleased() throws InterruptedException {
        ByteBuffer shared = ByteBuffer.allocateDirect(8).putLong(0, 42);
        Thread reader = new Thread(() -> {
            while (!Thread.interrupted())
                if (shared.getLong(0) != 42)
                    System.out.println("a live buffer changed");
        });
        reader.start();
        long dirty = 0;
        for (int i = 0; i < 150; i++) {
            ByteBuffer buffer = ByteBuffer.allocateDirect(2 << 20);
            dirty |= buffer.getLong(i * 8);
            buffer.putLong(i * 8 + 8, -1);
        }
        reader.interrupt();
        reader.join();
        System.out.println("dirty " + dirty);
    }

    public static void main(String[] args) throws InterruptedException {
        views();
        manyAtOnce();
        theLimitHolds();
        garbageIsReleased();
    }
}
