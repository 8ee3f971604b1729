// SPDX-License-Identifier: GPL-2.0
/* The manual's launcher with libkjvm: runs a class from the working folder. */
#include <libkjvm.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	struct libkjvm_launch *launch = NULL;
	struct libkjvm *kjvm = NULL;
	int status = -1;

	if (argc == 2 && libkjvm_launch_new(&launch) == 0 &&
	    libkjvm_launch_add_option(launch, "-Xmx16m") == 0 &&
	    libkjvm_launch_add_class_path(launch, ".", 0) == 0 &&
	    libkjvm_launch_set_main_class(launch, argv[1]) == 0 &&
	    libkjvm_open(&kjvm) == 0 &&
	    libkjvm_create(kjvm, launch) > 0 &&
	    libkjvm_run(kjvm, launch) == 0)
		status = libkjvm_serve(kjvm, 0, 1, 2, 1);
	if (status < 0)
		fprintf(stderr, "%s\n", libkjvm_error());
	libkjvm_close(kjvm);
	libkjvm_launch_free(launch);
	return status < 0 ? 1 : status;
}
