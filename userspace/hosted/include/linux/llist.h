/* SPDX-License-Identifier: GPL-2.0 */
/* Stacks that need no lock. */
#ifndef HOSTED_LINUX_LLIST_H
#define HOSTED_LINUX_LLIST_H

#include <linux/atomic.h>

struct llist_node {
	struct llist_node *next;
};

struct llist_head {
	struct llist_node *first;
};

#define init_llist_head(head)	((head)->first = NULL)
#define llist_empty(head)	(!READ_ONCE((head)->first))
#define llist_del_all(head)	xchg(&(head)->first, NULL)
#define llist_entry		container_of

static inline bool llist_add(struct llist_node *node, struct llist_head *head)
{
	struct llist_node *first = READ_ONCE(head->first);

	do
		node->next = first;
	while (!try_cmpxchg(&head->first, &first, node));
	return !first;
}

#define HOSTED_LLIST_ENTRY(node, at, member)                            \
	({                                                              \
		struct llist_node *_node = (node);                      \
		_node ? llist_entry(_node, typeof(*at), member) : NULL; \
	})
#define llist_for_each_entry(at, node, member)			\
	for (at = HOSTED_LLIST_ENTRY(node, at, member); at;	\
	     at = HOSTED_LLIST_ENTRY(at->member.next, at, member))
#define llist_for_each_entry_safe(at, ahead, node, member)	\
	for (at = HOSTED_LLIST_ENTRY(node, at, member);		\
	     at && (ahead = HOSTED_LLIST_ENTRY(at->member.next, at, member), 1); at = ahead)

#endif
