// SPDX-License-Identifier: GPL-2.0
package kjvm.trace;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import kjvm.Attachment;

/** The attachment of a probe that needs several hooks. Its counters are their sums. */
class Group implements Attachment {
    /** Filled before the group is given to the script. */
    final List<Attachment> members = new ArrayList<>();
    private final String kind;
    private final String name;

    Group(String kind, String name) {
        this.kind = kind;
        this.name = name;
    }

    @Override
    public String kind() {
        return kind;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public boolean isAttached() {
        return members.get(0).isAttached();
    }

    @Override
    public Attachment setDaemon(boolean daemon) {
        for (Attachment member : members) {
            member.setDaemon(daemon);
        }
        return this;
    }

    @Override
    public long calls() {
        return members.stream().mapToLong(Attachment::calls).sum();
    }

    @Override
    public long parks() {
        return 0;
    }

    @Override
    public long drops() {
        return 0;
    }

    @Override
    public long failures() {
        return members.stream().mapToLong(Attachment::failures).sum();
    }

    @Override
    public long lost() {
        return members.stream().mapToLong(Attachment::lost).sum();
    }

    @Override
    public Duration time() {
        return members.stream().map(Attachment::time).reduce(Duration.ZERO, Duration::plus);
    }

    @Override
    public void close() {
        for (Attachment member : members) {
            member.close();
        }
    }

    @Override
    public String toString() {
        return kind + " " + name;
    }
}
