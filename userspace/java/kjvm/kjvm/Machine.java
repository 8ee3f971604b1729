// SPDX-License-Identifier: GPL-2.0
package kjvm;

import java.time.Duration;

/** Facts about the whole machine, as {@code /proc} shows them. They need no grant. */
public final class Machine {
    private Machine() {
    }

    /** {@return the bytes of memory that the kernel manages: {@code MemTotal}} */
    public static native long totalMemory();

    /** {@return the bytes that are in no use at all: {@code MemFree}} */
    public static native long freeMemory();

    /** {@return the bytes that are available without swapping: {@code MemAvailable}} */
    public static native long availableMemory();

    /**
     * Reads a load average.
     *
     * @param minutes 1, 5 or 15
     * @return how many tasks were runnable or waited for a disk, on average over that time
     */
    public static double loadAverage(int minutes) {
        int index = switch (minutes) {
            case 1 -> 0;
            case 5 -> 1;
            case 15 -> 2;
            default -> throw new IllegalArgumentException(
                    "the kernel averages its load over 1, 5 and 15 minutes, not " + minutes);
        };

        return loadInThousandths(index) / 1000.0;
    }

    /** {@return the time since the machine was booted} */
    public static Duration uptime() {
        return Duration.ofNanos(uptimeNanos());
    }

    /** {@return how many CPUs are online} */
    public static native int onlineCpus();

    /** {@return how many CPUs there could be; every CPU's number is lower} */
    public static native int possibleCpus();

    /**
     * Reads how long a CPU has worked.
     *
     * @param cpu its number
     * @return its time in programs, the kernel and interrupts since the machine was booted
     */
    public static Duration busyTime(int cpu) {
        return Duration.ofNanos(busyNanos(cpu));
    }

    private static native long loadInThousandths(int index);

    private static native long uptimeNanos();

    private static native long busyNanos(int cpu);
}
