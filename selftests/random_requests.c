// SPDX-License-Identifier: GPL-2.0
/*
 * Random requests from several threads, on files that they share and replace. Most are well
 * formed, so that they get far, and the rest have a field damaged. The guest fails on any
 * complaint of the kernel's; the checks here are for what it would not notice.
 *
 * A round starts two VMs, which the threads then leave alive for a while. REQUESTS_SEED decides
 * what each thread asks, though not how they interleave, and REQUESTS_SECONDS for how long.
 */

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>

#include "device.h"
#include "device/call/requests.h"
#include "kselftest.h"

#define NR_THREADS	4	/* the last is not root */
#define NR_FILES	6
#define NR_SPARED	2	/* the first files hold the VMs that are left alive */
#define ROUND_LENGTH	1200	/* requests of each thread */
#define NOBODY		65534
#define PAGE		4096
#define ROOM		(KJVM_PROFILE_MIN_CAPACITY + PAGE)

/* Nothing else is mapped near, so a damaged address hits no data of the test or another thread. */
#define ROOM_OF(thread)	((char *)0x210000000000UL + ((unsigned long)(thread) << 36))

#define ONE_OF(first, ...) ({							\
	const typeof(first) choices[] = { first, __VA_ARGS__ };			\
	choices[below(ARRAY_SIZE(choices))];					\
})

enum request_index {
#define INDEX(NAME, ...) NAME,
	KJVM_REQUESTS(INDEX)
	NR_REQUESTS
};

enum subject { NO_VM, OWN_VM, VM_BY_ID };

static struct {
	const char *name;
	unsigned long number;
	__u32 flags;
	enum subject subject;
	atomic_long made, done;
} requests[] = {
#define ROW(NAME, name, flags, subject) { #NAME, KJVM_IOC_##NAME, flags, subject },
	KJVM_REQUESTS(ROW)
};

union arguments {
	struct kjvm_request request;
	struct kjvm_ioc_kill by_id;
#define MEMBER(NAME, name, ...) struct kjvm_ioc_##name name;
	KJVM_REQUESTS(MEMBER)
	__u32 words[64];
};

static int files[NR_FILES];
static atomic_uint newest_id, spared_ids[NR_SPARED];
static atomic_int nr_running, nr_wrong;
static struct kjvm_buffer target_class;
static unsigned long seed;

static __thread unsigned short state[3];
static __thread char *room_end;		/* a guard page follows */
static __thread bool is_root;

static long device_ioctl(int device, unsigned long number, void *argument)
{
	return ioctl(device, number, argument) ? -errno : 0;
}

static __u32 below(__u32 bound)
{
	return nrand48(state) % bound;
}

static bool one_in(__u32 times)
{
	return !below(times);
}

/* It ends at the guard page, so a write beyond its capacity gives EFAULT. */
static struct kjvm_answer answer_of(__u32 capacity)
{
	return (struct kjvm_answer){ (uintptr_t)room_end - capacity, capacity };
}

static struct kjvm_answer answer(void)
{
	return answer_of(ONE_OF(0, 1, 16, 17, 100, PAGE, 20000, ROOM));
}

static struct kjvm_buffer bytes(void)
{
	__u32 size = ONE_OF(0, 1, 2, 100, KJVM_INPUT_MAX, KJVM_INPUT_MAX + 1);

	return BYTES(room_end - size, size);
}

static __u32 any_id(void)
{
	if (one_in(2))
		return spared_ids[below(NR_SPARED)];
	return one_in(2) ? 0 : newest_id - below(4);
}

static struct kjvm_buffer options(void)
{
	return ONE_OF(LIST("-Xmx4m\0--name=one\0-XX:NativeMemoryTracking=summary"),
		      LIST("-Xmx4m\0--name=two\0-XX:+UseG1GC\0-XX:+HeapDumpOnOutOfMemoryError"),
		      LIST("-Xmx2m\0-XX:+UseConcMarkSweepGC\0-XX:LogSize=4k\0-verbose:gc"),
		      LIST("-Xmx4m\0--memory-limit=5m\0-XX:+HeapDumpOnOutOfMemoryError"),
		      LIST("-Xmx4m\0--cpu-limit=0.01\0--allow=net"),
		      LIST("-Xmx4m\0-XX:ThreadLimit=1"), LIST("--add-modules=absent"));
}

static struct kjvm_buffer file_specs(void)
{
	static __thread struct kjvm_file_spec specs[3];

	for (size_t i = 0; i < ARRAY_SIZE(specs); i++) {
		specs[i] = (struct kjvm_file_spec){
			.path = ONE_OF(STRING("/stub"), STRING("/stub/file"), STRING("/classes"),
				       STRING("/classes/Target.class"), STRING("/"), STRING("/..")),
			.flags = below(4),
			.error = one_in(8) ? below(5000) : 0,
		};
		if (!specs[i].flags)
			specs[i].data = one_in(2) ? target_class : bytes();
	}
	return BYTES(specs, sizeof(*specs) * (1 + below(ARRAY_SIZE(specs))));
}

static void fill_launchers(enum request_index index, union arguments *args)
{
	static __thread struct toy_library toy;

	switch (index) {
	case LIBRARY_SUBMIT:
		make_toy_library(&toy, "random");
		args->library_submit = toy.args;
		break;
	case CREATE:
		args->create.options = options();
		break;
	case SUBMIT_FILES:
		args->submit_files.files = file_specs();
		break;
	case RUN:
		args->run.main_class = one_in(4) ? bytes() : STRING("Target");
		args->run.arguments = one_in(4) ? bytes() : LIST("one\0two");
		args->run.properties = LIST("java.class.path=/classes\0user.dir=/");
		break;
	case WAIT:
		args->wait.wanted = below(32);
		break;
	case WANTED_FILE:
		args->wanted_file.path = answer();
		break;
	case READ_OUTPUT:
		args->read_output.records = answer();
		break;
	case CLOSE_OUTPUT:
		args->close_output.stream = below(5);
		break;
	case WRITE_INPUT:
		args->write_input.data = bytes();
		break;
	case PREPARE:
		args->prepare.replaces = one_in(2) ? any_id() : 0;
		break;
	case COMMIT:
		args->commit.grace_ms = below(20);
		break;
	default:
		break;
	}
}

static void fill_tools(enum request_index index, union arguments *args)
{
	switch (index) {
	case VERSION:
		args->version.release = answer();
		args->version.option_help = answer();
		break;
	case LIBRARY_QUERY:
		args->library_query.identity = answer();
		args->library_query.modules = answer();
		break;
	case LIST:
		args->list.ids = answer();
		break;
	case DESCRIBE:
		args->describe.options = answer();
		args->describe.main_class = answer();
		args->describe.properties = answer();
		break;
	case STATS:
		args->stats.values = answer();
		break;
	case FIND:
		args->find.name = ONE_OF(STRING("one"), STRING("two"), STRING("spared"), bytes());
		break;
	case STATUS:
		args->status.wait_ms = below(3);
		args->status.phase = below(5);
		args->status.name = answer();
		args->status.cause = answer();
		break;
	case STOP:
		args->stop.grace_ms = ONE_OF(0, 1, 30);
		args->stop.status = below(260);
		break;
	case READ_LOG:
		args->read_log.position = ONE_OF(0ULL, below(5000), ~0ULL);
		args->read_log.bytes = answer();
		args->read_log.cause = answer();
		break;
	case SEND:
		args->send.data = bytes();
		break;
	case ASK:
		args->ask.timeout_ms = ONE_OF(0, 1, 50);
		args->ask.words = ONE_OF(LIST("commands"), LIST("call\0absent"), LIST("feed"),
					 LIST("gauges"), bytes());
		args->ask.data = bytes();
		break;
	case READ_REPLY:
		args->read_reply.bytes = answer();
		break;
	case HOOKS:
		args->hooks.hooks = answer();
		break;
	case CAPTURE:
		args->capture.snap_length = ONE_OF(0, 1, KJVM_CAPTURE_MAX_SNAP_LENGTH);
		args->capture.buffer_size = ONE_OF(PAGE, KJVM_CAPTURE_MIN_BUFFER);
		break;
	case READ_CAPTURE:
		args->read_capture.packets = answer_of(one_in(4) ? PAGE : ROOM);
		break;
	case INSPECT:
		args->inspect.kind = below(KJVM_REPORT_METRICS + 2);
		args->inspect.patience_ms = ONE_OF(0, 1, 50);
		break;
	case READ_REPORT:
		args->read_report.bytes = answer();
		args->read_report.shortage = answer();
		break;
	case NATIVE_MEMORY:
		args->native_memory.now = answer();
		args->native_memory.baseline = answer();
		break;
	case ACTIVITY:
		args->activity.names = answer();
		args->activity.pauses = answer();
		args->activity.allocated = answer();
		args->activity.regions = answer();
		break;
	case PROFILE:
		args->profile.period = KJVM_PROFILE_MIN_PERIOD;
		args->profile.duration = below(5000);
		args->profile.samples = answer_of(one_in(4) ? ROOM : PAGE);
		break;
	default:
		break;
	}
}

/* Changes a word of the request, or the size in its number. */
static unsigned long damage(unsigned long number, union arguments *args)
{
	__u32 *word = &args->words[below(_IOC_SIZE(number) / sizeof(*word))];

	if (one_in(5))
		return _IOC(_IOC_READ | _IOC_WRITE, KJVM_IOC_TYPE, _IOC_NR(number) + one_in(8),
			    below(sizeof(*args)));
	*word = ONE_OF(0U, 1U, *word + 1, *word - 1, 1U << below(32), ~0U >> 1, ~0U);
	return number;
}

static bool is_spared(__u32 id)
{
	for (int i = 0; i < NR_SPARED; i++)
		if (id == spared_ids[i])
			return true;
	return false;
}

static void complain(enum request_index index, int error, const char *claim)
{
	if (nr_wrong++ < 10)
		ksft_print_msg("%s gave %d, and %s\n", requests[index].name, error, claim);
}

static void check(enum request_index index, const union arguments *args, int error, __u32 id)
{
	const char *text = (const char *)(uintptr_t)args->request.refusal;

	if (error == -EFAULT)
		complain(index, error, "all its addresses were good");
	else if (error && (!text[0] || !memchr(text, '\0', KJVM_REFUSAL_SIZE)))
		complain(index, error, "no text");
	else if (!error && !is_root && (index == LIBRARY_SUBMIT || is_spared(id)))
		complain(index, error, "was for root");
}

static void make_request(int file, enum request_index index, bool sparing)
{
	unsigned long number = requests[index].number;
	union arguments args = {};
	bool damaged = one_in(5);
	char *text = room_end - ROOM - KJVM_REFUSAL_SIZE;
	__u32 id = 0;
	int error;

	/* Root's could replace the library that the other tests need. */
	if (index == LIBRARY_SUBMIT && is_root)
		return;
	fill_launchers(index, &args);
	fill_tools(index, &args);
	if (requests[index].subject == VM_BY_ID)
		args.by_id.id = id = any_id();
	if (sparing && (index == KILL || index == STOP) && (id ? is_spared(id) : file < NR_SPARED))
		return;
	args.request = (struct kjvm_request){
		(uintptr_t)text, KJVM_REFUSAL_SIZE,
		one_in(3) ? 0 : nrand48(state) & requests[index].flags,
	};
	/* A damaged number must not turn a query into a submission, either. */
	if (damaged)
		number = damage(number, &args);
	if (is_root && _IOC_NR(number) == _IOC_NR(KJVM_IOC_LIBRARY_SUBMIT))
		return;
	memset(text, 0, KJVM_REFUSAL_SIZE);

	error = device_ioctl(files[file], number, &args);
	requests[index].made++;
	if (damaged)
		return;
	requests[index].done += !error;
	check(index, &args, error, id);
	if (!error && index == CREATE)
		newest_id = args.create.id;
}

/* Closes the old file, perhaps under another thread's request. */
static void replace_file(int file)
{
	int fresh = open(KJVM_DEVICE_PATH, O_RDWR);

	if (fresh < 0)
		ksft_exit_fail_perror(KJVM_DEVICE_PATH);
	while (dup2(fresh, files[file]) < 0)
		;
	close(fresh);
}

static void *make_requests(void *argument)
{
	unsigned long number = (uintptr_t)argument, mixed = seed * 1000003 + number * 7919;

	memcpy(state, &mixed, sizeof(state));
	room_end = ROOM_OF(number % NR_THREADS) + ROOM + PAGE;
	is_root = number % NR_THREADS != NR_THREADS - 1;
	/* The C library's function would change all threads. */
	if (!is_root && syscall(SYS_setresuid, NOBODY, NOBODY, NOBODY))
		ksft_exit_fail_perror("setresuid");
	for (int step = 0; step < ROUND_LENGTH; step++) {
		bool sparing = step < ROUND_LENGTH * 3 / 4;
		int file = below(NR_FILES);

		if (is_root && one_in(25) && !(sparing && file < NR_SPARED))
			replace_file(file);
		else if (one_in(40))
			poll(&(struct pollfd){ files[file], POLLIN | POLLOUT | POLLPRI }, 1, 1);
		else
			make_request(file, one_in(20) ? CREATE : below(NR_REQUESTS), sparing);
	}
	nr_running--;
	return NULL;
}

/* Returns the ID of a VM that has come to its main(). The first is resident. */
static __u32 start_target(int file, struct kjvm_buffer options)
{
	struct kjvm_ioc_status status = { .wait_ms = 600000, .phase = KJVM_PHASE_READY };
	struct kjvm_file_spec class_file = { STRING("/classes/Target.class"), target_class };
	int device = files[file], id;

	replace_file(file);
	id = create(device, options);
	if (id < 0 || (!file && ask(device, KJVM_IOC_PREPARE, &(struct kjvm_ioc_prepare){})) ||
	    submit(device, class_file) ||
	    submit_empty(device, "/stub", KJVM_FILE_FOLDER | KJVM_FILE_STUB) ||
	    run(device, "Target", NOTHING, LIST("java.class.path=/classes\0user.dir=/")) ||
	    ask(device, KJVM_IOC_STATUS, &status) || status.phase != KJVM_PHASE_READY)
		ksft_exit_fail_msg("a VM did not start: %s%s\n", refusal, read_output(device));
	newest_id = id;
	return id;
}

/* Returns how many VMs are left after that. */
static int end_all_vms(void)
{
	__u32 ids[256];
	struct kjvm_ioc_list list = { .ids = ANSWER(ids) };

	for (int file = 0; file < NR_FILES; file++)
		replace_file(file);
	ask(files[0], KJVM_IOC_LIST, &list);
	for (__u32 i = 0; i < list.ids.size / sizeof(*ids) && i < ARRAY_SIZE(ids); i++)
		ask(files[0], KJVM_IOC_STOP, &(struct kjvm_ioc_stop){ .id = ids[i] });
	return ask(files[0], KJVM_IOC_LIST, &list) ?: list.ids.size / sizeof(*ids);
}

static void play_round(unsigned long round)
{
	static const char * const collectors[] = {
		"Serial", "G1", "Parallel", "ConcMarkSweep", "ParNew",
	};
	pthread_t threads[NR_THREADS];
	char list[128];

	for (int file = 0; file < NR_SPARED; file++) {
		int nth = round * NR_SPARED + file;
		int size = sprintf(list, "-Xmx8m%c-XX:+Use%sGC%c%s", 0,
				   collectors[nth % ARRAY_SIZE(collectors)], 0,
				   file ? "-XX:NativeMemoryTracking=summary" : "--name=spared");

		spared_ids[file] = start_target(file, BYTES(list, size + 1));
	}
	nr_running = NR_THREADS;
	for (int i = 0; i < NR_THREADS; i++)
		pthread_create(&threads[i], NULL, make_requests, (void *)(round * NR_THREADS + i));
	/* Some requests would wait for ever. */
	while (nr_running) {
		usleep(20000);
		for (int i = 0; i < NR_THREADS; i++)
			pthread_kill(threads[i], SIGUSR1);
	}
	for (int i = 0; i < NR_THREADS; i++)
		pthread_join(threads[i], NULL);
}

static void interrupt(int signal)
{
}

static void set_up(void)
{
	static char class_file[1 << 14];
	int file = open("classes/Target.class", O_RDONLY);

	target_class = BYTES(class_file, read(file, class_file, sizeof(class_file)));
	close(file);
	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = interrupt }, NULL);
	for (int i = 0; i < NR_THREADS; i++)
		if (mmap(ROOM_OF(i), ROOM + PAGE, PROT_READ | PROT_WRITE,
			 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) == MAP_FAILED)
			ksft_exit_fail_perror("mmap");
	for (int i = 0; i < NR_FILES; i++)
		files[i] = open(KJVM_DEVICE_PATH, O_RDWR);
}

int main(void)
{
	time_t end = time(NULL) + atoi(getenv("REQUESTS_SECONDS") ?: "0");
	unsigned long round = 0, made = 0, kinds_done = 0;
	int left;

	seed = strtoul(getenv("REQUESTS_SEED") ?: "1", NULL, 0);
	ksft_print_header();
	ksft_set_plan(3);
	ksft_print_msg("the seed is %lu\n", seed);
	set_up();
	do {
		play_round(round++);
		left = end_all_vms();
	} while (!left && !nr_wrong && time(NULL) < end);

	for (int i = 0; i < NR_REQUESTS; i++) {
		made += requests[i].made;
		kinds_done += !!requests[i].done;
		if (!requests[i].done && i != LIBRARY_SUBMIT && i != LIBRARY_LOAD)
			ksft_print_msg("no %s succeeded\n", requests[i].name);
	}
	ksft_print_msg("%lu requests in %lu rounds, with %u VMs so far\n", made, round, newest_id);
	ksft_test_result(!nr_wrong, "answers_keep_to_their_room_and_their_user\n");
	ksft_test_result(!left, "every_vm_can_be_ended\n");
	ksft_test_result(kinds_done >= NR_REQUESTS * 3 / 4, "most_kinds_of_request_got_through\n");
	ksft_finished();
}
