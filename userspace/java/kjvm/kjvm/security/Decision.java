// SPDX-License-Identifier: GPL-2.0
package kjvm.security;

/** A policy's answer to a request. */
public enum Decision {
    /** It goes ahead, unless another policy or the kernel's own checks forbid it. */
    ALLOW,
    /** It fails with {@code EPERM}. */
    DENY
}
