// SPDX-License-Identifier: GPL-2.0
// since: 25

import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.concurrent.Callable;

/** Arenas work within their bounds and lifetimes. Foreign functions and addresses are closed. */
public class ForeignMemory {
    static void refused(Callable<?> action) {
        try {
            System.out.println("allowed: " + action.call());
        } catch (IndexOutOfBoundsException | IllegalStateException | UnsatisfiedLinkError e) {
            System.out.println(e.getClass().getSimpleName());
        } catch (Exception e) {
            System.out.println(e.getCause() != null ? e.getCause() : e);
        }
    }

    public static void main(String[] args) {
        for (Arena arena : List.of(Arena.ofConfined(), Arena.ofShared())) {
            MemorySegment text = arena.allocateFrom("segment");
            System.out.println(text.getString(0));
            refused(() -> text.get(ValueLayout.JAVA_BYTE, 8));
            arena.close();
            refused(() -> text.get(ValueLayout.JAVA_BYTE, 0));
        }
        MemorySegment raw = MemorySegment.ofAddress(4096);
        refused(() -> raw.get(ValueLayout.JAVA_BYTE, 0));
        refused(() -> raw.reinterpret(8));
        refused(() -> MemorySegment.class.getMethod("reinterpret", long.class).invoke(raw, 8L));
        refused(() -> ValueLayout.ADDRESS.withTargetLayout(ValueLayout.JAVA_INT));
        refused(() -> SymbolLookup.libraryLookup("libc.so.6", Arena.global()));
        refused(Linker::nativeLinker);
        refused(() -> {
            System.loadLibrary("absent");
            return null;
        });
    }
}
