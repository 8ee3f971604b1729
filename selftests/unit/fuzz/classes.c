// SPDX-License-Identifier: GPL-2.0
/*
 * Class files. One that the parser accepts goes to a whole VM, where inputs/fuzz/Driver.java has
 * it defined, verified, translated and run. The VM stays for many inputs, unless one ends it.
 */
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "classes.h"
#include "exec/translate/translate.h"
#include "gc/driver/verify.h"
#include "lib/libkjvm.h"
#include "natives/natives.h"

/* The end of a VM is when its account shows a leak. */
#define INPUTS_PER_VM	20000

/* For an input that waits for ever. One that computes for ever is stopped by probes.c. */
#define PATIENCE_SECONDS 5

static const char *const vm_options[] = {
	"-XX:+UseSerialGC", "-Xmx16m", "-Xss64k", "-XX:ThreadLimit=16", "-XX:GCALotInterval=20000",
	"-XX:+VerifyTranslation",
};

/* The fuzzer's thread and the driver's take turns, by the two semaphores. */
static struct {
	struct libkjvm *handle;		/* NULL while there is no VM */
	struct kjvm_sandbox *sandbox;
	pthread_t server;
	sem_t input_ready, driver_idle;
	struct kjvm_bytes input;
	bool accepted, ended;
	int status;
	u32 nr_inputs;
} vm;

static struct kjvm_account parser_account;

const struct kjvm_classfile *parse_class(const u8 *data, size_t size)
{
	const struct kjvm_classfile *file;
	struct kjvm_error error = {};
	int err = kjvm_classfile_parse(&parser_account, data, size, 0, &error, &file);

	if (!err)
		return file;
	REQUIRE(error.text[0], "error %d has no text", err);
	REQUIRE(!atomic64_read(&parser_account.total), "the parser leaks");
	return NULL;
}

/* static native byte[] next() */
static int next(struct kjvm_thread *thread, union kjvm_slot *args)
{
	vm.sandbox = thread->vm->sandbox;
	kjvm_enter_safe_region(&thread->mutator);
	sem_post(&vm.driver_idle);
	while (sem_wait(&vm.input_ready))
		;
	return kjvm_leave_safe_region(&thread->mutator) ?:
	       kjvm_return_new(thread, kjvm_new_bytes(thread, vm.input.data, vm.input.length));
}

/*
 * static native void translate(Class<?> subject), which verifies it first. The translator has a
 * data flow of its own. If that finds fault with verified code, one of the two is wrong.
 */
static int translate(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_class *class = kjvm_mirrored(thread, args[0].ref);
	const char *why = thread->thrown.message.text;
	int status = kjvm_link_class(thread, class);

	if (status)
		return status;
	vm.accepted = true;
	for (u32 i = 0; i < class->nr_methods && !status; i++)
		if (class->methods[i].info->code)
			status = kjvm_translate(thread, &class->methods[i]);
	REQUIRE(status != -KJVM_THROWN || strstr(why, ": it has over ") || strstr(why, "the limit") ||
		strlen(why) == sizeof(thread->thrown.message.text) - 1, "%s", why);
	return status;
}

const struct kjvm_native *__real_kjvm_find_native(const struct kjvm_method *method);

const struct kjvm_native *__wrap_kjvm_find_native(const struct kjvm_method *method)
{
	static const struct kjvm_native natives[] = { { .call = next }, { .call = translate } };

	if (method->class->loader->kind != KJVM_LOADER_APPLICATION || method->info->code)
		return __real_kjvm_find_native(method);
	return &natives[kjvm_name_is(method->info->name, "translate")];
}

static void *serve(void *unused)
{
	vm.status = libkjvm_serve(vm.handle, -1, -1, STDERR_FILENO, -1);
	WRITE_ONCE(vm.ended, true);
	sem_post(&vm.driver_idle);
	return NULL;
}

static void start_vm(void)
{
	struct libkjvm_launch *launch;

	memset(&vm, 0, sizeof(vm));
	sem_init(&vm.input_ready, 0, 0);
	sem_init(&vm.driver_idle, 0, 0);
	REQUIRE(!libkjvm_open(&vm.handle) && !libkjvm_launch_new(&launch), "%s", libkjvm_error());
	for (size_t i = 0; i < ARRAY_SIZE(vm_options); i++)
		libkjvm_launch_add_option(launch, vm_options[i]);
	libkjvm_launch_add_class_path(launch, "classes:neighbours", LIBKJVM_CLASS_PATH_EAGER);
	libkjvm_launch_set_main_class(launch, "Driver");
	reset_probes(0);
	REQUIRE(libkjvm_create(vm.handle, launch) >= 0 && !libkjvm_run(vm.handle, launch), "%s",
		libkjvm_error());
	libkjvm_launch_free(launch);
	pthread_create(&vm.server, NULL, serve, NULL);
	while (sem_wait(&vm.driver_idle))
		;
	REQUIRE(!READ_ONCE(vm.ended), "the driver has ended with status %d", vm.status);
}

/* If a kill does not end the VM, this hangs, and that is a finding too. */
static void stop_vm(void)
{
	if (!vm.handle)
		return;
	kjvm_sandbox_kill(vm.sandbox);
	sem_post(&vm.input_ready);
	pthread_join(vm.server, NULL);
	REQUIRE(vm.status != KJVM_CORRUPT_HEAP_STATUS, "the heap is corrupt");
	libkjvm_close(vm.handle);
	vm.handle = NULL;
}

/* Returns whether the driver is ready for more. */
static bool hand_over(const u8 *data, size_t size)
{
	struct timespec deadline = { time(NULL) + PATIENCE_SECONDS };
	u32 sum = 0;

	for (size_t i = 0; i < size; i++)
		sum = sum * 31 + data[i];
	reset_probes(sum);
	vm.input = (struct kjvm_bytes){ data, size };
	vm.accepted = false;
	sem_post(&vm.input_ready);
	while (sem_timedwait(&vm.driver_idle, &deadline))
		if (errno != EINTR)
			return false;
	return !READ_ONCE(vm.ended);
}

static bool run(const uint8_t *data, size_t size)
{
	const struct kjvm_classfile *file = parse_class(data, size);

	if (!file)
		return false;
	kjvm_classfile_free(file);
	if (!vm.handle)
		start_vm();
	if (!hand_over(data, size) || ++vm.nr_inputs == INPUTS_PER_VM)
		stop_vm();
	return vm.accepted;
}

/* The first VM also loads the module, which the parser needs. */
static void start(void)
{
	libkjvm_on_warning(NULL, NULL);
	start_vm();
	kjvm_account_init(&parser_account, S64_MAX);
}

const struct fuzz_target fuzz_classes = { "classes", start, run, mutate_class, stop_vm };
