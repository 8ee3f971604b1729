// SPDX-License-Identifier: GPL-2.0
package kjvm.security;

import java.util.Locale;
import kjvm.internal.Carried;

/** An attached handler of a policy. The threads that run packet handlers run it too. */
final class Rule extends Carried {
    private final Policy<?> policy;

    private Rule(int id, String name, int slot, Policy<?> policy) {
        super(id, "policy", name, slot);
        this.policy = policy;
    }

    static <R extends Request> Carried attach(Policy<R> policy, Judge<? super R> judge) {
        Place scope = policy.scope;
        String name = policy.action.name().toLowerCase(Locale.ROOT)
                + (scope == null ? "" : " within " + scope);
        boolean isOnSockets = policy.isOnSockets();
        Decision allow = Decision.ALLOW;

        return attachOther(new Other() {
            @Override
            public void prepare() {
                Rule.prepare();
            }

            @Override
            public Carried attach(int slot) {
                int id = Rule.attach(name, slot, policy.action.ordinal(),
                        policy.onFailure == Decision.DENY, policy.timeLimitMillis,
                        scope == null ? 0 : scope.id);

                return new Rule(id, name, slot, policy);
            }

            @Override
            @SuppressWarnings("unchecked")
            public boolean allows(Object call) throws Exception {
                Request request = isOnSockets ? new SocketRequest(call) : new FileRequest(call);
                Decision decision = judge.decide((R) request);

                if (decision == null) {
                    throw new NullPointerException("the handler returned null, not a Decision");
                }
                return decision == allow;
            }
        });
    }

    @Override
    public void logNotices() {
        int notices = takeNotices(id());

        if ((notices & OVERFLOW) != 0) {
            logFailures("had no room for requests");
        }
        if ((notices & TIMEOUT) != 0) {
            logFailures("was too slow for requests (timeLimit is " + policy.timeLimitMillis
                    + " ms)");
        }
    }

    private void logFailures(String what) {
        System.err.println(this + " " + what + ", which got the decision " + policy.onFailure
                + "; so far " + lost() + " lost and " + failures() + " failed");
    }

    /** Checks the grant, and gives the VM its pool of carriers. */
    private static native void prepare();

    private static native int attach(String name, int slot, int action, boolean deniesOnFailure,
            int timeLimitMillis, int place);

    private static native int takeNotices(int id);
}
