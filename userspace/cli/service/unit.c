// SPDX-License-Identifier: GPL-2.0
/*
 * A script as a systemd unit. The unit's process only watches: it copies the script's log to the
 * journal, reports its state, and ends when the script does. The script never depends on it.
 */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "cli/base/command.h"
#include "cli/base/signals.h"
#include "cli/control/health.h"
#include "common/file.h"
#include "unit.h"

#define STATUS_SIZE 512

/* A pause adds no line to the log, so the watcher also looks at the VM's state this often. */
#define LOOK_SECONDS 2

static atomic_int ending_signal;

/* Sends one message of the protocol of sd_notify(3), if there is a manager to hear it. */
static void notify(const char *message)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	const char *path = getenv("NOTIFY_SOCKET");
	int descriptor;

	if (!path || strlen(path) > sizeof(address.sun_path))
		return;
	memcpy(address.sun_path, path, strlen(path));
	if (*path == '@')
		address.sun_path[0] = '\0';
	descriptor = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	if (sendto(descriptor, message, strlen(message), MSG_NOSIGNAL, (struct sockaddr *)&address,
		   offsetof(struct sockaddr_un, sun_path) + strlen(path)) < 0)
		warning("cannot tell systemd of the script's state: %s", strerror(errno));
	close(descriptor);
}

/* A script can choose part of @text, where a line break would start another order to systemd. */
static void show_status(const char *text)
{
	char message[sizeof("STATUS=") + STATUS_SIZE];

	snprintf(message, sizeof(message), "STATUS=%s", text);
	for (char *c = message; *c; c++)
		if (*c < ' ' || *c > '~')
			*c = '?';
	notify(message);
}

void unit_report_failure(const char *why)
{
	show_status(why);
}

static bool find_runtime_file(char path[PATH_MAX], const char *name)
{
	const char *folder = getenv("RUNTIME_DIRECTORY");

	return folder && !path_join(path, folder, name);
}

/*
 * This file is there from the script's start until its end, or until systemd is told to stop or
 * restart the unit. A watcher that finds it has been started only because the last was killed.
 */
static bool find_marker(char path[PATH_MAX])
{
	return find_runtime_file(path, "watched");
}

static void remove_marker(void)
{
	char marker[PATH_MAX];

	if (find_marker(marker))
		unlink(marker);
}

bool unit_is_resuming(const char *name)
{
	struct libkjvm *kjvm = NULL;
	char marker[PATH_MAX];
	bool is_resuming = find_marker(marker) && !access(marker, F_OK) && !libkjvm_open(&kjvm) &&
			   libkjvm_find_own(kjvm, name) > 0;

	libkjvm_close(kjvm);
	return is_resuming;
}

/* How far a watcher has copied which VM's log. It leaves this in a file for the next watcher. */
struct bookmark {
	uint64_t id, position;
};

static int open_bookmark(void)
{
	char path[PATH_MAX];

	return find_runtime_file(path, "bookmark") ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) :
						     -1;
}

void unit_take_up_log(const char *name, struct log_reader *reader)
{
	int descriptor = open_bookmark();
	struct bookmark mark;

	if (descriptor < 0)
		return;
	if (read(descriptor, &mark, sizeof(mark)) == sizeof(mark) && !libkjvm_open(&reader->kjvm) &&
	    libkjvm_find_own(reader->kjvm, name) == (int)mark.id &&
	    !libkjvm_follow(reader->kjvm, mark.id)) {
		reader->id = mark.id;
		reader->position = mark.position;
	}
	close(descriptor);
}

struct watcher {
	struct log_reader *reader;
	int bookmark;		/* a descriptor, or -1 */
	bool has_ended, has_failed;
	char text[STATUS_SIZE];
};

static void describe_end(struct watcher *watcher, const struct libkjvm_vm_status *status)
{
	uint32_t id = watcher->reader->id;
	char *text = watcher->text;

	watcher->has_failed = status->flags & LIBKJVM_VM_CRASHED || status->status;
	if (!watcher->has_failed)
		snprintf(text, STATUS_SIZE, "VM %u has %s", id,
			 status->state == LIBKJVM_KILLED ? "been stopped" : "ended");
	else if (status->flags & LIBKJVM_VM_DOWN)
		snprintf(text, STATUS_SIZE, "VM %u is down: %s; %s", id, status->cause,
			 "its filters give their failure verdict until the unit is started, or 'kjvm stop'");
	else if (status->state == LIBKJVM_EXITED)
		snprintf(text, STATUS_SIZE, "VM %u has failed: the program exited with status %d", id,
			 status->status);
	else
		snprintf(text, STATUS_SIZE, "VM %u has failed: %s", id,
			 *status->cause ? status->cause : "it was killed");
}

static int describe(struct watcher *watcher)
{
	/* A VM that has been stopped is soon forgotten. */
	const struct libkjvm_vm_status gone = { .state = LIBKJVM_KILLED };
	const struct libkjvm_vm_status *status = &gone;
	uint32_t id = watcher->reader->id;
	int error = libkjvm_status(watcher->reader->kjvm, id, &status);

	if (error && error != -ESRCH)
		return error;
	watcher->has_ended = status->state >= LIBKJVM_EXITED;
	if (watcher->has_ended)
		describe_end(watcher, status);
	else if (status->flags & LIBKJVM_VM_DOWN)
		snprintf(watcher->text, STATUS_SIZE, "VM %u is down, and is being restarted: %s", id,
			 status->cause);
	else if (status->flags & LIBKJVM_VM_STOPPING)
		snprintf(watcher->text, STATUS_SIZE, "VM %u is being stopped", id);
	else if (status->flags & LIBKJVM_VM_PAUSED)
		snprintf(watcher->text, STATUS_SIZE, "VM %u is paused; 'kjvm resume %u' lets it go on",
			 id, id);
	else if (status->restarts)
		snprintf(watcher->text, STATUS_SIZE, "VM %u is running; restarts: %u; last crash: %s",
			 id, status->restarts, status->cause);
	else
		snprintf(watcher->text, STATUS_SIZE, "VM %u is running", id);
	return 0;
}

static void note_signal(int number)
{
	if (number != SIGALRM)
		ending_signal = number;
}

/* A crash or a restart adds a line to the log, so the wait ends at once for those. */
static int wait_for_log(struct log_reader *reader)
{
	int error;

	alarm(LOOK_SECONDS);
	error = libkjvm_read_log(reader->kjvm, reader->position, LIBKJVM_LOG_WAIT, &reader->piece);
	alarm(0);
	return error == -EINTR ? 0 : error;
}

static int copy_log(struct watcher *watcher)
{
	int error = log_print(watcher->reader);
	struct bookmark mark = { watcher->reader->id, watcher->reader->position };

	if (watcher->bookmark >= 0 && pwrite(watcher->bookmark, &mark, sizeof(mark), 0) < 0) {
		warning("cannot note how far the log has been copied: %s", strerror(errno));
		close(watcher->bookmark);
		watcher->bookmark = -1;
	}
	return error;
}

/* Also returns when a signal asks the watcher to end, after copying all that is in the log. */
static int follow_to_end(struct watcher *watcher)
{
	char shown[STATUS_SIZE] = "";
	int error;

	do {
		/*
		 * Read the log before the status. If the VM changes after its status is read, the
		 * log then has an unread line, and the wait below returns at once.
		 */
		error = copy_log(watcher) ?: describe(watcher);
		if (error || watcher->has_ended || ending_signal)
			break;
		if (strcmp(shown, watcher->text)) {
			show_status(watcher->text);
			notify("READY=1");
			strcpy(shown, watcher->text);
		}
		error = wait_for_log(watcher->reader);
	} while (!error);
	return error ?: copy_log(watcher);
}

/* If @name now belongs to another VM than the one just watched, follows that one and returns 1. */
static int turn_to_next(struct watcher *watcher, const char *name)
{
	struct log_reader *reader = watcher->reader;
	uint32_t last = reader->id;
	int id, error;

	libkjvm_close(reader->kjvm);
	*reader = (struct log_reader){};
	id = libkjvm_open(&reader->kjvm) ?: libkjvm_find_own(reader->kjvm, name);
	if (id == -ESRCH || id == (int)last)
		return 0;
	if (id < 0)
		return id;
	reader->id = id;
	error = libkjvm_follow(reader->kjvm, id);
	/* If it has gone since it was found, yet another may have its name. */
	return error == -ESRCH ? turn_to_next(watcher, name) : error ?: 1;
}

int unit_watch(const char *name, struct log_reader *reader)
{
	struct watcher watcher = { reader, open_bookmark(), .text = "the script has been stopped" };
	char marker[PATH_MAX];
	int result;

	if (find_marker(marker))
		close(creat(marker, 0600));
	signal(SIGALRM, note_signal);
	/* systemd ends us as soon as the script has stopped, and its last lines may be unread. */
	on_ending_signals(note_signal);
	result = reader->id ? follow_to_end(&watcher) : 0;
	while (!result && !ending_signal && (result = turn_to_next(&watcher, name)) > 0)
		result = follow_to_end(&watcher);
	if (ending_signal) {
		signal(ending_signal, SIG_DFL);
		raise(ending_signal);
	}
	remove_marker();
	if (result)
		return result;
	show_status(watcher.text);
	if (watcher.has_failed)
		return fail(-ECANCELED, "%s", watcher.text);
	/* A script that succeeded and ended before we first checked still counts as started. */
	notify("READY=1");
	return 0;
}

/* Why systemd is ending the unit. If none is set, it is because the watcher has gone. */
struct jobs {
	bool stop, restart, shutdown;
};

static int read_jobs(const char *unit, struct jobs *jobs)
{
	FILE *list = popen("systemctl list-jobs --no-legend --full", "re");
	char line[512], name[256], type[32];

	if (!list)
		return fail_errno("cannot run systemctl");
	while (fgets(line, sizeof(line), list)) {
		if (sscanf(line, "%*u %255s %31s", name, type) != 2)
			continue;
		jobs->stop |= !strcmp(name, unit) && !strcmp(type, "stop");
		jobs->restart |= !strcmp(name, unit) && !strcmp(type, "restart");
		jobs->shutdown |= !strcmp(name, "shutdown.target") && !strcmp(type, "start");
	}
	return pclose(list) ? fail(-EIO, "'systemctl list-jobs' failed, so the script stays") : 0;
}

static int count_filters(struct libkjvm *kjvm, uint32_t id)
{
	const struct libkjvm_hook *const *hooks;
	int count = libkjvm_hooks(kjvm, id, &hooks), filters = 0;

	for (int i = 0; i < count; i++)
		filters += hook_is_filter(hooks[i]);
	return count < 0 ? count : filters;
}

/*
 * Only "systemctl stop" may remove a script's filters. At a restart, the next watcher replaces them
 * without a gap. At shutdown they stay to the end, since network devices often stay up too.
 */
static int stop_if_asked(struct libkjvm *kjvm, const char *name, const struct jobs *jobs)
{
	int id = libkjvm_find_own(kjvm, name), filters;

	if (id < 0)
		return id;
	filters = jobs->restart || jobs->shutdown ? count_filters(kjvm, id) : 0;
	if (filters < 0)
		return filters;
	if (!filters)
		return stop_command.run((char *[]){ "--", (char *)name, NULL });
	printf("VM %d filters packets, so it stays until %s\n", id,
	       jobs->shutdown ? "the machine is off" : "it has been replaced");
	return 0;
}

int unit_leave(const char *name, const char *unit)
{
	struct libkjvm *kjvm = NULL;
	struct jobs jobs = {};
	int result = read_jobs(unit, &jobs);

	if (result || !(jobs.stop || jobs.restart))
		return result;
	remove_marker();
	result = libkjvm_open(&kjvm) ?: stop_if_asked(kjvm, name, &jobs);
	libkjvm_close(kjvm);
	return result == -ESRCH ? 0 : result;
}
