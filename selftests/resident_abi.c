// SPDX-License-Identifier: GPL-2.0
/* The rules of uapi/kjvm_resident.h. No VM here gets as far as a program. */

#include <fcntl.h>
#include <sched.h>
#include <sys/ioctl.h>

#include "kselftest_harness.h"
#include "device.h"
#include "uapi/kjvm_resident.h"

#define NOBODY		65534
#define UNMAPPED	8
#define ENDED_KEPT	16

/* Makes a request that has the given fields. */
#define ASK(device, NAME, name, ...) \
	ask(device, KJVM_IOC_##NAME, &(struct kjvm_ioc_##name){ __VA_ARGS__ })

#define prepare(device, ...)	ASK(device, PREPARE, prepare, __VA_ARGS__)
#define commit(device, ...)	ASK(device, COMMIT, commit, __VA_ARGS__)
#define stop(device, ...)	ASK(device, STOP, stop, __VA_ARGS__)
#define follow(device, ...)	ASK(device, FOLLOW, follow, __VA_ARGS__)
#define send(device, ...)	ASK(device, SEND, send, __VA_ARGS__)

static long device_ioctl(int device, unsigned long number, void *argument)
{
	return ioctl(device, number, argument) ? -errno : 0;
}

static int open_device(void)
{
	return open(KJVM_DEVICE_PATH, O_RDWR);
}

static int run_nothing(int device)
{
	return run(device, "Absent", NOTHING, NOTHING);
}

/* Returns the ID of a new resident VM that has been killed. */
static int leave_ended_vm(void)
{
	int device = open_device(), id = create(device, LIST("--name=twin"));
	int error = prepare(device) ?: run_nothing(device) ?: kill_vm(device, 0);

	if (!error)
		await(device, 0);
	error = error ?: commit(device);
	close(device);
	return error ?: id;
}

FIXTURE(device) {
	int fd, other;
};

FIXTURE_SETUP(device)
{
	self->fd = open_device();
	self->other = open_device();
	ASSERT_LE(0, self->fd);
	ASSERT_LE(0, self->other);
}

FIXTURE_TEARDOWN(device)
{
}

TEST_F(device, the_numbers_never_change)
{
	static const unsigned long requests[] = {
		KJVM_IOC_FIND, KJVM_IOC_PREPARE, KJVM_IOC_COMMIT, KJVM_IOC_STATUS, KJVM_IOC_STOP,
		KJVM_IOC_PAUSE, KJVM_IOC_FOLLOW, KJVM_IOC_READ_LOG, KJVM_IOC_SEND,
		KJVM_IOC_HEALTH,
	};
	static const unsigned int sizes[] = { 40, 24, 24, 88, 32, 24, 24, 88, 40, 56 };
	struct kjvm_ioc_version version = {};

	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++)
		EXPECT_EQ(0xc000ca50 + i + (sizes[i] << 16), requests[i]);
	ASSERT_DONE(ask(self->fd, KJVM_IOC_VERSION, &version));
	EXPECT_EQ(1, version.features & KJVM_FEATURE_RESIDENT);
	EXPECT_REFUSED(ask(self->fd, KJVM_IOC(0x5f, stop), &version), ENOTTY, "no request");
}

TEST_F(device, steps_out_of_order_are_refused)
{
	int id;

	EXPECT_REFUSED(prepare(self->fd), ENXIO, "KJVM_IOC_CREATE");
	EXPECT_REFUSED(ASK(self->fd, READ_LOG, read_log), ENXIO, "KJVM_IOC_FOLLOW");
	id = create(self->fd, NOTHING);
	EXPECT_REFUSED(follow(self->other, .id = id), ENODATA, "not resident");
	EXPECT_REFUSED(ASK(self->other, PAUSE, pause, .id = id), ESRCH, "not started");
	EXPECT_REFUSED(prepare(self->fd, .replaces = id), ENODATA, "not resident");
	ASSERT_DONE(prepare(self->fd));
	EXPECT_REFUSED(prepare(self->fd), EALREADY, "prepared");
	EXPECT_REFUSED(commit(self->fd), EINVAL, "KJVM_IOC_RUN");
	ASSERT_DONE(follow(self->other, .id = id));
	EXPECT_REFUSED(follow(self->other, .id = id), EALREADY, "follows a VM");
	ASSERT_DONE(run_nothing(self->fd));
	ASSERT_DONE(commit(self->fd));
	EXPECT_REFUSED(commit(self->fd), EALREADY, "resident");
	ASSERT_DONE(stop(self->other, .id = id));
}

TEST_F(device, bad_fields_are_refused)
{
	struct kjvm_ioc_read_log beyond = { .position = -1, .request.flags = KJVM_LOG_WAIT };

	ASSERT_LT(0, create(self->fd, NOTHING));
	EXPECT_REFUSED(prepare(self->fd, .reserved = 1), EINVAL, "reserved");
	EXPECT_REFUSED(prepare(self->fd, .replaces = -1), ESRCH, "no VM");
	ASSERT_DONE(prepare(self->fd));
	EXPECT_REFUSED(stop(self->fd, .status = 256), EINVAL, "exit status");
	EXPECT_REFUSED(stop(self->fd, .request.flags = 2), EINVAL, "flags");
	EXPECT_REFUSED(ASK(self->fd, STATUS, status, .phase = 4), EINVAL, "no phase");
	EXPECT_REFUSED(send(self->fd, .data = BYTES(UNMAPPED, 1)), EFAULT, "the input");
	EXPECT_REFUSED(send(self->fd, .data = BYTES("", -1)), E2BIG, "the most");
	EXPECT_REFUSED(ASK(self->fd, FIND, find, .name = LIST("nul")), EINVAL, "NUL");
	EXPECT_REFUSED(ASK(self->fd, FIND, find, .name = BYTES("", -1)), ESRCH, "so long");
	ASSERT_DONE(follow(self->fd));
	ASSERT_DONE(ask(self->fd, KJVM_IOC_READ_LOG, &beyond));
	EXPECT_EQ(0, beyond.position + beyond.dropped + beyond.bytes.size);
}

TEST_F(device, only_the_latest_ended_vms_are_kept_and_the_newest_has_the_name)
{
	struct kjvm_ioc_find find = { .name = STRING("twin") };
	int ids[ENDED_KEPT + 1];

	for (int i = 0; i <= ENDED_KEPT; i++) {
		ids[i] = leave_ended_vm();
		ASSERT_LT(0, ids[i]) TH_LOG("the refusal was: %s", refusal);
	}
	ASSERT_DONE(ask(self->fd, KJVM_IOC_FIND, &find));
	EXPECT_EQ(ids[ENDED_KEPT], find.id);
	EXPECT_FALSE(is_listed(self->fd, ids[0]));
	for (int i = 1; i <= ENDED_KEPT; i++) {
		EXPECT_EQ(0, stop(self->fd, .id = ids[i]));
		EXPECT_FALSE(is_listed(self->fd, ids[i]));
	}
}

TEST_F(device, a_successor_that_has_ended_replaces_nothing)
{
	int old = leave_ended_vm();

	ASSERT_LT(0, create(self->fd, NOTHING));
	ASSERT_DONE(prepare(self->fd, .replaces = old));
	ASSERT_DONE(run_nothing(self->fd));
	ASSERT_DONE(kill_vm(self->fd, 0));
	EXPECT_REFUSED(commit(self->fd), ESRCH, "stays");
	ASSERT_DONE(stop(self->fd, .id = old));
}

TEST_F(device, a_passed_descriptor_carries_no_grant_and_no_log)
{
	static const char * const grants[] = { "--allow=net", "--allow=trace", "--allow=device" };
	int id = create(self->fd, LIST("--allow=net"));

	ASSERT_DONE(prepare(self->fd));
	ASSERT_DONE(follow(self->other, .id = id));
	ASSERT_EQ(0, setresuid(NOBODY, NOBODY, NOBODY));

	/* The second time with all capabilities, in a user namespace. */
	for (int round = 0; round < 2; round++) {
		for (size_t i = 0; i < ARRAY_SIZE(grants); i++)
			EXPECT_REFUSED(create(self->other, BYTES(grants[i], strlen(grants[i]) + 1)),
				       EPERM, "needs CAP_");
		EXPECT_REFUSED(submit_file(self->fd, "/Main.class", ""), EPERM, "CAP_NET_ADMIN");
		EXPECT_REFUSED(run_nothing(self->fd), EPERM, "CAP_NET_ADMIN");
		EXPECT_REFUSED(send(self->fd), EPERM, "CAP_NET_ADMIN");
		EXPECT_REFUSED(ASK(self->other, READ_LOG, read_log), EPERM, "another user");
		EXPECT_FALSE(is_listed(self->other, id));
		if (!round)
			ASSERT_EQ(0, unshare(CLONE_NEWUSER | CLONE_NEWNET));
	}
}

TEST_HARNESS_MAIN
