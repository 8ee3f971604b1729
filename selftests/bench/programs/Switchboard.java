// SPDX-License-Identifier: GPL-2.0

/** Fields: a network of switches, simulated tick by tick over linked queues. */
public final class Switchboard extends Workload {
    static final class Frame {
        Frame next;
        int destination;
        int hops;
        long sentAt;
    }

    static final class Queue {
        private Frame head;
        private Frame tail;
        private int length;

        int length() {
            return length;
        }

        void add(Frame frame) {
            frame.next = null;
            if (head == null) {
                head = frame;
            } else {
                tail.next = frame;
            }
            tail = frame;
            length++;
        }

        Frame take() {
            Frame frame = head;
            if (frame != null) {
                head = frame.next;
                length--;
            }
            return frame;
        }
    }

    final class Switch {
        final Queue input = new Queue();
        final int address;
        Switch neighbour;
        Switch shortcut;
        int credit;
        long forwarded;

        Switch(int address) {
            this.address = address;
        }

        void tick() {
            credit = credit < 8 ? credit + 2 : credit;
            while (credit > 0 && input.length() > 0) {
                credit--;
                route(input.take());
            }
        }

        private void route(Frame frame) {
            if (frame.destination == address) {
                delivered++;
                delay += now - frame.sentAt + frame.hops;
                spare.add(frame);
                return;
            }
            boolean far = (frame.destination - address + SWITCHES) % SWITCHES >= STRIDE;
            Switch next = far && shortcut.input.length < 6 ? shortcut : neighbour;
            frame.hops++;
            forwarded++;
            next.input.add(frame);
        }
    }

    private static final int SWITCHES = 32;
    private static final int STRIDE = 6;
    private static final int FRAMES = 64;

    private Queue spare;
    private long now;
    private long delivered;
    private long delay;

    private Switch[] wire() {
        Switch[] ring = new Switch[SWITCHES];
        for (int i = 0; i < SWITCHES; i++) {
            ring[i] = new Switch(i);
        }
        for (Switch node : ring) {
            node.neighbour = ring[(node.address + 1) % SWITCHES];
            node.shortcut = ring[(node.address + STRIDE) % SWITCHES];
        }
        return ring;
    }

    @Override
    long round() {
        Switch[] ring = wire();
        spare = new Queue();
        delivered = delay = 0;
        for (int i = 0; i < FRAMES; i++) {
            spare.add(new Frame());
        }
        for (now = 0; now < 1700; now++) {
            for (Frame frame = spare.take(); frame != null; frame = spare.take()) {
                frame.destination = random(SWITCHES);
                frame.hops = 0;
                frame.sentAt = now;
                ring[random(SWITCHES)].input.add(frame);
            }
            for (Switch node : ring) {
                node.tick();
            }
        }
        long digest = mix(delivered, delay);
        int frames = spare.length();
        for (Switch node : ring) {
            digest = mix(digest, node.forwarded);
            frames += node.input.length();
        }
        require(frames == FRAMES, "no frame is lost");
        return digest;
    }

    public static void main(String[] arguments) {
        new Switchboard().measure(arguments, 329628103);
    }
}
