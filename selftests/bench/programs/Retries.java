// SPDX-License-Identifier: GPL-2.0

/** Exceptions: requests that fail at some depth, unwind through resources, and are retried. */
public final class Retries extends Workload {
    static final class Refused extends Exception {
        private static final long serialVersionUID = 1;

        Refused(String reason, Throwable cause) {
            super(reason, cause);
        }
    }

    /** Control flow, so it has no stack trace. */
    static final class Busy extends RuntimeException {
        private static final long serialVersionUID = 1;

        Busy() {
            super(null, null, false, false);
        }
    }

    final class Lease implements AutoCloseable {
        Lease() {
            leases++;
        }

        int cost() {
            return leases;
        }

        @Override
        public void close() {
            leases--;
        }
    }

    private static final Object[] INPUTS = {"12", "7", "x9", 5, "0", "3", "40"};

    private final int[] shares = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9};
    private int leases;

    private int serve(Object input) throws Refused {
        if (random(3) == 0) {
            throw new Busy();
        }
        try {
            int number = Integer.parseInt((String) input);
            return 1000 * shares[number] / number;
        } catch (NumberFormatException | ClassCastException | ArithmeticException e) {
            throw new Refused("bad request", e);
        }
    }

    private int forward(Object input, int layers) throws Refused {
        if (layers == 0) {
            return serve(input);
        }
        if (layers % 3 != 0) {
            return forward(input, layers - 1) + 1;
        }
        try (Lease lease = new Lease()) {
            return forward(input, layers - 1) + lease.cost();
        }
    }

    private int request(Object input) {
        for (int attempt = 1;; attempt++) {
            try {
                return forward(input, random(10));
            } catch (Busy e) {
                if (attempt == 3) {
                    return -1;
                }
            } catch (Refused e) {
                return e.getCause() instanceof NumberFormatException ? -2 : -3;
            } catch (IndexOutOfBoundsException e) {
                return -4;
            }
        }
    }

    @Override
    long round() {
        long digest = 0;
        for (int i = 0; i < 5500; i++) {
            digest = mix(digest, request(INPUTS[random(INPUTS.length)]));
        }
        require(leases == 0, "every lease is returned");
        return digest;
    }

    public static void main(String[] arguments) {
        new Retries().measure(arguments, 898320599);
    }
}
