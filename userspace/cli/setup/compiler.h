/* SPDX-License-Identifier: GPL-2.0 */
/* What this machine lets the compiler do, for a VM that the caller would start. */
#ifndef KJVM_SETUP_COMPILER_H
#define KJVM_SETUP_COMPILER_H

/* Says why such a VM would only interpret, and what to do about it; or gives NULL. */
const char *why_no_compiler(void);

/* Says why its compiled code would be slower or scarcer than usual; or gives NULL. */
const char *why_hampered_compiler(void);

#endif
