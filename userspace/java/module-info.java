// SPDX-License-Identifier: GPL-2.0

/** What a program can ask of the kernel that it runs in. */
module kjvm {
}
