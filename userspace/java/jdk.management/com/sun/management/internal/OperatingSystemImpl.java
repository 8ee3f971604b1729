// SPDX-License-Identifier: GPL-2.0
package com.sun.management.internal;

import com.sun.management.UnixOperatingSystemMXBean;
import sun.management.BaseOperatingSystemImpl;
import sun.management.VMManagement;

/** Takes the place of the JDK's class, which describes a process. Here the VM stands for that. */
final class OperatingSystemImpl extends BaseOperatingSystemImpl
        implements UnixOperatingSystemMXBean {
    /** The share of all the machine's CPUs that was used between two readings. */
    private static final class Load {
        private long lastTime = System.nanoTime();
        private long lastBusy;

        Load(long busy) {
            lastBusy = busy;
        }

        synchronized double next(long busy) {
            long time = System.nanoTime();
            double share = (busy - lastBusy) / (Math.max(time - lastTime, 1.0) * onlineCpus());

            lastTime = time;
            lastBusy = busy;
            return Math.max(0, Math.min(share, 1));
        }
    }

    private final Load machine = new Load(machineBusyNanos());
    private final Load own = new Load(getProcessCpuTime());

    OperatingSystemImpl(VMManagement vm) {
        super(vm);
    }

    @Override
    public double getCpuLoad() {
        long busy = machineBusyNanos();

        return busy == 0 ? -1 : machine.next(busy);
    }

    @Override
    public double getProcessCpuLoad() {
        return own.next(getProcessCpuTime());
    }

    /** Kernel memory is never swapped, so a VM is like a container that may use no swap space. */
    @Override
    public long getTotalSwapSpaceSize() {
        return 0;
    }

    @Override
    public long getFreeSwapSpaceSize() {
        return 0;
    }

    @Override
    public native long getCommittedVirtualMemorySize();

    @Override
    public native long getProcessCpuTime();

    @Override
    public native long getFreeMemorySize();

    @Override
    public native long getTotalMemorySize();

    @Override
    public native long getOpenFileDescriptorCount();

    @Override
    public native long getMaxFileDescriptorCount();

    private static native int onlineCpus();

    /** The sum for all CPUs. It is 0 in the hosted build, which does not know it. */
    private static native long machineBusyNanos();
}
