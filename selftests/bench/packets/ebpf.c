// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: ebpf trivial|stateful tc|xdp
 *
 * The eBPF peer, at loopback's tc ingress or XDP, where a program reads the packet directly.
 * It is written out as instructions, so that it needs no compiler. Prints "ready",
 * and at the end of its input how many packets it has counted.
 */
#include <arpa/inet.h>
#include <err.h>
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/pkt_cls.h>
#include <net/if.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* BPF_TCX_INGRESS, which is newer than the headers of Debian 12. */
#define TCX_INGRESS 46

enum { R0, R1, R2, R3, R4, R6 = 6, R7, R8, FP = 10 };

static struct bpf_insn program[64];
static int length;
static bool at_xdp;

static void emit(int code, int to, int from, int offset, int constant)
{
	program[length++] = (struct bpf_insn){ code, to, from, offset, constant };
}

#define LOAD(size, to, from, offset)	emit(BPF_LDX | BPF_MEM | (size), to, from, offset, 0)
#define ALU(op, to, from)		emit(BPF_ALU64 | (op) | BPF_X, to, from, 0, 0)
#define ALU_K(op, to, constant)		emit(BPF_ALU64 | (op) | BPF_K, to, 0, 0, constant)
#define CALL(helper)			emit(BPF_JMP | BPF_CALL, 0, 0, 0, BPF_FUNC_##helper)

static void finish(int verdict)
{
	if (at_xdp)
		verdict = verdict == TC_ACT_OK ? XDP_PASS : XDP_DROP;
	ALU_K(BPF_MOV, R0, verdict);
	emit(BPF_JMP | BPF_EXIT, 0, 0, 0, 0);
}

static void accept_unless_equal(int reg, int constant)
{
	emit(BPF_JMP | BPF_JEQ | BPF_K, reg, 0, 2, constant);
	finish(TC_ACT_OK);
}

/* R6 points into the packet, and R7 to its end. */
static void accept_unless_there(int bytes)
{
	ALU(BPF_MOV, R1, R6);
	ALU_K(BPF_ADD, R1, bytes);
	emit(BPF_JMP | BPF_JLE | BPF_X, R1, R7, 2, 0);
	finish(TC_ACT_OK);
}

static void pass_map_and_key(int map)
{
	emit(BPF_LD | BPF_DW | BPF_IMM, R1, BPF_PSEUDO_MAP_FD, 0, map);
	emit(0, 0, 0, 0, 0);
	ALU(BPF_MOV, R2, FP);
	ALU_K(BPF_ADD, R2, -4);
}

/* count = lookup(source); if (count) atomic_inc(count); else update(source, 1); */
static void count_by_source(int map)
{
	int jump;

	LOAD(BPF_W, R1, R6, ETH_HLEN + 12);
	emit(BPF_STX | BPF_MEM | BPF_W, FP, R1, -4, 0);
	pass_map_and_key(map);
	CALL(map_lookup_elem);
	ALU_K(BPF_MOV, R1, 1);
	emit(BPF_JMP | BPF_JEQ | BPF_K, R0, 0, 2, 0);
	emit(BPF_STX | BPF_ATOMIC | BPF_DW, R0, R1, 0, BPF_ADD);
	jump = length;
	emit(BPF_JMP | BPF_JA, 0, 0, 0, 0);
	emit(BPF_STX | BPF_MEM | BPF_DW, FP, R1, -16, 0);
	pass_map_and_key(map);
	ALU(BPF_MOV, R3, FP);
	ALU_K(BPF_ADD, R3, -16);
	ALU_K(BPF_MOV, R4, BPF_NOEXIST);
	CALL(map_update_elem);
	program[jump].off = length - jump - 1;
}

static void write_program(int map, bool stateful)
{
	LOAD(BPF_W, R6, R1,
	     at_xdp ? offsetof(struct xdp_md, data) : offsetof(struct __sk_buff, data));
	LOAD(BPF_W, R7, R1,
	     at_xdp ? offsetof(struct xdp_md, data_end) : offsetof(struct __sk_buff, data_end));
	accept_unless_there(ETH_HLEN + 20);
	LOAD(BPF_H, R1, R6, offsetof(struct ethhdr, h_proto));
	accept_unless_equal(R1, htons(ETH_P_IP));
	if (stateful)
		count_by_source(map);
	LOAD(BPF_B, R1, R6, ETH_HLEN + 9);
	accept_unless_equal(R1, IPPROTO_UDP);
	LOAD(BPF_B, R8, R6, ETH_HLEN);
	ALU_K(BPF_AND, R8, 0xf);
	ALU_K(BPF_LSH, R8, 2);
	ALU(BPF_ADD, R6, R8);
	accept_unless_there(ETH_HLEN + 8);
	LOAD(BPF_H, R1, R6, ETH_HLEN + 2);
	accept_unless_equal(R1, htons(9));
	finish(TC_ACT_SHOT);
}

static int bpf(int command, union bpf_attr *attributes, const char *what)
{
	int result = syscall(SYS_bpf, command, attributes, sizeof(*attributes));

	if (result < 0 && what)
		err(1, "%s", what);
	return result;
}

static unsigned long sum_of(int map)
{
	static union bpf_attr entry;
	unsigned long count, sum = 0;
	unsigned int key = 0;

	entry.map_fd = map;
	entry.key = (unsigned long)&key;
	for (;;) {
		entry.next_key = (unsigned long)&key;
		if (bpf(BPF_MAP_GET_NEXT_KEY, &entry, NULL))
			return sum;
		entry.value = (unsigned long)&count;
		bpf(BPF_MAP_LOOKUP_ELEM, &entry, "looking up a count");
		sum += count;
	}
}

int main(int count, char **words)
{
	static union bpf_attr create, load, link;
	int map;

	create.map_type = BPF_MAP_TYPE_HASH;
	create.key_size = 4;
	create.value_size = 8;
	create.max_entries = 1024;
	map = bpf(BPF_MAP_CREATE, &create, "making the map");

	at_xdp = count > 2 && !strcmp(words[2], "xdp");
	write_program(map, count > 1 && !strcmp(words[1], "stateful"));
	load.prog_type = at_xdp ? BPF_PROG_TYPE_XDP : BPF_PROG_TYPE_SCHED_CLS;
	load.insns = (unsigned long)program;
	load.insn_cnt = length;
	load.license = (unsigned long)"GPL";
	link.link_create.prog_fd = bpf(BPF_PROG_LOAD, &load, "loading the program");
	link.link_create.target_ifindex = if_nametoindex("lo");
	link.link_create.attach_type = at_xdp ? BPF_XDP : TCX_INGRESS;
	bpf(BPF_LINK_CREATE, &link, "attaching the program");

	puts("ready");
	fflush(stdout);
	while (getchar() != EOF)
		;
	printf("%lu\n", sum_of(map));
	return 0;
}
