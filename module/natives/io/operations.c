// SPDX-License-Identifier: GPL-2.0
/* Deciding whether an operation is for the host's files or for the VM's own tree. */
#include "natives/io/operations.h"
#include "natives/io/tree.h"
#include "natives/natives.h"
#include "natives/net/net.h"
#include "runtime/thread/threads.h"

static void abandon(void *thread)
{
	kjvm_leave_killed_vm(thread);
}

s64 kjvm_call_host(struct kjvm_thread *thread, struct kjvm_host_call *call)
{
	s64 result;

	kjvm_enter_safe_region(&thread->mutator);
	result = kjvm_host_perform(thread->vm->sandbox, call, abandon, thread);
	if (kjvm_leave_safe_region(&thread->mutator))
		return -EINTR;
	return result < 0 ? kjvm_known_error(max_t(s64, result, S32_MIN)) : result;
}

static bool gives_text(const struct kjvm_file_request *request)
{
	return request->op == KJVM_FILE_READ_LINK || request->op == KJVM_FILE_REAL_PATH ||
	       request->op == KJVM_FD_NEXT_NAME;
}

static s64 finish(struct kjvm_thread *thread, const struct kjvm_file_request *request, s64 result,
		  struct kjvm_name text)
{
	if (result < 0 || !gives_text(request))
		return result;
	if (!text.length && request->op == KJVM_FD_NEXT_NAME)
		return kjvm_return_ref(thread, KJVM_NULL);
	if (request->flags & KJVM_AS_STRING)
		return kjvm_return_new(thread, kjvm_new_string(thread, text));
	return kjvm_return_new(thread, kjvm_new_bytes(thread, text.bytes, text.length));
}

/* As in java.io, a path that cannot be followed to its end still has a canonical form. */
static s64 finish_path(struct kjvm_thread *thread, const struct kjvm_file_request *request,
		       s64 result, struct kjvm_path *path, struct kjvm_name text)
{
	if (result < 0 && request->flags & KJVM_MAY_BE_MISSING && !kjvm_is_status(result) &&
	    result != -ELOOP && result != -ENAMETOOLONG) {
		kjvm_path_normalize(path);
		return finish(thread, request, 0, kjvm_path_name(path));
	}
	return finish(thread, request, result, text);
}

static s64 on_tree(struct kjvm_thread *thread, struct kjvm_file_request *request,
		   struct kjvm_path *path, bool is_above_grant)
{
	struct kjvm_name text = {};
	s64 result = kjvm_tree_on_path(thread, request, path, is_above_grant, &text);

	return finish_path(thread, request, result, path, text);
}

static s64 ask_host(struct kjvm_thread *thread, struct kjvm_file_request *request,
		    struct kjvm_host_call *call, struct kjvm_name *text)
{
	s64 result;

	call->request = *request;
	result = kjvm_call_host(thread, call);
	request->status = call->request.status;
	*text = (struct kjvm_name){ (const char *)call->data, result };
	return result;
}

static s64 on_host_or_tree(struct kjvm_thread *thread, struct kjvm_file_request *request,
			   struct kjvm_host_call *call)
{
	struct kjvm_name text;
	s64 result;

	if (kjvm_is_own_device(&call->path))
		return on_tree(thread, request, &call->path, false);
	result = ask_host(thread, request, call, &text);
	if (result != -EACCES || !call->refusal)
		return finish_path(thread, request, result, &call->path, text);
	if (call->refusal == KJVM_REFUSED_WRITE)
		return kjvm_refuse_change(thread, request, &call->path);
	return on_tree(thread, request, &call->path, call->refusal == KJVM_REFUSED_ON_THE_WAY);
}

static s64 on_path_without_grants(struct kjvm_thread *thread, struct kjvm_file_request *request,
				  struct kjvm_path_source source)
{
	struct kjvm_path *path = kjvm_alloc(thread->vm->account, KJVM_USE_INTERNAL, sizeof(*path));
	s64 result;

	if (!path)
		return -ENOMEM;
	result = kjvm_path_fill(thread, path, source) ?: on_tree(thread, request, path, false);
	kjvm_free(path);
	return result;
}

s64 kjvm_on_paths(struct kjvm_thread *thread, struct kjvm_file_request *request,
		  struct kjvm_path_source path, const struct kjvm_path_source *other)
{
	struct kjvm_sandbox *sandbox = thread->vm->sandbox;
	struct kjvm_host_call *call;
	s64 result;

	if (!sandbox->host)
		return on_path_without_grants(thread, request, path);
	call = kjvm_host_get_call(sandbox);
	if (!call)
		return -ENOMEM;
	result = kjvm_path_fill(thread, &call->path, path);
	if (!result && other)
		result = kjvm_path_fill(thread, &call->other, *other);
	result = result ?: on_host_or_tree(thread, request, call);
	kjvm_host_put_call(sandbox, call);
	return result;
}

static s64 on_host_fd(struct kjvm_thread *thread, struct kjvm_file_request *request)
{
	struct kjvm_sandbox *sandbox = thread->vm->sandbox;
	struct kjvm_host_call *call = kjvm_host_get_call(sandbox);
	struct kjvm_name text;
	s64 result;

	if (!call)
		return -ENOMEM;
	result = ask_host(thread, request, call, &text);
	if (result == -EACCES && call->refusal)
		result = kjvm_lacks_grant(thread, -KJVM_EUNWRITABLE, KJVM_NAME(""));
	result = finish(thread, request, result, text);
	kjvm_host_put_call(sandbox, call);
	return result;
}

s64 kjvm_on_fd(struct kjvm_thread *thread, struct kjvm_file_request *request)
{
	struct kjvm_name text = {};
	s64 result;

	if (request->op == KJVM_QUEUE_CREATE && !thread->vm->sandbox->host)
		return kjvm_lacks_grant(thread, -KJVM_EOUTSIDE, KJVM_NAME("for a folder to watch"));
	if (request->op == KJVM_QUEUE_CREATE || kjvm_is_host_fd(thread, request->fd))
		return on_host_fd(thread, request);
	result = kjvm_tree_on_fd(thread, request, &text);
	return finish(thread, request, result, text);
}

int kjvm_close(struct kjvm_thread *thread, int fd)
{
	if (kjvm_is_socket_fd(thread, fd))
		return kjvm_net_close(thread, fd);
	return kjvm_on_fd(thread, KJVM_OP(FD_CLOSE, .fd = fd));
}

s64 kjvm_seek(struct kjvm_thread *thread, int fd, s64 offset, bool relative)
{
	return kjvm_on_fd(thread, KJVM_OP(FD_SEEK, .fd = fd, .offset = offset,
					  .flags = relative ? KJVM_RELATIVE : 0));
}

s64 kjvm_fd_size(struct kjvm_thread *thread, int fd)
{
	struct kjvm_file_request *request = KJVM_OP(FD_STAT, .fd = fd);

	return kjvm_on_fd(thread, request) ?: max(request->status.size, 0LL);
}
