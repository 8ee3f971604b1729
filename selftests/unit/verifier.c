// SPDX-License-Identifier: GPL-2.0
/* The class file parser and the verifier, on real classes, on crafted ones and on damaged ones. */
#include <err.h>

#include "kselftest_harness.h"

/* The kernel's headers have these two as well. */
#undef __printf
#undef ARRAY_SIZE

#include "classfile/constants.h"
#include "verifier/world.h"

#define SECONDS		300
#define MUTANTS		60000

FIXTURE(classes) {
	struct world world;
};

FIXTURE_SETUP(classes)
{
	world_open(&self->world);
}

FIXTURE_TEARDOWN(classes)
{
	world_close(&self->world);
}

static bool accepts_all(struct world *world, const struct pack *pack)
{
	size_t refused = 0, absent = 0, count = pack->count;

	for (size_t i = 0; i < count; i++) {
		const struct record *class = &pack->classes[i];
		int code = world_judge(world, class->bytes, false);

		if (code == -WORLD_ABSENT && world->skip_absent) {
			absent++;
		} else if (code) {
			ksft_print_msg("%.*s: error %d: %s\n", KJVM_NAME_ARG(class->entry.name),
				       code, world->error.text);
			refused++;
		}
	}
	ksft_print_msg("%zu classes; %zu of them and %lu methods need a class that is absent\n",
		       count, absent, world->methods_skipped);
	return !refused && absent + world->methods_skipped < count / 100;
}

TEST_F_TIMEOUT(classes, the_whole_jdk_is_accepted, SECONDS)
{
	ASSERT_GT(self->world.jdk.count, 20000);
	EXPECT_TRUE(accepts_all(&self->world, &self->world.jdk));
}

TEST_F_TIMEOUT(classes, the_whole_jdk_is_accepted_without_its_stack_maps, SECONDS)
{
	self->world.inferring = true;
	EXPECT_TRUE(accepts_all(&self->world, &self->world.jdk));
}

/* Some have optional dependencies. */
TEST_F_TIMEOUT(classes, debian_libraries_are_accepted, SECONDS)
{
	self->world.skip_absent = true;
	ASSERT_GT(self->world.libraries.count, 5000);
	EXPECT_TRUE(accepts_all(&self->world, &self->world.libraries));
}

/* A case is labelled "VERDICT: TITLE". */
static int judge_case(struct world *world, const struct record *one)
{
	struct kjvm_name label = one->entry.name;

	return world_judge(world, one->bytes, memmem(label.bytes, label.length, ": hidden", 8));
}

static size_t count_disagreements(struct world *world)
{
	size_t count = 0;

	for (size_t i = 0; i < world->cases.count; i++) {
		const struct record *one = &world->cases.classes[i];
		const char *verdict = world_verdict(judge_case(world, one)) ?: "no verdict";

		if (!kjvm_name_has_prefix(one->entry.name, kjvm_name_of(verdict))) {
			ksft_print_msg("java says %.*s; we say %s: %s\n",
				       KJVM_NAME_ARG(one->entry.name), verdict, world->error.text);
			count++;
		}
	}
	return count;
}

TEST_F_TIMEOUT(classes, each_rule_gets_the_verdict_of_java, SECONDS)
{
	ksft_print_msg("%zu cases\n", self->world.cases.count);
	ASSERT_GT(self->world.cases.count, 1000);
	EXPECT_EQ(count_disagreements(&self->world), 0);
}

TEST_F_TIMEOUT(classes, waiting_for_a_loader_changes_no_verdict, SECONDS)
{
	self->world.slow_loader = true;
	self->world.skip_absent = true;
	EXPECT_TRUE(accepts_all(&self->world, &self->world.libraries));
	self->world.skip_absent = false;
	EXPECT_EQ(count_disagreements(&self->world), 0);
	EXPECT_GT(self->world.retries, 1000);
}

TEST_F_TIMEOUT(classes, waiting_for_a_loader_changes_no_inferred_verdict, SECONDS)
{
	self->world.inferring = true;
	self->world.slow_loader = true;
	self->world.skip_absent = true;
	EXPECT_TRUE(accepts_all(&self->world, &self->world.libraries));
	EXPECT_GT(self->world.retries, 1000);
}

/* A tick stands for a fixed number of steps. Each class keeps the verifier waiting once. */
static unsigned long work_for(struct world *world, const char *shape, int size)
{
	char label[32];

	snprintf(label, sizeof(label), "%s %d", shape, size);
	world->ticks = 0;
	world->loads = 0;
	if (world_judge(world, world_sample(world, label), false))
		errx(1, "%s: %s", label, world->error.text);
	ksft_print_msg("%s: %lu ticks, %lu loads\n", label, world->ticks, world->loads);
	return world->ticks + world->loads;
}

TEST_F(classes, ten_times_the_method_takes_ten_times_the_work)
{
	static const char *const shapes[] = { "tries", "loads", "catches" };
	struct world *world = &self->world;

	world->slow_loader = true;
	for (int inferring = 0; inferring < 2; inferring++) {
		world->inferring = inferring;
		for (size_t i = 0; i < ARRAY_SIZE(shapes); i++) {
			unsigned long small = work_for(world, shapes[i], 300);

			EXPECT_LE(work_for(world, shapes[i], 3000), 12 * small);
		}
	}
}

TEST_F(classes, a_refusal_names_the_place_and_the_types)
{
	struct world *world = &self->world;

	EXPECT_EQ(world_judge(world, world_sample(world, "mistyped"), false), -KJVM_EVERIFY);
	EXPECT_STREQ(world->error.text, "a.Foo.bar()V at 3: expected int, found java.lang.String");
}

TEST_F_TIMEOUT(classes, work_and_memory_are_bounded, SECONDS)
{
	struct world *world = &self->world;

	EXPECT_EQ(world_judge(world, world_sample(world, "laborious"), false), -KJVM_EVERIFY);
	EXPECT_NE(strstr(world->error.text, "too complex to verify in 268435456 steps"), NULL);
	EXPECT_GT(world->ticks, 1000);
	EXPECT_EQ(world_judge(world, world_sample(world, "bulky"), false), -KJVM_EVERIFY);
	EXPECT_NE(strstr(world->error.text, "too complex to verify in 64 MiB"), NULL);
}

TEST_F(classes, a_kill_ends_verification_at_once)
{
	struct world *world = &self->world;

	world->kill_at_tick = 50;
	EXPECT_EQ(world_judge(world, world_sample(world, "laborious"), false), -WORLD_KILLED);
	EXPECT_EQ(world->ticks, 50);
}

/* world_judge() looks for leaks. */
TEST_F_TIMEOUT(classes, a_lack_of_memory_changes_no_verdict, SECONDS)
{
	struct world *world = &self->world;
	u64 plenty = world->subject_account.limit;

	for (size_t i = 0; i < world->cases.count; i += 3) {
		const struct record *one = &world->cases.classes[i];
		int expected, code = -ENOMEM;

		world->subject_account.limit = plenty;
		expected = judge_case(world, one);
		for (u64 limit = 0; code == -ENOMEM; limit += 64 + limit / 32) {
			world->subject_account.limit = limit;
			code = judge_case(world, one);
		}
		EXPECT_EQ(code, expected);
	}
}

TEST_F(classes, a_method_is_found_with_its_lines_names_and_hints)
{
	struct kjvm_member_key present = kjvm_member_key(KJVM_NAME("m"), KJVM_NAME("(JI)V"));
	struct kjvm_member_key absent = kjvm_member_key(KJVM_NAME("m"), KJVM_NAME("()V"));
	struct kjvm_bytes bytes = world_sample(&self->world, "annotated");
	const struct kjvm_method_info *method;
	const struct kjvm_classfile *file;

	ASSERT_EQ(kjvm_classfile_parse(&self->world.account, bytes.data, bytes.length, 0,
				       &self->world.error, &file), 0);
	ASSERT_EQ(kjvm_classfile_find_method(file, &present), 0);
	EXPECT_EQ(kjvm_classfile_find_method(file, &absent), -1);
	EXPECT_EQ(kjvm_classfile_find_field(file, &present), -1);

	method = &file->methods[0];
	EXPECT_EQ(method->arg_slots, 4);
	EXPECT_EQ(method->hints, KJVM_HINT_CALLER_SENSITIVE);
	EXPECT_EQ(kjvm_method_line(file, method, 0), -1);
	EXPECT_EQ(kjvm_method_line(file, method, 2), 10);
	EXPECT_EQ(kjvm_method_line(file, method, 3), 20);
	EXPECT_EQ(kjvm_method_local_name(file, method, 3, 1).bytes, NULL);
	EXPECT_TRUE(kjvm_name_is(kjvm_method_local_name(file, method, 3, 2), "count"));
	kjvm_classfile_free(file);
}

/* Mostly in the second half, which is where the code is. */
static void damage(u8 *bytes, u32 length, unsigned int *seed)
{
	for (int count = 1 + rand_r(seed) % 3; count; count--) {
		bool anywhere = rand_r(seed) % 4 == 0;
		u32 from = anywhere ? 0 : length / 2;
		u8 *byte = bytes + from + rand_r(seed) % (length - from);

		*byte += rand_r(seed) % 2 ? rand_r(seed) : rand_r(seed) % 5 - 2;
	}
}

TEST_F_TIMEOUT(classes, a_damaged_class_always_gets_a_verdict, SECONDS)
{
	struct world *world = &self->world;
	const struct pack *packs[] = { &world->libraries, &world->cases };
	size_t accepted = 0, ill_typed = 0;
	unsigned int seed = 1;
	u8 mutant[4096];

	for (int round = 0; round < MUTANTS; round++) {
		const struct pack *pack = packs[round % ARRAY_SIZE(packs)];
		struct kjvm_bytes original = pack->classes[rand_r(&seed) % pack->count].bytes;
		u32 length = original.length;
		int code;

		if (length > sizeof(mutant))
			continue;
		damage(memcpy(mutant, original.data, length), length, &seed);
		if (round % 50 == 0)
			length = rand_r(&seed) % length;
		code = world_judge(world, (struct kjvm_bytes){ mutant, length }, false);
		ASSERT_NE(world_verdict(code), NULL);
		ASSERT_TRUE(!code || code == -WORLD_ABSENT || world->error.text[0]);
		accepted += !code;
		ill_typed += code == -KJVM_EVERIFY;
	}
	EXPECT_GT(accepted, MUTANTS / 100);
	EXPECT_GT(ill_typed, MUTANTS / 100);
}

TEST_HARNESS_MAIN
