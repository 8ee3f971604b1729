/* SPDX-License-Identifier: GPL-2.0 */
/* A stand-in for the runtime: classes from packs, loaded by name when the verifier asks. */
#ifndef KJVM_TEST_WORLD_H
#define KJVM_TEST_WORLD_H

#include "lib/containers/table.h"
#include "sandbox/memory/account.h"
#include "verify/verify.h"

#define WORLD_ABSENT	ENOENT
#define WORLD_PENDING	EAGAIN
#define WORLD_KILLED	EINTR

/* A record of a pack; see inputs/verifier/Packs.java. */
struct record {
	struct kjvm_entry entry;	/* named by the record's label */
	struct kjvm_bytes bytes;
	const struct kjvm_classfile *file;
	const struct record *super;
	bool loading;
	unsigned long asked_for_by;	/* the number of the last subject that has asked for it */
};

struct pack {
	u8 *contents;
	size_t size;
	struct record *classes;
	size_t count;
};

struct world {
	struct kjvm_account account;	/* pays for the classes on the class path */
	struct kjvm_account subject_account;	/* and for everything about a subject */
	struct kjvm_table class_path;
	struct pack jdk, libraries, fixtures, samples, cases;
	struct record *subject;		/* goes before the class path */
	struct kjvm_error error;

	bool inferring;			/* use type inference, whatever the version */
	bool slow_loader;		/* a subject's first request for a class is pending */
	bool skip_absent;		/* pass over the methods that need an absent class */
	unsigned long subjects, loads, ticks, kill_at_tick, retries, methods_skipped;
};

void world_open(struct world *world);
void world_close(struct world *world);
struct kjvm_bytes world_sample(struct world *world, const char *label);

/* Parses, loads the superclasses and verifies. Returns the first refusal, or 0. */
int world_judge(struct world *world, struct kjvm_bytes bytes, bool hidden);

/* Java's name for what world_judge() returned, or NULL. */
const char *world_verdict(int code);

#endif
