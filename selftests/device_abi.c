// SPDX-License-Identifier: GPL-2.0
/* The rules of uapi/kjvm.h that hold before any Java runs. */

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>

#include "kselftest_harness.h"
#include "device.h"

#define NOBODY		65534
#define UNMAPPED	8
#define RESIZED(number, size) \
	_IOC(_IOC_READ | _IOC_WRITE, KJVM_IOC_TYPE, _IOC_NR(number), size)

static const unsigned long requests[] = {
	KJVM_IOC_VERSION, KJVM_IOC_LIBRARY_QUERY, KJVM_IOC_LIBRARY_SUBMIT, KJVM_IOC_CREATE,
	KJVM_IOC_SUBMIT_FILES, KJVM_IOC_RUN, KJVM_IOC_WAIT, KJVM_IOC_WANTED_FILE,
	KJVM_IOC_READ_OUTPUT, KJVM_IOC_CLOSE_OUTPUT, KJVM_IOC_WRITE_INPUT, KJVM_IOC_KILL,
	KJVM_IOC_LIST, KJVM_IOC_DESCRIBE, KJVM_IOC_STATS,
};

union any_request {
	struct kjvm_request request;
	char bytes[512];
};

static long device_ioctl(int device, unsigned long number, void *argument)
{
	return ioctl(device, number, argument) ? -errno : 0;
}

FIXTURE(device) {
	int fd, other;
};

FIXTURE_SETUP(device)
{
	self->fd = open(KJVM_DEVICE_PATH, O_RDWR);
	self->other = open(KJVM_DEVICE_PATH, O_RDWR);
	ASSERT_LE(0, self->fd);
	ASSERT_LE(0, self->other);
}

FIXTURE_TEARDOWN(device)
{
}

TEST(the_device_is_roots_alone)
{
	struct stat status;

	ASSERT_EQ(0, stat(KJVM_DEVICE_PATH, &status));
	EXPECT_EQ(S_IFCHR | 0600, status.st_mode);
	EXPECT_EQ(0, status.st_uid);
}

/* A request's number holds its size, so these change if a structure does. */
TEST(the_numbers_never_change)
{
	static const unsigned int sizes[] = {
		64, 72, 128, 40, 32, 64, 40, 40, 32, 24, 40, 24, 32, 96, 40,
	};

	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++)
		EXPECT_EQ(0xc000ca40 + i + (sizes[i] << 16), requests[i]);
	EXPECT_EQ(48, sizeof(struct kjvm_file_spec));
	EXPECT_EQ(16, sizeof(struct kjvm_class_spec));
	EXPECT_EQ(53, KJVM_STAT_MEMORY_INTERNAL);
}

TEST_F(device, an_answer_is_cut_to_its_room_and_tells_its_size)
{
	char help[8] = "-------";
	struct kjvm_ioc_version args = { .option_help = { (uintptr_t)help, 6 } };

	ASSERT_DONE(ask(self->fd, KJVM_IOC_VERSION, &args));
	EXPECT_EQ(KJVM_ABI_VERSION, args.abi);
	EXPECT_EQ(17, args.java);
	EXPECT_LT(0, args.release.size);
	EXPECT_LT(1000, args.option_help.size);
	EXPECT_STREQ("  -Xmx-", help);
}

TEST_F(device, unknown_requests_are_refused)
{
	union any_request any = {};

	EXPECT_REFUSED(ask(self->fd, _IOWR(KJVM_IOC_TYPE, 0xff, any), &any), ENOTTY, "no request");
	EXPECT_REFUSED(ask(self->fd, _IOWR(KJVM_IOC_TYPE, 0, any), &any), ENOTTY, "no request");
	EXPECT_EQ(-ENOTTY, ask(self->fd, _IOWR(KJVM_IOC_TYPE + 1, 0x40, any), &any));
	EXPECT_EQ(-ENOTTY, ask(self->fd, _IOW(KJVM_IOC_TYPE, 0x40, any), &any));
}

TEST_F(device, every_request_refuses_unknown_flags_fields_and_bad_addresses)
{
	for (size_t i = 0; i < ARRAY_SIZE(requests); i++) {
		union any_request flagged = { .request.flags = 1U << 31 }, longer = {};

		EXPECT_REFUSED(ask(self->fd, requests[i], &flagged), EINVAL, "unknown flags");
		longer.bytes[sizeof(longer) - 1] = 1;
		EXPECT_REFUSED(ask(self->fd, RESIZED(requests[i], sizeof(longer)), &longer),
			       E2BIG, "does not know");
		EXPECT_EQ(-EINVAL, ask(self->fd, RESIZED(requests[i], 8), &longer));
		EXPECT_EQ(-EFAULT, device_ioctl(self->fd, requests[i], (void *)UNMAPPED));
	}
}

TEST_F(device, older_and_newer_callers_are_served)
{
	struct kjvm_ioc_version older = { .features = -1 };
	union any_request newer = {};

	ASSERT_DONE(ask(self->fd, RESIZED(KJVM_IOC_VERSION, 24), &older));
	EXPECT_EQ(17, older.java);
	EXPECT_EQ(-1, older.features);
	ASSERT_DONE(ask(self->fd, RESIZED(KJVM_IOC_VERSION, sizeof(newer)), &newer));
	EXPECT_EQ(17, ((struct kjvm_ioc_version *)&newer)->java);
}

TEST_F(device, reserved_fields_must_be_zero)
{
	struct kjvm_ioc_create create_args = { .reserved = 1 };
	struct kjvm_ioc_wait wait_args = { .reserved = 1 }, future = { .wanted = 1U << 31 };
	struct kjvm_ioc_wanted_file wanted = { .reserved = 1 };
	struct kjvm_ioc_close_output closing = { .stream = KJVM_STREAM_STDOUT, .reserved = 1 };
	struct kjvm_ioc_kill kill_args = { .reserved = 1 };

	EXPECT_REFUSED(ask(self->fd, KJVM_IOC_CREATE, &create_args), EINVAL, "reserved");
	ASSERT_LT(0, create(self->fd, NOTHING));
	EXPECT_REFUSED(ask(self->fd, KJVM_IOC_WAIT, &wait_args), EINVAL, "reserved");
	EXPECT_REFUSED(ask(self->fd, KJVM_IOC_WAIT, &future), EINVAL, "unknown events");
	EXPECT_REFUSED(ask(self->fd, KJVM_IOC_WANTED_FILE, &wanted), EINVAL, "reserved");
	EXPECT_REFUSED(ask(self->fd, KJVM_IOC_CLOSE_OUTPUT, &closing), EINVAL, "reserved");
	EXPECT_REFUSED(ask(self->fd, KJVM_IOC_KILL, &kill_args), EINVAL, "reserved");
	EXPECT_REFUSED(submit_empty(self->fd, "/a", 1U << 31), EINVAL, "unknown flags");
}

TEST_F(device, a_refusal_is_cut_to_its_room)
{
	char text[] = "----------";
	struct kjvm_ioc_kill args = { .request = { (uintptr_t)text, 5 } };

	EXPECT_EQ(-ENXIO, device_ioctl(self->fd, KJVM_IOC_KILL, &args));
	EXPECT_EQ(0, memcmp(text, "this\0-----", sizeof(text)));
}

TEST_F(device, steps_out_of_order_are_refused)
{
	struct kjvm_ioc_wanted_file wanted = {};

	EXPECT_REFUSED(run(self->fd, "Main", NOTHING, NOTHING), ENXIO, "KJVM_IOC_CREATE");
	EXPECT_REFUSED(submit_file(self->fd, "/a", ""), ENXIO, "no VM");
	EXPECT_REFUSED(write_input(self->fd, NOTHING, 0), ENXIO, "no VM");
	EXPECT_REFUSED(read_stat(self->fd, 0, KJVM_STAT_UPTIME), ENXIO, "no VM");
	EXPECT_REFUSED(create(self->fd, LIST("-Xmx5g")), EINVAL, "MaxHeapSize must be from");
	ASSERT_LT(0, create(self->fd, NOTHING));
	EXPECT_REFUSED(create(self->fd, NOTHING), EALREADY, "has a VM");
	EXPECT_REFUSED(ask(self->fd, KJVM_IOC_WANTED_FILE, &wanted), EAGAIN, "no file");
	ASSERT_DONE(kill_vm(self->fd, 0));
	EXPECT_REFUSED(run(self->fd, "Main", NOTHING, NOTHING), ESRCH, "killed");
}

TEST_F(device, bad_buffers_are_refused)
{
	struct kjvm_ioc_submit_files ragged = { .files = BYTES(refusal, 47) };
	struct kjvm_ioc_library_query query = { .modules = { UNMAPPED, 100 } };
	struct kjvm_ioc_read_output cramped = { .records = { (uintptr_t)refusal, 15 } };
	struct kjvm_ioc_read_output nowhere = { .records = { UNMAPPED, 100 } };
	struct kjvm_file_spec unmapped = { STRING("/a"), BYTES(UNMAPPED, 1) };
	struct kjvm_file_spec huge = { STRING("/a"), BYTES(refusal, -1ULL) };

	EXPECT_REFUSED(create(self->fd, BYTES(UNMAPPED, 1)), EFAULT, "the options");
	EXPECT_REFUSED(create(self->fd, BYTES(refusal, -1ULL)), E2BIG, "the options");
	EXPECT_REFUSED(create(self->fd, STRING("-ea")), EINVAL, "no NUL");
	EXPECT_REFUSED(ask(self->fd, KJVM_IOC_LIBRARY_QUERY, &query), EFAULT, "the modules");
	ASSERT_LT(0, create(self->fd, LIST("-client")));
	EXPECT_REFUSED(ask(self->fd, KJVM_IOC_SUBMIT_FILES, &ragged), EINVAL, "multiple");
	EXPECT_REFUSED(submit(self->fd, unmapped), EFAULT, "/a");
	EXPECT_REFUSED(submit(self->fd, huge), E2BIG, "/a");
	EXPECT_REFUSED(run(self->fd, "", NOTHING, NOTHING), EINVAL, "no main class");
	EXPECT_REFUSED(run(self->fd, "Main", BYTES(UNMAPPED, 1), NOTHING), EFAULT, "arguments");
	EXPECT_REFUSED(write_input(self->fd, BYTES(UNMAPPED, 1), 0), EFAULT, "bad address");
	EXPECT_REFUSED(ask(self->fd, KJVM_IOC_READ_OUTPUT, &cramped), EINVAL, "16 bytes");
	EXPECT_REFUSED(ask(self->fd, KJVM_IOC_READ_OUTPUT, &nowhere), EFAULT, "bad address");
	EXPECT_STREQ("<2>kjvm: warning: ignoring -client: kjvm has one compiler, on one thread\n",
		     read_output(self->fd));
}

TEST_F(device, properties_that_would_open_the_library_are_refused)
{
	static const char * const reserved[] = {
		"jdk.module.addopens.0=java.base/java.lang=ALL-UNNAMED", "jdk.module.patch.0=x",
		"jdk.module.limitmods=", "jdk.boot.class.path.append=/a", "java.home=/a",
	};

	ASSERT_LT(0, create(self->fd, NOTHING));
	for (size_t i = 0; i < ARRAY_SIZE(reserved); i++)
		EXPECT_REFUSED(run(self->fd, "Main", NOTHING,
				   BYTES(reserved[i], strlen(reserved[i]) + 1)),
			       EPERM, "cannot be set");
	EXPECT_REFUSED(run(self->fd, "Main", NOTHING, LIST("jdk\xc0\xaemodule.path=/a")),
		       EINVAL, "UTF-8");
	EXPECT_REFUSED(run(self->fd, "Main", NOTHING, LIST("a=b\0key")), EINVAL, "key=value");
	EXPECT_EQ(KJVM_STATE_CREATED, await_with(self->fd, 0, KJVM_WAIT_NONBLOCK).state);
}

TEST_F(device, files_count_against_the_memory_limit)
{
	size_t size = 3 << 20;
	void *bytes = calloc(1, size);
	struct kjvm_file_spec first = { STRING("/first"), BYTES(bytes, size) };
	struct kjvm_file_spec second = { STRING("/second"), BYTES(bytes, size) };

	ASSERT_LT(0, create(self->fd, LIST("--memory-limit=4m")));
	ASSERT_DONE(submit(self->fd, first));
	EXPECT_LT(size, read_stat(self->fd, 0, KJVM_STAT_MEMORY_INTERNAL));
	EXPECT_REFUSED(submit(self->fd, second), ENOMEM, "--memory-limit");
	EXPECT_GE(4 << 20, read_stat(self->fd, 0, KJVM_STAT_MEMORY_PEAK));
}

/* scripts/guest fails on the allocator's warning and on the OOM killer's report. */
TEST_F(device, more_than_the_machine_has_is_refused_quietly)
{
	struct kjvm_file_spec spec = { STRING("/vast"), BYTES(UNMAPPED, INT32_MAX) };

	if (sysconf(_SC_PHYS_PAGES) > INT32_MAX / getpagesize())
		SKIP(return, "this machine has more than any file");
	ASSERT_LT(0, create(self->fd, LIST("--memory-limit=1t")));
	EXPECT_REFUSED(submit(self->fd, spec), ENOMEM, "out of memory");
}

TEST_F(device, a_refused_library_leaves_the_old_one)
{
	char home[KJVM_PATH_MAX] = "";
	struct kjvm_ioc_library_query query = { .java_home = ANSWER(home) };
	struct toy_library toy;

	make_toy_library(&toy, "toy");
	toy.header[7] = 55;
	EXPECT_REFUSED(ask(self->fd, KJVM_IOC_LIBRARY_SUBMIT, &toy.args), ENOEXEC, "Java 11");
	toy.extents[1].address = UNMAPPED;
	EXPECT_REFUSED(ask(self->fd, KJVM_IOC_LIBRARY_SUBMIT, &toy.args), EFAULT, "the image");
	ASSERT_DONE(ask(self->fd, KJVM_IOC_LIBRARY_QUERY, &query));
	EXPECT_STRNE("/jdk/17", home);

	ASSERT_LT(0, create(self->fd, NOTHING));
	EXPECT_REFUSED(submit_file(self->fd, strcat(home, "/lib/new"), ""), EROFS, "java.home");
}

TEST_F(device, a_user_reaches_only_vms_of_their_own)
{
	int roots = create(self->fd, NOTHING), users;
	struct kjvm_ioc_describe describe = { .id = roots };
	struct toy_library toy;

	ASSERT_EQ(0, seteuid(NOBODY));
	users = create(self->other, NOTHING);
	EXPECT_TRUE(is_listed(self->other, users));
	EXPECT_FALSE(is_listed(self->other, roots));
	EXPECT_LT(0, read_stat(self->other, users, KJVM_STAT_UPTIME));
	EXPECT_REFUSED(read_stat(self->other, roots, KJVM_STAT_UPTIME), EPERM, "another user");
	EXPECT_REFUSED(ask(self->other, KJVM_IOC_DESCRIBE, &describe), EPERM, "another user");
	EXPECT_REFUSED(kill_vm(self->other, roots), EPERM, "another user");
	make_toy_library(&toy, "toy");
	EXPECT_REFUSED(ask(self->other, KJVM_IOC_LIBRARY_SUBMIT, &toy.args), EPERM, "only root");

	ASSERT_EQ(0, seteuid(0));
	describe.id = users;
	ASSERT_DONE(ask(self->fd, KJVM_IOC_DESCRIBE, &describe));
	EXPECT_EQ(NOBODY, describe.uid);
	EXPECT_EQ(getpid(), describe.pid);
	ASSERT_DONE(kill_vm(self->fd, users));
	EXPECT_EQ(KJVM_STATE_KILLED, await(self->other, 0).state);
	EXPECT_FALSE(holds(self->fd, KJVM_EVENT_ENDED));
}

TEST_F(device, closing_the_file_forgets_its_vm)
{
	int id = create(self->fd, NOTHING);

	EXPECT_TRUE(is_listed(self->other, id));
	close(self->fd);
	EXPECT_FALSE(is_listed(self->other, id));
	EXPECT_REFUSED(kill_vm(self->other, id), ESRCH, "no VM");
	EXPECT_LT(id, create(self->other, NOTHING));
}

TEST_F(device, a_vm_pins_the_module)
{
	ASSERT_LT(0, create(self->fd, NOTHING));
	close(self->other);
	EXPECT_EQ(-1, syscall(SYS_delete_module, KJVM_DEVICE_NAME, O_NONBLOCK));
	EXPECT_EQ(EWOULDBLOCK, errno);
}

static int poll_for(int fd, int milliseconds)
{
	struct pollfd wanted = { fd, POLLIN | POLLOUT | POLLPRI };

	poll(&wanted, 1, milliseconds);
	return wanted.revents;
}

TEST_F(device, poll_shows_the_events)
{
	EXPECT_EQ(POLLERR, poll_for(self->fd, 0));
	ASSERT_LT(0, create(self->fd, LIST("-client")));
	EXPECT_EQ(POLLIN, poll_for(self->fd, 0));
	read_output(self->fd);
	EXPECT_EQ(0, poll_for(self->fd, 0));
	ASSERT_DONE(kill_vm(self->fd, 0));
	EXPECT_EQ(POLLHUP, poll_for(self->fd, -1));
}

static void ignore(int signal)
{
}

TEST_F(device, a_signal_interrupts_a_wait)
{
	struct itimerval often = { .it_interval.tv_usec = 20000, .it_value.tv_usec = 20000 };
	struct sigaction action = { .sa_handler = ignore };
	struct kjvm_ioc_wait args = {};

	ASSERT_LT(0, create(self->fd, NOTHING));
	sigaction(SIGALRM, &action, NULL);
	setitimer(ITIMER_REAL, &often, NULL);
	EXPECT_REFUSED(ask(self->fd, KJVM_IOC_WAIT, &args), EINTR, "signal");
	setitimer(ITIMER_REAL, &(struct itimerval){}, NULL);
}

TEST_HARNESS_MAIN
