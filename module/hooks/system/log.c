// SPDX-License-Identifier: GPL-2.0
/*
 * The native methods of kjvm.KernelLog. A script's text is escaped to one line of printable ASCII,
 * and gets a prefix that the script cannot choose. So a script cannot forge a message of the kernel
 * or of another VM.
 */
#include <linux/printk.h>
#include <linux/ratelimit.h>
#include <linux/slab.h>
#include <linux/string_helpers.h>

#include "hooks/hook.h"
#include "natives/natives.h"

/* As in KernelLog. */
enum level { LEVEL_ERROR, LEVEL_WARNING, LEVEL_INFO };

/* This much text, with the prefix, fits into one record of the kernel's log. */
#define TEXT_SIZE 768

struct line {
	char raw[TEXT_SIZE];
	char escaped[TEXT_SIZE];
};

/* For all VMs together. KernelLog has a lower limit for each. */
static DEFINE_RATELIMIT_STATE(limit, 5 * HZ, 100);

/*
 * Root can write to /dev/kmsg anyway, and giving a VM a grant takes more privilege than writing
 * there.
 */
static bool may_log(const struct kjvm_sandbox *sandbox)
{
	for (enum kjvm_grant grant = 0; grant < KJVM_NR_GRANTS; grant++)
		if (kjvm_granted(sandbox, grant))
			return true;
	return kjvm_starter_of(sandbox)->is_root;
}

static int check_access(struct kjvm_thread *thread, union kjvm_slot *args)
{
	if (may_log(thread->vm->sandbox))
		return 0;
	return kjvm_throw(thread, KJVM_SecurityException,
			  "the kernel log is for VMs of root, and for those with a grant (--allow)");
}

static void print(const struct kjvm_sandbox *sandbox, enum level level, const char *text)
{
	if (level == LEVEL_ERROR)
		pr_err("kjvm: VM %u: %s\n", sandbox->id, text);
	else if (level == LEVEL_WARNING)
		pr_warn("kjvm: VM %u: %s\n", sandbox->id, text);
	else
		pr_info("kjvm: VM %u: %s\n", sandbox->id, text);
}

static int write_line(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct line *line;

	if (!args[1].ref)
		return kjvm_throw_null(thread);
	/*
	 * A packet handler may call this in softirq context, hence GFP_ATOMIC. The line is not
	 * charged to the VM, because it is freed before this returns.
	 */
	line = __ratelimit(&limit) ? kzalloc(sizeof(*line), GFP_ATOMIC | __GFP_NOWARN) : NULL;
	if (!line)
		return kjvm_return_int(thread, false);
	kjvm_encode_string(thread, args[1].ref, line->raw, TEXT_SIZE);
	/*
	 * string_escape_str() does not terminate its output, so leave the last zeroed byte alone.
	 */
	string_escape_str(line->raw, line->escaped, TEXT_SIZE - 1,
			  ESCAPE_SPACE | ESCAPE_HEX | ESCAPE_NAP, NULL);
	print(thread->vm->sandbox, args[0].i, line->escaped);
	thread->budget -= TEXT_SIZE;
	kfree(line);
	return kjvm_return_int(thread, true);
}

static const struct kjvm_native methods[] = {
	{ "checkAccess", "()V", check_access, KJVM_NATIVE_LEAF },
	{ "writeLine", "(ILjava/lang/String;)Z", write_line, KJVM_NATIVE_LEAF },
};

KJVM_NATIVES(KernelLog, "kjvm/KernelLog", methods);
