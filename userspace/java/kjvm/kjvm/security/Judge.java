// SPDX-License-Identifier: GPL-2.0
package kjvm.security;

/**
 * A policy's handler. Several threads may call it at once, unless {@link kjvm.OneAtATime} is on.
 *
 * @param <R> the kind of request
 */
@FunctionalInterface
public interface Judge<R extends Request> {
    /**
     * Decides on a request, while the task that made it waits.
     *
     * @param request valid only until this returns
     * @return the decision
     * @throws Exception if it fails; the request then gets the policy's failure decision
     */
    Decision decide(R request) throws Exception;
}
