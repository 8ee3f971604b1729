/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * Asking a running VM a question, which Java code answers. The rules of kjvm.h hold, and any VM
 * can be asked by those who may use its ID. An open file has one question at a time:
 *
 *	KJVM_IOC_ASK		hands it to a thread of the VM
 *	KJVM_IOC_READ_REPLY	waits for the reply
 *
 * The first word of a question names a service of the script API. These are the commands of
 * Script.onCommand():
 *
 *	"commands"			their names, as a string list
 *	"call", NAME, ARGUMENT...	runs one that takes no input
 *	"feed", NAME, ARGUMENT...	runs one, with the question's data as its input
 *
 * The service "gauges" runs the suppliers of Metrics.gauge(), and has an empty reply.
 */
#ifndef _UAPI_KJVM_QUESTIONS_H
#define _UAPI_KJVM_QUESTIONS_H

#include "kjvm.h"

#define KJVM_FEATURE_QUESTIONS	(1ULL << 5)

#define KJVM_QUESTION_MAX	(64U << 20)	/* bytes of data, and of a reply */
#define KJVM_QUESTIONS_AT_ONCE	32		/* for each VM */

/*
 * The question may change the script's state. A replacement of the VM first waits up to 5 s for
 * such questions to be answered. New ones wait for the replacement, and are refused if it succeeds.
 */
#define KJVM_ASK_STATEFUL	(1U << 0)

/**
 * struct kjvm_ioc_ask - KJVM_IOC_ASK: put a question to a VM
 * @request: KJVM_ASK_*
 * @id: which
 * @timeout_ms: how long the reply may take, or 0 for no limit
 * @words: a string list, which is not empty
 * @data: any bytes; may be empty
 *
 * The question and its reply count against the VM's memory limit (ENOMEM). After a refusal, the VM
 * has not seen the question. ESRCH means that the VM is not running, is being stopped or has been
 * replaced; EAGAIN that it is still booting; and EBUSY that it is paused or has no thread to spare.
 *
 * Asking again, or closing the file, abandons the file's earlier question. The VM finishes its
 * work on that one, and the reply is discarded.
 */
struct kjvm_ioc_ask {
	struct kjvm_request request;
	__u32 id;
	__u32 timeout_ms;
	struct kjvm_buffer words;
	struct kjvm_buffer data;
};

/* Unless the status is KJVM_REPLY_OK, the reply is a text that explains it. */
enum kjvm_reply_status {
	KJVM_REPLY_OK,
	KJVM_REPLY_THREW,	/* the text is a stack trace */
	KJVM_REPLY_UNKNOWN,	/* there is no such service or command */
	KJVM_REPLY_NEEDS_INPUT,	/* the command has not run; ask again with "feed" */
	KJVM_REPLY_TOO_LARGE,	/* the reply would exceed KJVM_QUESTION_MAX */
};

/**
 * struct kjvm_ioc_read_reply - KJVM_IOC_READ_REPLY: wait for the reply to this file's question
 * @request: no flags
 * @status: out: an enum kjvm_reply_status
 * @reserved: zero
 * @bytes: out: the reply
 *
 * The request can be made again after a signal (EINTR), or if the reply did not fit. Otherwise the
 * question is over, and the file has none (ENXIO). It fails with ETIMEDOUT, with ENOMEM if the VM
 * had no memory to answer, with ESRCH if the VM ended before it saw the question, and with
 * ECONNRESET if it ended afterwards.
 */
struct kjvm_ioc_read_reply {
	struct kjvm_request request;
	__u32 status;
	__u32 reserved;
	struct kjvm_answer bytes;
};

#define KJVM_IOC_ASK		KJVM_IOC(0x5a, ask)
#define KJVM_IOC_READ_REPLY	KJVM_IOC(0x5b, read_reply)

#endif
