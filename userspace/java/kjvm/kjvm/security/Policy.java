// SPDX-License-Identifier: GPL-2.0
package kjvm.security;

import java.time.Duration;
import java.util.Objects;
import kjvm.Attachment;

/**
 * Decides whether processes may do something, before it happens.
 *
 * <pre>{@code
 * Policy.onOpen(request ->
 *     request.path().startsWith("/srv/secret/") ? Decision.DENY : Decision.ALLOW);
 * }</pre>
 *
 * <p>A policy judges every process of the machine, but not the threads of its own VM, nor the tool
 * {@code kjvm} when root runs it. If its handler throws or takes too long, the request gets the
 * {@linkplain #onFailure(Decision) failure decision}. A resident script's policies outlive a crash,
 * and leave no gap when the script is replaced.
 *
 * <p>An object of this class holds settings, and never changes: each of the methods that refine it
 * gives a new one.
 *
 * @param <R> the kind of request
 */
public final class Policy<R extends Request> {
    /** In the order of enum kjvm_action. */
    enum Action { OPEN, EXEC, CHANGE, CONNECT, BIND }

    private static final int DEFAULT_LIMIT_MILLIS = 5000;
    private static final Duration LONGEST_LIMIT = Duration.ofSeconds(60);

    final Action action;
    final Decision onFailure;
    final int timeLimitMillis;

    /** Null for everywhere. */
    final Place scope;

    private Policy(Action action, Decision onFailure, int timeLimitMillis, Place scope) {
        this.action = action;
        this.onFailure = onFailure;
        this.timeLimitMillis = timeLimitMillis;
        this.scope = scope;
    }

    private static <R extends Request> Policy<R> of(Action action) {
        return new Policy<>(action, Decision.DENY, DEFAULT_LIMIT_MILLIS, null);
    }

    /**
     * {@return the default settings for deciding who may open a file or a folder} Such a policy
     * also decides on {@link Operation#LINK}, {@link Operation#MOVE} and {@link Operation#TRUNCATE},
     * because those would get around it.
     */
    public static Policy<FileRequest> opens() {
        return of(Action.OPEN);
    }

    /**
     * {@return the default settings for deciding who may run a program} A script that starts with
     * "#!" makes two requests: one for itself, and one for its interpreter.
     */
    public static Policy<FileRequest> execs() {
        return of(Action.EXEC);
    }

    /**
     * {@return the default settings for deciding who may change a file without opening it} That is
     * every {@link Operation} but {@code OPEN} and {@code EXEC}. Only a policy that is
     * {@linkplain #within within a place} is asked before an empty file or a device is made.
     */
    public static Policy<FileRequest> changes() {
        return of(Action.CHANGE);
    }

    /** {@return the default settings for deciding who may connect a socket} */
    public static Policy<SocketRequest> connects() {
        return of(Action.CONNECT);
    }

    /** {@return the default settings for deciding who may bind a socket} */
    public static Policy<SocketRequest> binds() {
        return of(Action.BIND);
    }

    /**
     * Attaches a handler with the settings of {@link #opens}.
     *
     * @param judge decides on each request
     * @return the attachment
     */
    public static Attachment onOpen(Judge<? super FileRequest> judge) {
        return opens().attach(judge);
    }

    /**
     * Attaches a handler with the settings of {@link #execs}.
     *
     * @param judge decides on each request
     * @return the attachment
     */
    public static Attachment onExec(Judge<? super FileRequest> judge) {
        return execs().attach(judge);
    }

    /**
     * Attaches a handler with the settings of {@link #changes}.
     *
     * @param judge decides on each request
     * @return the attachment
     */
    public static Attachment onChange(Judge<? super FileRequest> judge) {
        return changes().attach(judge);
    }

    /**
     * Attaches a handler with the settings of {@link #connects}.
     *
     * @param judge decides on each request
     * @return the attachment
     */
    public static Attachment onConnect(Judge<? super SocketRequest> judge) {
        return connects().attach(judge);
    }

    /**
     * Attaches a handler with the settings of {@link #binds}.
     *
     * @param judge decides on each request
     * @return the attachment
     */
    public static Attachment onBind(Judge<? super SocketRequest> judge) {
        return binds().attach(judge);
    }

    /**
     * Sets the decision for a request on which the handler gives none, because it fails or because
     * the VM stays paused or down. The default is {@link Decision#DENY}.
     *
     * @param decision which
     * @return new settings
     */
    public Policy<R> onFailure(Decision decision) {
        return new Policy<>(action, Objects.requireNonNull(decision, "decision"), timeLimitMillis,
                scope);
    }

    /**
     * Sets how long the handler may take for one request. The default is 5 s.
     *
     * @param limit from 1 ms to 60 s
     * @return new settings
     */
    public Policy<R> timeLimit(Duration limit) {
        if (limit.compareTo(LONGEST_LIMIT) > 0 || limit.isNegative() || limit.toMillis() < 1) {
            throw new IllegalArgumentException("a time limit is from 1 ms to 60 s, not " + limit);
        }
        return new Policy<>(action, onFailure, (int) limit.toMillis(), scope);
    }

    /**
     * Judges only the files that are {@linkplain FileRequest#isWithin within} a place. Other
     * requests cost almost nothing, and are allowed even when the policy has failed.
     *
     * @param place a file or a folder
     * @return new settings
     * @throws IllegalStateException for a policy on sockets
     */
    public Policy<R> within(Place place) {
        if (isOnSockets()) {
            throw new IllegalStateException("a socket is within no place");
        }
        if (Objects.requireNonNull(place, "place").id == 0) {
            throw new IllegalArgumentException(place + " was made for a test; use Place.of");
        }
        return new Policy<>(action, onFailure, timeLimitMillis, place);
    }

    /**
     * Starts to judge.
     *
     * @param judge decides on each request
     * @return the attachment, whose {@link Attachment#drops} counts the denials
     * @throws SecurityException without {@code --allow policy}
     * @throws UnsupportedOperationException if the kernel cannot have policies
     */
    public Attachment attach(Judge<? super R> judge) {
        return Rule.attach(this, Objects.requireNonNull(judge, "judge"));
    }

    boolean isOnSockets() {
        return action.compareTo(Action.CONNECT) >= 0;
    }
}
