// SPDX-License-Identifier: GPL-2.0
/* Finding the script API's jar, relative to the file that this code was loaded from. */
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdlib.h>
#include <unistd.h>

#include "api_jar.h"
#include "file.h"

bool find_own_folder(char folder[PATH_MAX])
{
	struct link_map *object;
	Dl_info info;

	/* The dynamic linker knows a shared library's path, but gives the program an empty name. */
	if (!dladdr1(find_own_folder, &info, (void **)&object, RTLD_DL_LINKMAP) ||
	    !realpath(*object->l_name ? object->l_name : "/proc/self/exe", folder))
		return false;
	path_to_parent(folder);
	return true;
}

int api_jar_find(char path[PATH_MAX])
{
	static const char *const places[] = {
		API_JAR, "../share/kjvm/" API_JAR, "../../share/kjvm/" API_JAR,
	};
	char folder[PATH_MAX];

	if (!find_own_folder(folder))
		return fail(-ENOENT, "cannot look for " API_JAR ": %s",
			    "this program's own path is unknown; is /proc mounted?");
	for (size_t i = 0; i < COUNT_OF(places); i++)
		if (!path_resolve(path, folder, places[i]) && !access(path, R_OK))
			return 0;
	return fail(-ENOENT, API_JAR " is missing from %s and from ../share/kjvm; %s", folder,
		    "install kjvm again");
}

int api_jar_find_beside(char path[PATH_MAX], const char *name)
{
	char folder[PATH_MAX];
	int error = api_jar_find(folder);

	if (error)
		return error;
	path_to_parent(folder);
	error = path_join(path, folder, name);
	if (!error && access(path, R_OK))
		return fail(-ENOENT, "%s is missing from %s; install kjvm again", name, folder);
	return error;
}
