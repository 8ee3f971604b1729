// SPDX-License-Identifier: GPL-2.0
/*
 * The device and the sandbox around a mock VM: streams, stubs, threads, the library
 * and failing allocations. Closing a VM aborts if any of its memory is left.
 */

#include "kselftest_harness.h"

#include <linux/gfp.h>
#include <linux/module.h>

#include "hosted/hosted.h"
#include "../device.h"
#include "device/mock.h"

#define say(sandbox, ...) kjvm_log(sandbox, KJVM_STREAM_STDOUT, __VA_ARGS__)

static long device_ioctl(int device, unsigned long number, void *argument)
{
	return hosted_ioctl(device, number, argument);
}

static int submit_toy_library(int fd, const char *identity)
{
	struct toy_library toy;

	make_toy_library(&toy, identity);
	return ask(fd, KJVM_IOC_LIBRARY_SUBMIT, &toy.args);
}

static int start(int fd, int (*main)(struct kjvm_sandbox *sandbox))
{
	mock_main = main;
	return run(fd, "Main", NOTHING, NOTHING);
}

static const char *final_output(int fd)
{
	await(fd, 0);
	return read_output(fd);
}

FIXTURE(vm) {
	int fd;
};

FIXTURE_SETUP(vm)
{
	self->fd = hosted_open();
	ASSERT_DONE(submit_toy_library(self->fd, "first"));
	ASSERT_LT(0, create(self->fd, LIST("-XX:ThreadLimit=64\0--add-modules=java.xml")));
}

FIXTURE_TEARDOWN(vm)
{
	EXPECT_EQ(0, hosted_close(self->fd));
	hosted_module_exit();
}

/* The launch */

static int echo_launch(struct kjvm_sandbox *sandbox)
{
	const struct kjvm_launch *launch = &sandbox->launch;
	const char *string;

	say(sandbox, "%s %u", launch->main_class, launch->arguments.count);
	kjvm_strings_for_each(string, &launch->arguments)
		say(sandbox, " [%s]", string);
	kjvm_strings_for_each(string, &launch->properties)
		say(sandbox, " %s", string);
	kjvm_strings_for_each(string, &launch->vm_properties)
		say(sandbox, " %s", string);
	kjvm_sandbox_exit(sandbox, 42);
	return 1;
}

TEST_F(vm, the_launch_arrives_and_the_first_status_counts)
{
	char arguments[16] = "";
	struct kjvm_ioc_describe describe = { .arguments = ANSWER(arguments) };

	mock_main = echo_launch;
	ASSERT_DONE(run(self->fd, "a.B", LIST("x\0\0y z"), LIST("java.homer=1")));
	EXPECT_STREQ("<1>a.B 3 [x] [] [y z] java.homer=1 java.home=/jdk/17 jdk.module.limitmods="
		     KJVM_DEFAULT_MODULES ",java.xml", final_output(self->fd));
	ASSERT_DONE(kill_vm(self->fd, 0));
	EXPECT_EQ(KJVM_STATE_EXITED, await(self->fd, 0).state);
	EXPECT_EQ(42, await(self->fd, 0).status);
	EXPECT_REFUSED(start(self->fd, echo_launch), EALREADY, "already");
	ASSERT_DONE(ask(self->fd, KJVM_IOC_DESCRIBE, &describe));
	EXPECT_EQ(0, memcmp(arguments, "x\0\0y z", 7));
}

static int copy_input(struct kjvm_sandbox *sandbox)
{
	char bytes[5];
	ssize_t count;

	while ((count = kjvm_stream_read(sandbox, bytes, sizeof(bytes))) > 0)
		kjvm_stream_write(sandbox, KJVM_STREAM_STDOUT, bytes, count);
	return count;
}

TEST_F(vm, an_ended_vm_frees_its_heap_and_keeps_its_counters)
{
	ASSERT_DONE(start(self->fd, copy_input));
	EXPECT_EQ(1, read_stat(self->fd, 0, KJVM_STAT_EDEN_USED));
	EXPECT_LT(MOCK_HEAP_SIZE, read_stat(self->fd, 0, KJVM_STAT_MEMORY_HEAP));
	write_input(self->fd, NOTHING, KJVM_INPUT_END);
	await(self->fd, 0);
	while (read_stat(self->fd, 0, KJVM_STAT_MEMORY_HEAP))
		usleep(1000);
	EXPECT_EQ(3, read_stat(self->fd, 0, KJVM_STAT_EDEN_USED));
	EXPECT_LT(MOCK_HEAP_SIZE, read_stat(self->fd, 0, KJVM_STAT_MEMORY_PEAK));
}

/* Streams */

TEST_F(vm, input_is_asked_for_only_while_it_is_read)
{
	EXPECT_FALSE(holds(self->fd, KJVM_EVENT_INPUT));
	ASSERT_DONE(start(self->fd, copy_input));
	EXPECT_EQ(5, await(self->fd, KJVM_EVENT_INPUT).input_size);
	EXPECT_EQ(7, write_input(self->fd, STRING("one two"), 0));
	await(self->fd, KJVM_EVENT_INPUT);
	EXPECT_EQ(1, write_input(self->fd, STRING("."), KJVM_INPUT_END));
	EXPECT_STREQ("<1>one two.", final_output(self->fd));
	EXPECT_REFUSED(write_input(self->fd, STRING("more"), 0), EPIPE, "closed");
}

TEST_F(vm, input_that_does_not_fit_is_not_ended)
{
	static char bytes[KJVM_INPUT_MAX + 10];

	memset(bytes, 'x', sizeof(bytes));
	EXPECT_EQ(KJVM_INPUT_MAX,
		  write_input(self->fd, BYTES(bytes, sizeof(bytes)), KJVM_INPUT_END));
	ASSERT_DONE(start(self->fd, copy_input));
	EXPECT_EQ(KJVM_EVENT_INPUT, await(self->fd, KJVM_EVENT_INPUT).events);
	EXPECT_EQ(10, write_input(self->fd, BYTES(bytes, 10), KJVM_INPUT_END));
	EXPECT_EQ(strlen("<1>") + sizeof(bytes), strlen(final_output(self->fd)));
}

TEST_F(vm, available_input_is_what_both_sides_hold)
{
	struct kjvm_ioc_write_input answer = {
		.request.flags = KJVM_INPUT_AVAILABLE, .data = STRING("abc"), .available = 100,
	};

	ASSERT_DONE(start(self->fd, kjvm_stream_available));
	EXPECT_EQ(KJVM_EVENT_INPUT_QUERY,
		  await(self->fd, KJVM_EVENT_INPUT | KJVM_EVENT_INPUT_QUERY).events);
	ASSERT_DONE(ask(self->fd, KJVM_IOC_WRITE_INPUT, &answer));
	EXPECT_EQ(103, await(self->fd, 0).status);
}

#define FLOOD_SIZE (3 * SZ_1M)

/* Byte N of the flood is N modulo a prime, and its stream follows from N too. */
static enum kjvm_stream flood_stream(u32 position)
{
	return KJVM_STREAM_STDOUT + position / 70001 % 3;
}

static int flood(struct kjvm_sandbox *sandbox)
{
	static u8 bytes[40000];
	int err = 0;

	for (u32 at = 0, size; at < FLOOD_SIZE && !err; at += size) {
		size = min3(1 + at * 7919 % (u32)sizeof(bytes), 70001 - at % 70001,
			    FLOOD_SIZE - at);
		for (u32 i = 0; i < size; i++)
			bytes[i] = (at + i) % 251;
		err = kjvm_stream_write(sandbox, flood_stream(at), bytes, size);
	}
	return err;
}

TEST_F(vm, output_keeps_its_order_through_a_full_ring)
{
	static u64 records[1024];
	u32 position = 0, wrong = 0;

	ASSERT_DONE(start(self->fd, flood));
	while (await(self->fd, KJVM_EVENT_OUTPUT).events & KJVM_EVENT_OUTPUT) {
		struct kjvm_ioc_read_output args = {
			.records = { (uintptr_t)records, 16 + position % (sizeof(records) - 16) },
		};

		ASSERT_DONE(ask(self->fd, KJVM_IOC_READ_OUTPUT, &args));
		ASSERT_GE(args.records.capacity, args.records.size);
		for (u32 at = 0; at < args.records.size;) {
			struct kjvm_record *record = (void *)records + at;

			for (u32 i = 0; i < record->size; i++, position++)
				wrong += ((u8 *)(record + 1))[i] != position % 251 ||
					 record->stream != flood_stream(position);
			at += KJVM_RECORD_SPACE(record->size);
		}
	}
	EXPECT_EQ(FLOOD_SIZE, position);
	EXPECT_EQ(0, wrong);
}

TEST_F(vm, closing_a_stream_frees_its_blocked_writer)
{
	ASSERT_DONE(start(self->fd, flood));
	await(self->fd, KJVM_EVENT_OUTPUT);
	usleep(50000);
	ASSERT_DONE(ask(self->fd, KJVM_IOC_CLOSE_OUTPUT,
			&(struct kjvm_ioc_close_output){ .stream = KJVM_STREAM_STDERR }));
	EXPECT_EQ(-EPIPE, await(self->fd, 0).status);
}

static int log_past_a_full_ring(struct kjvm_sandbox *sandbox)
{
	while (kjvm_stream_try_write(sandbox, KJVM_STREAM_STDOUT, "x", 1) == 1)
		;
	for (int line = 0; line < 1000; line++)
		kjvm_log(sandbox, KJVM_STREAM_LOG, "%99d\n", line);
	return 0;
}

TEST_F(vm, the_log_has_room_of_its_own_and_outwaits_no_dead_reader)
{
	ASSERT_DONE(start(self->fd, log_past_a_full_ring));
	EXPECT_EQ(KJVM_STATE_EXITED, await(self->fd, 0).state);
	EXPECT_LT(0, read_stat(self->fd, 0, KJVM_STAT_LOG_LINES_DROPPED));
	EXPECT_GT(900, read_stat(self->fd, 0, KJVM_STAT_LOG_LINES_DROPPED));
}

/* Files */

/* For each argument: a file's bytes, a folder's entries, or the errno. */
static int show_files(struct kjvm_sandbox *sandbox)
{
	const char *path;

	kjvm_strings_for_each(path, &sandbox->launch.arguments) {
		struct kjvm_file *file = kjvm_file_lookup(sandbox, kjvm_name_of(path)), *at = NULL;
		int err = PTR_ERR_OR_ZERO(file) ?: kjvm_file_fetch(sandbox, file);

		if (err)
			say(sandbox, "%s", strerrorname_np(-err));
		else if (!file->is_folder)
			say(sandbox, "%.*s", kjvm_file_size(file), file->bytes);
		while (!err && (at = kjvm_file_next_child(sandbox, file, at)))
			say(sandbox, "%.*s,", KJVM_NAME_ARG(at->name));
		say(sandbox, "|");
	}
	return 0;
}

static int show(int fd, struct kjvm_buffer paths)
{
	mock_main = show_files;
	return run(fd, "Main", paths, NOTHING);
}

static const char *wanted_path(int fd)
{
	static char path[KJVM_PATH_MAX];
	struct kjvm_ioc_wanted_file args = { .path = ANSWER(path) };

	await(fd, KJVM_EVENT_FILE);
	ask(fd, KJVM_IOC_WANTED_FILE, &args);
	path[args.path.size] = '\0';
	return path;
}

TEST_F(vm, paths_resolve_as_in_linux)
{
	ASSERT_DONE(submit_file(self->fd, "/a/b/c", "C"));
	ASSERT_DONE(submit_file(self->fd, "/a/d", ""));
	ASSERT_DONE(submit_file(self->fd, "/a/b/c", "again"));
	ASSERT_DONE(show(self->fd, LIST("/a/b/c\0//a/./b/../b/c\0/../a/\0/a/d\0/a/d/\0/a/d/..\0"
					"/a/x/../d\0a/d\0\0/jdk/17/conf/net\0/")));
	EXPECT_STREQ("<1>C|C|b,d,||ENOTDIR|ENOTDIR|ENOENT|ENOENT|ENOENT|settings|jdk,a,|",
		     final_output(self->fd));
}

TEST_F(vm, bad_paths_are_refused_and_java_home_is_sealed)
{
	static const char * const paths[] = { "", "a", "/a/", "/a//b", "/a/./b", "/a/..", "//" };
	static char long_path[KJVM_PATH_MAX + 1] = "/";

	for (size_t i = 0; i < ARRAY_SIZE(paths); i++)
		EXPECT_REFUSED(submit_file(self->fd, paths[i], ""), EINVAL, "must be absolute");
	EXPECT_EQ(-EINVAL, submit(self->fd, (struct kjvm_file_spec){ LIST("/a") }));
	memset(long_path + 1, 'x', KJVM_PATH_MAX - 1);
	EXPECT_REFUSED(submit_file(self->fd, long_path, ""), ENAMETOOLONG, "4095");
	ASSERT_DONE(submit_file(self->fd, "/a", ""));
	EXPECT_REFUSED(submit_file(self->fd, "/a/b", ""), ENOTDIR, "/a/b");
	EXPECT_REFUSED(submit_file(self->fd, "/jdk/17/conf/new", ""), EROFS, "java.home");
	ASSERT_DONE(submit_file(self->fd, "/jdk/17/conf/net", "forged"));
	ASSERT_DONE(submit_empty(self->fd, "/jdk/17", KJVM_FILE_FOLDER | KJVM_FILE_STUB));
	ASSERT_DONE(submit_file(self->fd, "/jdk/17x", "beside"));
	ASSERT_DONE(show(self->fd, LIST("/jdk/17/conf/net\0/jdk/17x")));
	EXPECT_STREQ("<1>settings|beside|", final_output(self->fd));
}

TEST_F(vm, stubs_are_fetched_once_and_only_when_needed)
{
	struct kjvm_file_spec denied = { STRING("/top/secret"), .error = EACCES };
	const u32 folder_stub = KJVM_FILE_FOLDER | KJVM_FILE_STUB;

	ASSERT_DONE(submit_file(self->fd, "/top/lib/x.jar", "jar"));
	ASSERT_DONE(submit_empty(self->fd, "/top", folder_stub));
	ASSERT_DONE(show(self->fd, LIST("/top/lib/A\0/top/lib/A\0/top/lib/x.jar\0/top/secret\0"
					"/top/changed\0/top/absent")));

	ASSERT_STREQ("/top", wanted_path(self->fd));
	submit_empty(self->fd, "/top/lib", folder_stub);
	submit_empty(self->fd, "/top/unused", folder_stub);
	submit_empty(self->fd, "/top/secret", KJVM_FILE_STUB);
	submit_empty(self->fd, "/top/changed", KJVM_FILE_STUB);
	ASSERT_STREQ("/top", wanted_path(self->fd));
	submit_empty(self->fd, "/top", KJVM_FILE_FOLDER);
	ASSERT_STREQ("/top/lib", wanted_path(self->fd));
	submit_empty(self->fd, "/top/lib/A", KJVM_FILE_STUB);
	submit_empty(self->fd, "/top/lib/x.jar", KJVM_FILE_STUB);
	submit_empty(self->fd, "/top/lib", KJVM_FILE_FOLDER);
	ASSERT_STREQ("/top/lib/A", wanted_path(self->fd));
	submit_file(self->fd, "/top/lib/A", "class");
	ASSERT_STREQ("/top/secret", wanted_path(self->fd));
	submit(self->fd, denied);
	ASSERT_STREQ("/top/changed", wanted_path(self->fd));
	submit_empty(self->fd, "/top/changed", KJVM_FILE_FOLDER);
	EXPECT_STREQ("<1>class|class|jar|EACCES|ESTALE|ENOENT|", final_output(self->fd));
}

/* Threads */

static atomic_t count;
static DECLARE_WAIT_QUEUE_HEAD(counted);

static void count_one(void *unused)
{
	atomic_inc(&count);
	wake_up_all(&counted);
}

static int spawn_many(struct kjvm_sandbox *sandbox)
{
	for (int i = 1; i <= 1000; i++) {
		int err;

		while ((err = kjvm_spawn(sandbox, count_one, NULL, "short")) == -EAGAIN)
			schedule_timeout_idle(1);
		if (err)
			return err;
		wait_event_idle(counted, atomic_read(&count) == i);
	}
	while (atomic64_read(&sandbox->account.used[KJVM_USE_THREAD]) > 2 * KJVM_KTHREAD_SIZE)
		schedule_timeout_idle(1);
	return atomic_read(&count);
}

TEST_F(vm, finished_threads_are_reaped_while_the_vm_runs)
{
	ASSERT_DONE(start(self->fd, spawn_many));
	EXPECT_EQ(1000, await(self->fd, 0).status);
}

static void sleep_until_killed(void *sandbox)
{
	static DECLARE_WAIT_QUEUE_HEAD(never_woken);

	wait_event_idle(never_woken, kjvm_killed(sandbox));
	count_one(NULL);
}

static int spawn_to_the_limit(struct kjvm_sandbox *sandbox)
{
	int err;

	while (!(err = kjvm_spawn(sandbox, sleep_until_killed, sandbox, "sleeper")))
		;
	return err;
}

TEST_F(vm, threads_are_limited_and_all_end_before_the_vm_does)
{
	ASSERT_DONE(start(self->fd, spawn_to_the_limit));
	EXPECT_EQ(-EAGAIN, await(self->fd, 0).status);
	EXPECT_EQ(63, atomic_read(&count));
}

static void block_on_output(void *sandbox)
{
	atomic_add(flood(sandbox) == -EINTR, &count);
}

static void block_on_input(void *sandbox)
{
	atomic_add(copy_input(sandbox) == -EINTR, &count);
}

static void block_on_query(void *sandbox)
{
	atomic_add(kjvm_stream_available(sandbox) == -EINTR, &count);
}

static int block_everywhere(struct kjvm_sandbox *sandbox)
{
	kjvm_spawn(sandbox, block_on_output, sandbox, "output");
	kjvm_spawn(sandbox, block_on_input, sandbox, "input");
	kjvm_spawn(sandbox, block_on_query, sandbox, "query");
	atomic_add(PTR_ERR(kjvm_file_lookup(sandbox, KJVM_NAME("/stub/a"))) == -EINTR, &count);
	atomic_add(kjvm_spawn(sandbox, count_one, NULL, "late") == -EINTR, &count);
	return 0;
}

TEST_F(vm, a_kill_ends_every_wait)
{
	ASSERT_DONE(submit_empty(self->fd, "/stub", KJVM_FILE_FOLDER | KJVM_FILE_STUB));
	ASSERT_DONE(start(self->fd, block_everywhere));
	for (u32 event = KJVM_EVENT_OUTPUT; event < KJVM_EVENT_ENDED; event <<= 1)
		EXPECT_EQ(event, await(self->fd, event).events);
	ASSERT_DONE(kill_vm(self->fd, 0));
	EXPECT_EQ(KJVM_STATE_KILLED, await(self->fd, 0).state);
	EXPECT_EQ(5, atomic_read(&count));
	EXPECT_FALSE(holds(self->fd, KJVM_EVENT_INPUT | KJVM_EVENT_FILE));
}

/* The library */

static void free_parsed(void *parsed)
{
	atomic_inc(&count);
	kjvm_free(parsed);
}

static int use_library(struct kjvm_sandbox *sandbox)
{
	struct kjvm_library *library = sandbox->library;
	struct kjvm_library_class *class = kjvm_library_find(library, KJVM_NAME("javax/Xml"));
	void *first = kjvm_alloc(&library->account, KJVM_USE_CLASS, 1);
	void *second = kjvm_alloc(&library->account, KJVM_USE_CLASS, 1);

	say(sandbox, "%s %.*s %s %u", library->identity.bytes, class->length, class->bytes,
	    kjvm_library_module_of(library, class).bytes,
	    kjvm_file_size(kjvm_file_lookup(sandbox, KJVM_NAME("/jdk/17/lib/modules"))));
	kjvm_library_publish(library, class, first, free_parsed);
	return kjvm_library_publish(library, class, second, free_parsed) == first &&
	       kjvm_library_parsed(class) == first;
}

TEST_F(vm, a_vm_keeps_its_library_when_that_is_replaced)
{
	ASSERT_DONE(submit_toy_library(self->fd, "second"));
	ASSERT_DONE(start(self->fd, use_library));
	EXPECT_STREQ("<1>first xml java.xml 11", final_output(self->fd));
	EXPECT_EQ(1, await(self->fd, 0).status);
	EXPECT_EQ(1, atomic_read(&count));
	hosted_close(self->fd);
	EXPECT_EQ(2, atomic_read(&count));

	self->fd = hosted_open();
	EXPECT_REFUSED(create(self->fd, LIST("--add-modules=java.xml,java.sql")), ENOPKG,
		       "java.sql");
	ASSERT_LT(0, create(self->fd, NOTHING));
	ASSERT_DONE(start(self->fd, use_library));
	EXPECT_STREQ("<1>second xml java.xml 11", final_output(self->fd));
}

TEST(an_unsound_library_is_refused)
{
	struct toy_library toy;
	int fd = hosted_open();

#define EXPECT_FLAW(change, code, text) do {						\
	make_toy_library(&toy, "flawed");						\
	(change);									\
	EXPECT_REFUSED(ask(fd, KJVM_IOC_LIBRARY_SUBMIT, &toy.args), code, text);	\
} while (0)

	EXPECT_FLAW(toy.classes[1].name_size++, EINVAL, "out of bounds");
	EXPECT_FLAW(toy.classes[1].name_offset = -1, EINVAL, "out of bounds");
	EXPECT_FLAW(toy.classes[1].size++, EINVAL, "outside the image");
	EXPECT_FLAW(toy.classes[1].offset = -1, EINVAL, "outside the image");
	EXPECT_FLAW(toy.classes[1].module++, EINVAL, "module 4");
	EXPECT_FLAW(toy.classes[1] = toy.classes[0], EINVAL, "twice");
	EXPECT_FLAW(toy.classes[0].name_size--, ENOEXEC, "no java.lang.Object");
	EXPECT_FLAW(toy.header[7] = 55, ENOEXEC, "Java 11");
	EXPECT_FLAW(toy.extents[1].size = -4, E2BIG, "2 GiB");
	EXPECT_FLAW(toy.args.java_home = STRING("jdk"), EINVAL, "java.home");
	EXPECT_FLAW(toy.args.modules = LIST("java.base\0a\0b\0jdk.unsupported"), EINVAL, "Unsafe");
	EXPECT_FLAW(toy.file.path = STRING("/jdk/170"), EINVAL, "not under java.home");
	EXPECT_FLAW(toy.file.error = EIO, EINVAL, "no stubs");
	EXPECT_REFUSED(create(fd, NOTHING), ENOPKG, "no class library");
}

static int whole_life(int fd)
{
	int err = submit_toy_library(fd, "toy");

	err = err ?: min(create(fd, LIST("-ea")), 0);
	err = err ?: submit_file(fd, "/a/b", "text");
	err = err ?: show(fd, LIST("/a/b"));
	return err ?: strcmp(final_output(fd), "<1>text|") ? -ENOMEM : 0;
}

TEST(any_allocation_may_fail_and_nothing_leaks)
{
	int nth, left = 0;

	for (nth = 1; !left; nth++) {
		int fd = hosted_open(), err;

		atomic_set(&hosted_allocations_until_failure, nth);
		err = whole_life(fd);
		left = atomic_xchg(&hosted_allocations_until_failure, 0);
		EXPECT_EQ(left ? 0 : -ENOMEM, err) TH_LOG("at allocation %d: %s", nth, refusal);
		hosted_close(fd);
		hosted_module_exit();
	}
	EXPECT_LT(30, nth);
}

TEST_HARNESS_MAIN
