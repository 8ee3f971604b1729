/* SPDX-License-Identifier: GPL-2.0 */
/* The names in /dev that scripts have taken. */
#ifndef KJVM_HOOKS_DEV_NODE_H
#define KJVM_HOOKS_DEV_NODE_H

#include <linux/list.h>

#define KJVM_NODE_NAME_SIZE 64

struct kjvm_channel;
struct kjvm_node_in_dev;
struct kjvm_sandbox;

/**
 * struct kjvm_claim - a script's claim to a name in /dev
 * @sandbox: the script's sandbox
 * @channel: where opens go
 * @mode: the permissions that it wants
 * @name: in /dev
 * @node: the device node that has this name
 * @link: among that node's claims
 *
 * A node has two claims while one VM replaces another. An open() goes to the newest claim whose VM
 * is on duty. The caller fills in the fields up to @name.
 */
struct kjvm_claim {
	const struct kjvm_sandbox *sandbox;
	struct kjvm_channel *channel;
	umode_t mode;
	char name[KJVM_NODE_NAME_SIZE];
	struct kjvm_node_in_dev *node;
	struct list_head link;
};

/*
 * Both may sleep. kjvm_claim_name() returns -EBUSY if another VM has the name, and stores that VM's
 * ID in *@rival. It returns -EEXIST if /dev has any other file of that name, and -ENOSPC if no
 * device number is left.
 */
int kjvm_claim_name(struct kjvm_claim *claim, u32 *rival);
void kjvm_unclaim_name(struct kjvm_claim *claim);

#endif
