// SPDX-License-Identifier: GPL-2.0
/*
 * Feeding a VM's stdin. We read only when the program does, and no more than it asks for, so that
 * unread input is left for the next command in a shell script. Reading can block, so it is done on
 * a thread. That starts at the program's first read, and most programs never need it.
 */
#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "input.h"

/* Returns the number of bytes read, 0 at the end of the input, or -1 if told to stop. */
static ssize_t read_input(const struct feeder *feeder, void *bytes, size_t size)
{
	while (feeder->descriptor >= 0) {
		struct pollfd sources[] = {
			{ .fd = feeder->stop, .events = POLLIN },
			{ .fd = feeder->descriptor, .events = POLLIN },
		};
		ssize_t got;

		if (poll(sources, COUNT_OF(sources), -1) < 0 && errno == EINTR)
			continue;
		if (sources[0].revents)
			return -1;
		got = read(feeder->descriptor, bytes, size);
		if (got >= 0)
			return got;
		if (errno != EINTR && errno != EAGAIN) {
			warning("cannot read the standard input: %s", strerror(errno));
			break;
		}
	}
	return 0;
}

/* Returns false if there is nothing more to do. */
static bool feed_once(const struct feeder *feeder)
{
	struct kjvm_ioc_wait wait = { .wanted = KJVM_EVENT_INPUT };
	struct kjvm_ioc_write_input input = {};
	char bytes[KJVM_INPUT_MAX];
	ssize_t got;
	int error;

	error = request(feeder->kjvm, KJVM_IOC_WAIT, &wait.request);
	if (error || wait.events & KJVM_EVENT_ENDED)
		return error == -EINTR;
	got = read_input(feeder, bytes,
			 wait.input_size < sizeof(bytes) ? wait.input_size : sizeof(bytes));
	if (got < 0)
		return false;
	input.request.flags = got ? 0 : KJVM_INPUT_END;
	input.data = of_bytes(bytes, got);
	return !request(feeder->kjvm, KJVM_IOC_WRITE_INPUT, &input.request) && got;
}

static void *feed(void *feeder)
{
	while (feed_once(feeder))
		continue;
	return NULL;
}

int feeder_start(struct feeder *feeder)
{
	int error;

	feeder->stop = eventfd(0, EFD_CLOEXEC);
	if (feeder->stop < 0)
		return fail_errno("cannot set up the standard input");
	error = pthread_create(&feeder->thread, NULL, feed, feeder);
	if (error) {
		close(feeder->stop);
		return fail(-error, "cannot start a thread for the standard input: %s",
			    strerror(error));
	}
	feeder->is_started = true;
	return 0;
}

void feeder_stop(struct feeder *feeder)
{
	if (!feeder->is_started)
		return;
	eventfd_write(feeder->stop, 1);
	pthread_join(feeder->thread, NULL);
	close(feeder->stop);
	feeder->is_started = false;
}

int feeder_tell_available(const struct feeder *feeder)
{
	struct kjvm_ioc_write_input input = { .request.flags = KJVM_INPUT_AVAILABLE };
	int available, error;

	if (!ioctl(feeder->descriptor, FIONREAD, &available) && available > 0)
		input.available = available;
	error = request(feeder->kjvm, KJVM_IOC_WRITE_INPUT, &input.request);
	return error == -EPIPE ? 0 : error;
}
