/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Every request of the device, by the header that defines it.
 *
 * X(NAME, name, the flags that it takes, which VM it is about) ties the number
 * KJVM_IOC_NAME to struct kjvm_ioc_name and to the handler kjvm_ioctl_name().
 * A VM_BY_ID request has the ID right after its struct kjvm_request.
 */
#ifndef KJVM_DEVICE_CALL_REQUESTS_H
#define KJVM_DEVICE_CALL_REQUESTS_H

#include "uapi/kjvm.h"

#define KJVM_CORE_REQUESTS(X)								\
	X(VERSION,		version,	0,			NO_VM)		\
	X(LIBRARY_QUERY,	library_query,	0,			NO_VM)		\
	X(LIBRARY_SUBMIT,	library_submit,	0,			NO_VM)		\
	X(CREATE,		create,		0,			NO_VM)		\
	X(SUBMIT_FILES,		submit_files,	0,			OWN_VM)		\
	X(RUN,			run,		0,			OWN_VM)		\
	X(WAIT,			wait,		KJVM_WAIT_NONBLOCK,	OWN_VM)		\
	X(WANTED_FILE,		wanted_file,	0,			OWN_VM)		\
	X(READ_OUTPUT,		read_output,	0,			OWN_VM)		\
	X(CLOSE_OUTPUT,		close_output,	0,			OWN_VM)		\
	X(WRITE_INPUT,		write_input,	KJVM_INPUT_END | KJVM_INPUT_AVAILABLE, OWN_VM)	\
	X(KILL,			kill,		0,			VM_BY_ID)	\
	X(LIST,			list,		0,			NO_VM)		\
	X(DESCRIBE,		describe,	0,			VM_BY_ID)	\
	X(STATS,		stats,		0,			VM_BY_ID)

/* Resident VMs */
#include "uapi/kjvm_resident.h"

#define KJVM_RESIDENT_FEATURES KJVM_FEATURE_RESIDENT
#define KJVM_RESIDENT_REQUESTS(X)							\
	X(FIND,			find,		KJVM_FIND_OWN,		NO_VM)		\
	X(PREPARE,		prepare,	0,			OWN_VM)		\
	X(COMMIT,		commit,		0,			OWN_VM)		\
	X(STATUS,		status,		0,			VM_BY_ID)	\
	X(HEALTH,		health,		0,			VM_BY_ID)	\
	X(STOP,			stop,		KJVM_STOP_NONBLOCK,	VM_BY_ID)	\
	X(PAUSE,		pause,		KJVM_PAUSE_RESUME,	VM_BY_ID)	\
	X(FOLLOW,		follow,		0,			VM_BY_ID)	\
	X(READ_LOG,		read_log,	KJVM_LOG_WAIT,		NO_VM)		\
	X(SEND,			send,		0,			VM_BY_ID)

/* Hooks */
#include "uapi/kjvm_bridge.h"
#include "uapi/kjvm_capture.h"
#include "uapi/kjvm_hooks.h"

#define KJVM_HOOKS_FEATURES (KJVM_FEATURE_HOOKS | KJVM_FEATURE_BRIDGE | KJVM_FEATURE_CAPTURE)
#define KJVM_HOOKS_REQUESTS(X)								\
	X(BRIDGE,		bridge,		0,			OWN_VM)		\
	X(CAPTURE,		capture,	KJVM_CAPTURE_DROPPED,	VM_BY_ID)	\
	X(READ_CAPTURE,		read_capture,	KJVM_CAPTURE_STOP,	NO_VM)		\
	X(EXEMPT,		exempt,		KJVM_EXEMPT_LINKER,	OWN_VM)		\
	X(HOOKS,		hooks,		0,			VM_BY_ID)

/* Inspection */
#include "uapi/kjvm_inspect.h"

#define KJVM_INSPECT_FEATURES KJVM_FEATURE_INSPECT
#define KJVM_INSPECT_REQUESTS(X)							\
	X(INSPECT,		inspect,	KJVM_INSPECT_LIVE | KJVM_INSPECT_SYNCHRONIZERS | \
						KJVM_INSPECT_AT_SHORTAGE, VM_BY_ID)	\
	X(READ_REPORT,		read_report,	0,			NO_VM)		\
	X(NATIVE_MEMORY,	native_memory,	KJVM_MEMORY_BASELINE,	VM_BY_ID)

/* Monitoring */
#include "uapi/kjvm_monitor.h"

#define KJVM_MONITOR_FEATURES KJVM_FEATURE_MONITOR
#define KJVM_MONITOR_REQUESTS(X)							\
	X(ACTIVITY,		activity,	0,			VM_BY_ID)	\
	X(PROFILE,		profile,	KJVM_PROFILE_ALL,	VM_BY_ID)

/* Questions */
#include "uapi/kjvm_questions.h"

#define KJVM_QUESTION_REQUESTS(X)							\
	X(ASK,			ask,		KJVM_ASK_STATEFUL,	VM_BY_ID)	\
	X(READ_REPLY,		read_reply,	0,			NO_VM)

/* The host's files */
#include "uapi/kjvm_paths.h"

#define KJVM_PATHS_REQUESTS(X)								\
	X(GRANT_PATH,		grant_path,	KJVM_PATH_WRITABLE | KJVM_PATH_FROZEN, OWN_VM)

/* A signed class library */
#include "uapi/kjvm_library.h"

#define KJVM_LIBRARY_REQUESTS(X)							\
	X(LIBRARY_LOAD,		library_load,	0,			NO_VM)

/* All together */

#define KJVM_FEATURES									\
	(KJVM_FEATURE_QUESTIONS |							\
	 KJVM_RESIDENT_FEATURES | KJVM_HOOKS_FEATURES | KJVM_INSPECT_FEATURES |		\
	 KJVM_MONITOR_FEATURES | KJVM_FEATURE_PATHS | KJVM_FEATURE_SIGNED_LIBRARY)

#define KJVM_REQUESTS(X)								\
	KJVM_CORE_REQUESTS(X) KJVM_RESIDENT_REQUESTS(X) KJVM_HOOKS_REQUESTS(X)		\
	KJVM_INSPECT_REQUESTS(X) KJVM_MONITOR_REQUESTS(X) KJVM_PATHS_REQUESTS(X)	\
	KJVM_LIBRARY_REQUESTS(X) KJVM_QUESTION_REQUESTS(X)

#endif
