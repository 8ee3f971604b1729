// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: opens none|guarded|bpf FILE SECRET
 *
 * Prints the mean nanoseconds in which FILE is opened and closed. With "bpf", it first attaches a
 * BPF program that denies all paths which start with PREFIX. Unless the word is "none", opening
 * SECRET must be denied. The program is written out as instructions, so that it needs no compiler.
 */
#include <bpf/bpf.h>
#include <bpf/btf.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define PREFIX		"/run/secret/"
#define PATH_ROOM	256
#define WARM_UP		20000
#define OPENS		50000

#define MOVE(to, from)		{ BPF_ALU64 | BPF_MOV | BPF_X, to, from }
#define SET(to, value)		{ BPF_ALU64 | BPF_MOV | BPF_K, to, 0, 0, value }
#define ADD(to, value)		{ BPF_ALU64 | BPF_ADD | BPF_K, to, 0, 0, value }
#define LOAD(size, to, from, at) { BPF_LDX | BPF_MEM | (size), to, from, at }
#define SKIP_IF(test, reg, value, count) { BPF_JMP32 | (test) | BPF_K, reg, 0, count, value }

static int offset_of_path(const struct btf *btf, int type_id)
{
	const struct btf_type *type = btf__type_by_id(btf, type_id);

	for (int i = 0; btf_is_composite(type) && i < btf_vlen(type); i++) {
		const struct btf_member *member = btf_members(type) + i;
		const char *name = btf__name_by_offset(btf, member->name_off);

		if (!strcmp(name, "f_path") || (!*name && !offset_of_path(btf, member->type)))
			return btf_member_bit_offset(type, i) / 8;
	}
	return -1;
}

static int word_of_prefix(int index)
{
	int word;

	memcpy(&word, &PREFIX[index * sizeof(word)], sizeof(word));
	return word;
}

static void attach(const struct btf *btf)
{
	int path = offset_of_path(btf, btf__find_by_name_kind(btf, "file", BTF_KIND_STRUCT));
	const struct bpf_insn code[] = {
		LOAD(BPF_DW, BPF_REG_1, BPF_REG_1, 0),
		ADD(BPF_REG_1, path),
		MOVE(BPF_REG_2, BPF_REG_10),
		ADD(BPF_REG_2, -PATH_ROOM),
		SET(BPF_REG_3, PATH_ROOM),
		{ BPF_JMP | BPF_CALL, 0, 0, 0, BPF_FUNC_d_path },
		SKIP_IF(BPF_JSLT, BPF_REG_0, 0, 7),
		SET(BPF_REG_0, 0),
		LOAD(BPF_W, BPF_REG_1, BPF_REG_10, -PATH_ROOM),
		SKIP_IF(BPF_JNE, BPF_REG_1, word_of_prefix(0), 5),
		LOAD(BPF_W, BPF_REG_1, BPF_REG_10, -PATH_ROOM + 4),
		SKIP_IF(BPF_JNE, BPF_REG_1, word_of_prefix(1), 3),
		LOAD(BPF_W, BPF_REG_1, BPF_REG_10, -PATH_ROOM + 8),
		SKIP_IF(BPF_JNE, BPF_REG_1, word_of_prefix(2), 1),
		SET(BPF_REG_0, -EPERM),
		{ BPF_JMP | BPF_EXIT },
	};
	struct bpf_prog_load_opts options = {
		.sz = sizeof(options),
		.expected_attach_type = BPF_LSM_MAC,
		.attach_btf_id = btf__find_by_name_kind(btf, "bpf_lsm_file_open", BTF_KIND_FUNC),
	};
	int program = bpf_prog_load(BPF_PROG_TYPE_LSM, "prefix", "GPL", code,
				    sizeof(code) / sizeof(*code), &options);

	if (program < 0 || bpf_link_create(program, 0, BPF_LSM_MAC, NULL) < 0)
		err(1, "attaching the BPF program");
}

static long long time_opens(const char *file, int count)
{
	struct timespec start, end;

	clock_gettime(CLOCK_MONOTONIC, &start);
	for (int i = 0; i < count; i++)
		if (close(open(file, O_RDONLY)))
			errx(1, "%s cannot be opened", file);
	clock_gettime(CLOCK_MONOTONIC, &end);
	return ((end.tv_sec - start.tv_sec) * 1000000000LL + end.tv_nsec - start.tv_nsec) / count;
}

int main(int count, char **words)
{
	if (count != 4)
		errx(1, "usage: opens none|guarded|bpf FILE SECRET");
	if (!strcmp(words[1], "bpf")) {
		const struct btf *btf = btf__load_vmlinux_btf();

		if (!btf)
			err(1, "reading the kernel's BTF");
		attach(btf);
	}
	if (strcmp(words[1], "none") && (open(words[3], O_RDONLY) >= 0 || errno != EPERM))
		errx(1, "%s is not protected", words[3]);
	time_opens(words[2], WARM_UP);
	printf("%lld\n", time_opens(words[2], OPENS));
	return 0;
}
