// SPDX-License-Identifier: GPL-2.0
/* Searching the card table, and dividing it among workers. */
#include "gc/heap/cards.h"

#include <linux/string.h>

#define MIN_STRIPE_SIZE	SZ_128K
#define MAX_STRIPE_SIZE	SZ_4M
#define STRIPE_SHARE	16
#define MAX_RUN_CARDS	32
#define CARDS_PER_LINE	64

static bool line_is_clean(const u8 *cards)
{
	const u64 *words = (const u64 *)cards;

	return !(words[0] | words[1] | words[2] | words[3] |
		 words[4] | words[5] | words[6] | words[7]);
}

/* This skips 64 clean cards, which cover 32 KiB of heap, with one test. */
u32 kjvm_next_dirty_card(const u8 *cards, u32 card, u32 end)
{
	while (card < end) {
		if (IS_ALIGNED(card, CARDS_PER_LINE) && line_is_clean(cards + card))
			card += CARDS_PER_LINE;
		else if (IS_ALIGNED(card, sizeof(u64)) && !*(const u64 *)(cards + card))
			card += sizeof(u64);
		else if (cards[card] == KJVM_CARD_CLEAN)
			card++;
		else
			break;
	}
	return card;
}

/*
 * Claiming a stripe costs as much as searching a MiB of clean cards, so the first stripes are wide.
 * They get narrower toward the end, so that the workers finish at about the same time even though
 * the newest objects, which lie there, have the most dirty cards.
 */
static u32 stripe_size(u32 left)
{
	u32 size = clamp_t(u32, left / STRIPE_SHARE, MIN_STRIPE_SIZE, MAX_STRIPE_SIZE);

	return min(left, round_down(size, MIN_STRIPE_SIZE));
}

bool kjvm_claim_stripe(struct kjvm_range *stripes, struct kjvm_range *stripe)
{
	stripe->start = READ_ONCE(stripes->start);
	do {
		if (stripe->start == stripes->end)
			return false;
		stripe->end = stripe->start + stripe_size(stripes->end - stripe->start);
	} while (!try_cmpxchg(&stripes->start, &stripe->start, stripe->end));
	return true;
}

bool kjvm_take_dirty_cards(u8 *cards, struct kjvm_range *range, struct kjvm_range *run)
{
	u32 end = kjvm_card_above(range->end);
	u32 card = kjvm_next_dirty_card(cards, range->start >> KJVM_CARD_SHIFT, end);

	if (card >= end)
		return false;
	run->start = card << KJVM_CARD_SHIFT;
	end = min(end, card + MAX_RUN_CARDS);
	while (card < end && cards[card] != KJVM_CARD_CLEAN)
		cards[card++] = KJVM_CARD_CLEAN;
	range->start = card << KJVM_CARD_SHIFT;
	run->end = min(range->start, range->end);
	return true;
}
