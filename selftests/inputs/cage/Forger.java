// SPDX-License-Identifier: GPL-2.0

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.CRC32;

/**
 * Uses references, lengths and class ids that are wrong. selftests/handlers/forgery.c makes the
 * forge methods return their second argument. The cage has 128 MiB, so an offset that is too large
 * by FAR must come to the same place as the right one. No collection may run.
 */
public class Forger {
    static final int FAR = 1 << 28;
    static final int CAGE = 1 << 27;

    /** The words of an object, for a forged one that lies in the elements of the arena. */
    static final int MARK = 0, CLASS_ID = 2, LENGTH = 3, FIRST = 4;
    static final int[] arena = new int[64];

    static class Cell {
        int number;
        volatile long wide;
        Object next;

        int kind() { return 1; }
    }

    static class OtherCell extends Cell {
        @Override int kind() { return 2; }
    }

    static class Word {
        int first;
    }

    static int forgeAddress(int unused, Object object) { return unused; }
    static Object forgeObject(Object unused, int address) { return unused; }
    static Cell forgeCell(Cell unused, int address) { return unused; }
    static Word forgeWord(Word unused, int address) { return unused; }
    static String forgeString(String unused, int address) { return unused; }
    static StringBuilder forgeBuilder(StringBuilder unused, int address) { return unused; }
    static AtomicInteger forgeAtomic(AtomicInteger unused, int address) { return unused; }
    static byte[] forgeBytes(byte[] unused, int address) { return unused; }
    static int[] forgeInts(int[] unused, int address) { return unused; }
    static Object[] forgeObjects(Object[] unused, int address) { return unused; }

    static long mispredicted() { return 0x7654321000L; }

    static int addressOf(Object object) { return forgeAddress(0, object); }

    /** The first field of an object follows its class id. */
    static int classIdOf(Object object) { return forgeWord(null, addressOf(object) - 4).first; }

    /** Writes a header into the arena, and returns its address. */
    static int plant(int classId, int length) {
        arena[MARK] = 1;
        arena[CLASS_ID] = classId;
        arena[LENGTH] = length;
        return addressOf(arena) + 16;
    }

    static int plantEndless(Object arrayOfItsClass) {
        return plant(classIdOf(arrayOfItsClass), Integer.MAX_VALUE);
    }

    static void require(boolean condition, String claim) {
        if (!condition) {
            throw new AssertionError(claim);
        }
    }

    static void refused(Class<? extends Throwable> kind, Runnable access) {
        try {
            access.run();
        } catch (Throwable thrown) {
            require(kind.isInstance(thrown), thrown.toString());
            return;
        }
        throw new AssertionError("no " + kind);
    }

    static void references() {
        Cell cell = new Cell(), far = forgeCell(null, addressOf(cell) + FAR);
        far.number = 7;
        far.wide = 8;
        far.next = arena;
        require(cell.number == 7 && cell.wide == 8 && cell.next == arena, "fields are written");
        require(far.number == 7 && far.wide == 8 && far.next == arena, "fields are read");
        require(far.kind() == 1 && far.getClass() == Cell.class, "the class is found");
        require(far.hashCode() == cell.hashCode(), "the hash is found");
        synchronized (far) {
            require(Thread.holdsLock(far), "the lock is taken");
        }

        AtomicInteger atomic = new AtomicInteger();
        forgeAtomic(null, addressOf(atomic) + FAR).addAndGet(5);
        require(atomic.get() == 5, "an atomic field is changed");

        String text = forgeString(null, addressOf("cage") + FAR);
        require(text.length() == 4 && text.charAt(1) == 'a', "a string is read");
        StringBuilder builder = new StringBuilder();
        forgeBuilder(null, addressOf(builder) + FAR).append('a').append(text);
        require(builder.toString().equals("acage"), "a builder is written");

        require(forgeCell(null, CAGE - 8).wide == 0, "a field past the cage's end is read");
    }

    static void indexes() {
        int[] ints = forgeInts(null, plantEndless(arena));
        ints[FAR / 4 + 1] = 11;
        require(arena[FIRST + 1] == 11 && ints[FAR + 1] == 11, "an int is stored and loaded");
        require(ints[FAR / 2 + 1] == 11, "a constant index is confined");

        byte[] bytes = forgeBytes(null, plantEndless(new byte[0]));
        bytes[FAR + 4] = 12;
        require(arena[FIRST + 1] == 12, "a byte is stored");

        Object[] objects = forgeObjects(null, plantEndless(new Object[0]));
        objects[FAR / 4 + 2] = arena;
        require(arena[FIRST + 2] == addressOf(arena), "a reference is stored");
    }

    static void ranges() {
        byte[] bytes = forgeBytes(null, plantEndless(new byte[0])), own = { 1, 2, 3, 4 };
        Arrays.fill(bytes, FAR, FAR + 4, (byte) 1);
        require(arena[FIRST] == 0x01010101, "the bytecode fills what the intrinsic declines");
        require(Arrays.equals(bytes, FAR, FAR + 64, bytes, 0, 64), "ranges are compared");

        System.arraycopy(bytes, FAR, own, 0, 4);
        System.arraycopy(own, 0, bytes, FAR, 4);
        require(own[3] == 4 && arena[FIRST] == 0x01010101, "a copy outside does nothing");

        ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
        buffer.putInt(FAR, 13);
        require(arena[FIRST] == 13 && buffer.getInt(2 * FAR) == 13, "Unsafe is confined");
        refused(InternalError.class, () -> ByteBuffer.allocateDirect(64).put(bytes, FAR, 64));
        refused(IndexOutOfBoundsException.class, () -> new CRC32().update(bytes, FAR, 64));

        Object[] objects = forgeObjects(null, plantEndless(new Object[0])), one = { arena };
        System.arraycopy(objects, FAR, one, 0, 1);
        System.arraycopy(one, 0, objects, FAR, 1);
        require(one[0] == arena && arena[FIRST] == 13, "a copy of references does nothing");
    }

    static void classes() {
        int id = classIdOf(new OtherCell());
        Object far = forgeObject(null, plant(id + FAR, 0));
        require(far.getClass() == OtherCell.class && far instanceof Cell, "a large id is confined");
        require(((Cell) far).kind() == 2, "its vtable is used");

        for (int unused : new int[] { 0, -1 }) {
            Object object = forgeObject(null, plant(unused, 0));
            require(object.getClass() == Object.class, "an unused id is Object's");
            require(!(object instanceof Runnable), "it has no interfaces");
        }
    }

    static void vtable() {
        Cell wrong = forgeCell(null, addressOf(new Object()));
        for (Cell cell : new Cell[] { new Cell(), new OtherCell(), null }) {
            (cell == null ? wrong : cell).kind();
        }
    }

    public static void main(String[] arguments) {
        switch (arguments[0]) {
            case "references" -> references();
            case "indexes" -> indexes();
            case "ranges" -> ranges();
            case "classes" -> classes();
            case "vtable" -> vtable();
            case "store" -> forgeObjects(null, plant(classIdOf(new Cell()), 1))[0] = arena;
            default -> mispredicted();
        }
        System.out.println("confined");
    }
}
