// SPDX-License-Identifier: GPL-2.0
/* The arguments and the handles of Inflater and Deflater. */
#include "natives/zip/zip.h"

static int init_span(struct kjvm_thread *thread, struct kjvm_span *span,
		     const union kjvm_slot *args, bool direct)
{
	if (!direct)
		return kjvm_span_of_array(thread, span, args);
	*span = kjvm_span_of_memory(args[0].j, args[2].i);
	return 0;
}

int kjvm_zip_call_init(struct kjvm_thread *thread, struct kjvm_zip_call *call,
		       const union kjvm_slot *args, bool direct_input, bool direct_output)
{
	int err = init_span(thread, &call->input, args, direct_input) ?:
		  init_span(thread, &call->output, args + 3, direct_output);

	if (err)
		return err;
	call->input_size = call->input.size;
	call->output_size = call->output.size;
	return 0;
}

void *kjvm_zip_borrow(struct kjvm_thread *thread, s64 handle, enum kjvm_node_kind kind)
{
	void *state = kjvm_fd_borrow_state(thread->vm, handle, kind);

	if (!state)
		kjvm_throw(thread, KJVM_InternalError, "zlib stream %lld is closed or busy",
			   handle);
	return state;
}

/* zlib allocates nothing outside its workspace, so freeing the state is enough. */
int kjvm_zip_end(struct kjvm_thread *thread, union kjvm_slot *args)
{
	if (kjvm_fd_close(thread->vm, args[0].j))
		return kjvm_throw(thread, KJVM_InternalError, "zlib stream %lld is closed or busy",
				  args[0].j);
	return 0;
}
