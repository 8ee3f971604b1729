// SPDX-License-Identifier: GPL-2.0
/* Asks the script Desk as a daemon would, all through one handle, and prints each outcome. */
#include <stdio.h>
#include <string.h>

#include <libkjvm.h>

static struct libkjvm *kjvm;
static int id;

static void call(const char *name, const char *argument, const char *input, uint32_t timeout_ms)
{
	const struct libkjvm_reply *reply;
	int error = libkjvm_call(kjvm, id, (const char *[]){ name, argument, NULL }, input,
				 input ? strlen(input) : 0, timeout_ms, &reply);

	printf("%s: %s %.19s\n", name, error ? strerrorname_np(-error) : "ok",
	       reply->size ? reply->bytes : "-");
}

int main(int argc, char **argv)
{
	const char *const *names;
	int count;

	id = libkjvm_open(&kjvm) ?: libkjvm_find(kjvm, argv[1]);
	count = id < 0 ? id : libkjvm_commands(kjvm, id, 0, &names);
	if (count <= 0) {
		puts(libkjvm_error());
		return 1;
	}
	printf("%d commands, from %s\n", count, names[0]);
	call("wait", NULL, NULL, 50);
	call("echo", "next", NULL, 0);
	call("lines", NULL, NULL, 0);
	call("lines", NULL, "a\nb\n", 0);
	call("big", "100000", NULL, 0);
	call("absent", NULL, NULL, 0);
	call("fail", NULL, NULL, 0);
	puts(libkjvm_error());
	libkjvm_close(kjvm);
	return 0;
}
