/* SPDX-License-Identifier: GPL-2.0 */
/* A process has no keyring, and so trusts no signature. */
