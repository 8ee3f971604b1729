// SPDX-License-Identifier: GPL-2.0
/* Asking for a VM's health, and finding the name of its network namespace. */
#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "health.h"

#define NAMED_NAMESPACES "/run/netns"

static void name_network(uint64_t inode, char *name, size_t size)
{
	DIR *folder = opendir(NAMED_NAMESPACES);
	const struct dirent *entry;
	struct stat file;

	snprintf(name, size, "net:[%" PRIu64 "]", inode);
	while (folder && (entry = readdir(folder)))
		if (!fstatat(dirfd(folder), entry->d_name, &file, 0) && file.st_ino == inode)
			snprintf(name, size, "%s", entry->d_name);
	if (folder)
		closedir(folder);
}

int health_take(struct libkjvm *kjvm, uint32_t id, uint32_t check_ms, struct health *health)
{
	const struct libkjvm_health *answer;
	int error = libkjvm_health(kjvm, id, check_ms, &answer);

	*health = (struct health){ .state_problem = "" };
	/* An older module that is still loaded lacks this request. Its scripts must still work. */
	if (error)
		return error == -ENOTTY ? 0 : error;
	health->state_problem = answer->state_problem;
	if (answer->is_host_network)
		snprintf(health->network, sizeof(health->network), "host");
	else if (answer->net_namespace)
		name_network(answer->net_namespace, health->network, sizeof(health->network));
	return 0;
}

bool hook_is_filter(const struct libkjvm_hook *hook)
{
	return !strcmp(hook->kind, "netfilter") || !strcmp(hook->kind, "xdp") ||
	       !strcmp(hook->kind, "tc");
}
