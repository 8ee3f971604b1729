// SPDX-License-Identifier: GPL-2.0
// Checks libraries that use sun.misc.Unsafe, or probe the JDK with it and must fall back.
// jars: /usr/share/java/netty-buffer.jar /usr/share/java/netty-common.jar /usr/share/java/jctools-core.jar /usr/share/java/protobuf.jar /usr/share/java/objenesis.jar /usr/share/java/kryo.jar /usr/share/java/minlog.jar /usr/share/java/reflectasm.jar /usr/share/java/asm.jar
// packages: libnetty-java libjctools-java libprotobuf-java libobjenesis-java libkryo-java
// skip: asan it is slow
import com.esotericsoftware.kryo.Kryo;
import com.google.protobuf.*;
import io.netty.buffer.*;
import java.nio.ByteBuffer;
import java.util.*;
import org.jctools.queues.*;
import org.objenesis.strategy.StdInstantiatorStrategy;

public class UnsafeUsers {
    static class Flow {
        String host;
        long bytes;

        Flow(String host, long bytes) {
            this.host = host;
            this.bytes = bytes;
        }
    }

    public static void main(String[] args) throws Exception {
        for (Queue<Integer> queue : List.<Queue<Integer>>of(new MpscArrayQueue<>(4), new SpscArrayQueue<>(4),
                new MpmcArrayQueue<>(4), new MpscChunkedArrayQueue<>(2, 8))) {
            for (int i = 0; i < 6; i++) {
                queue.offer(i);
            }
            System.out.println(queue.poll() + " " + queue.poll() + " " + queue.size());
        }

        for (ByteBuf buffer : List.of(Unpooled.buffer(4), Unpooled.directBuffer(4))) {
            buffer.writeLong(0x0102030405060708L).writeIntLE(9);
            System.out.println(ByteBufUtil.hexDump(buffer) + " " + buffer.release());
        }

        byte[] message = StringValue.of("gr\u00fc\u00dfe from the kernel").toByteArray();
        ByteBuffer direct = ByteBuffer.allocateDirect(message.length).put(message).flip();
        System.out.println(StringValue.parseFrom(message).getValue().length() + " "
                + StringValue.parseFrom(direct).equals(StringValue.parseFrom(message)));

        Kryo kryo = new Kryo();
        kryo.setInstantiatorStrategy(new StdInstantiatorStrategy());
        Flow copy = kryo.copy(new Flow("alpha", 1500));
        System.out.println(copy.host + " " + copy.bytes);
    }
}
