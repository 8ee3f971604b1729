/* SPDX-License-Identifier: GPL-2.0 */
/* Doubly linked lists: circular ones, and those with a head of one word. */
#ifndef HOSTED_LINUX_LIST_H
#define HOSTED_LINUX_LIST_H

#include <linux/kernel.h>

#define LIST_HEAD_INIT(name)	{ &(name), &(name) }
#define LIST_HEAD(name)		struct list_head name = LIST_HEAD_INIT(name)

static inline void hosted_list_join(struct list_head *before, struct list_head *after)
{
	after->prev = before;
	WRITE_ONCE(before->next, after);
}

static inline void INIT_LIST_HEAD(struct list_head *head) { hosted_list_join(head, head); }
static inline bool list_empty(const struct list_head *head)
{
	return READ_ONCE(head->next) == head;
}

static inline bool list_is_singular(const struct list_head *head)
{
	return !list_empty(head) && head->next == head->prev;
}

#define list_is_first(node, head)	((node)->prev == (head))
#define list_is_last(node, head)	((node)->next == (head))
#define list_empty_careful		list_empty

static inline void list_add(struct list_head *node, struct list_head *head)
{
	hosted_list_join(node, head->next);
	hosted_list_join(head, node);
}

static inline void list_add_tail(struct list_head *node, struct list_head *head)
{
	list_add(node, head->prev);
}

static inline void list_del_init(struct list_head *node)
{
	hosted_list_join(node->prev, node->next);
	INIT_LIST_HEAD(node);
}

static inline void list_del(struct list_head *node)
{
	hosted_list_join(node->prev, node->next);
	*node = (struct list_head){};
}

static inline void list_move(struct list_head *node, struct list_head *head)
{
	list_del(node);
	list_add(node, head);
}

static inline void list_move_tail(struct list_head *node, struct list_head *head)
{
	list_del(node);
	list_add_tail(node, head);
}

static inline void list_splice(const struct list_head *list, struct list_head *head)
{
	if (list_empty(list))
		return;
	hosted_list_join(list->prev, head->next);
	hosted_list_join(head, list->next);
}

static inline void list_splice_init(struct list_head *list, struct list_head *head)
{
	list_splice(list, head);
	INIT_LIST_HEAD(list);
}

#define list_splice_tail(list, head)		list_splice(list, (head)->prev)
#define list_splice_tail_init(list, head)	list_splice_init(list, (head)->prev)

#define list_entry				container_of
#define list_first_entry(head, type, member)	list_entry((head)->next, type, member)
#define list_last_entry(head, type, member)	list_entry((head)->prev, type, member)
#define list_next_entry(at, member)	list_entry((at)->member.next, typeof(*(at)), member)
#define list_prev_entry(at, member)	list_entry((at)->member.prev, typeof(*(at)), member)
#define list_first_entry_or_null(head, type, member) \
	(list_empty(head) ? NULL : list_first_entry(head, type, member))

/*
 * This uses only address arithmetic. The list's head is not inside an entry, so UBSan would report
 * a member access on it.
 */
#define HOSTED_NODE_OF(at, member) \
	((struct list_head *)((char *)(at) + offsetof(typeof(*(at)), member)))
#define list_entry_is_head(at, head, member)	(HOSTED_NODE_OF(at, member) == (head))

#define list_for_each(at, head)	for (at = (head)->next; at != (head); at = at->next)
#define list_for_each_entry(at, head, member)				\
	for (at = list_first_entry(head, typeof(*at), member);		\
	     !list_entry_is_head(at, head, member); at = list_next_entry(at, member))
#define list_for_each_entry_reverse(at, head, member)			\
	for (at = list_last_entry(head, typeof(*at), member);		\
	     !list_entry_is_head(at, head, member); at = list_prev_entry(at, member))
#define list_for_each_entry_safe(at, ahead, head, member)				\
	for (at = list_first_entry(head, typeof(*at), member);				\
	     !list_entry_is_head(at, head, member) && (ahead = list_next_entry(at, member), 1); \
	     at = ahead)

#define HLIST_HEAD_INIT		{ NULL }
#define HLIST_HEAD(name)	struct hlist_head name = HLIST_HEAD_INIT
#define INIT_HLIST_HEAD(head)	((head)->first = NULL)
#define INIT_HLIST_NODE(node)	(*(node) = (struct hlist_node){})

static inline bool hlist_empty(const struct hlist_head *head) { return !READ_ONCE(head->first); }
static inline bool hlist_unhashed(const struct hlist_node *node) { return !node->pprev; }

static inline void hlist_add_head(struct hlist_node *node, struct hlist_head *head)
{
	*node = (struct hlist_node){ head->first, &head->first };
	if (node->next)
		node->next->pprev = &node->next;
	WRITE_ONCE(head->first, node);
}

static inline void hlist_del(struct hlist_node *node)
{
	WRITE_ONCE(*node->pprev, node->next);
	if (node->next)
		node->next->pprev = node->pprev;
	INIT_HLIST_NODE(node);
}

#define hlist_del_init(node)	(hlist_unhashed(node) ? (void)0 : hlist_del(node))
#define hlist_entry		container_of
#define hlist_entry_safe(node, type, member) \
	({ typeof(node) _node = (node); _node ? hlist_entry(_node, type, member) : NULL; })

#define hlist_for_each_entry(at, head, member)					\
	for (at = hlist_entry_safe((head)->first, typeof(*at), member); at;	\
	     at = hlist_entry_safe(at->member.next, typeof(*at), member))
#define hlist_for_each_entry_safe(at, ahead, head, member)			\
	for (at = hlist_entry_safe((head)->first, typeof(*at), member);		\
	     at && (ahead = at->member.next, 1); at = hlist_entry_safe(ahead, typeof(*at), member))

#endif
