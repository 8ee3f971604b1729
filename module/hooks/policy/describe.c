// SPDX-License-Identifier: GPL-2.0
/* What each security hook says about a request, and which requests are never judged. */
#include <linux/binfmts.h>
#include <linux/cred.h>
#include <linux/in.h>
#include <linux/mm.h>
#include <linux/net.h>
#include <linux/slab.h>
#include <linux/un.h>

#include "hooks/policy/describe.h"
#include "hooks/policy/files.h"
#include "hooks/trace/process.h"
#include "lib/compat.h"

/* The kernel takes an IPv6 address that ends before its scope. */
#define SHORTEST_IPV6_ADDRESS offsetof(struct sockaddr_in6, sin6_scope_id)

const struct file *kjvm_file_of_hook(enum kjvm_action action, const u64 *args)
{
	if (action == KJVM_OPEN)
		return (const struct file *)args[0];
	return action == KJVM_EXEC ? ((const struct linux_binprm *)args[0])->file : NULL;
}

static bool has_name(const struct file *file, const char *name, size_t length)
{
	bool same;

	rcu_read_lock();
	same = !strncmp(READ_ONCE(file->f_path.dentry->d_name.name), name, length);
	rcu_read_unlock();
	return same;
}

static bool is_tool(const struct file *file)
{
	return file && has_name(file, KBUILD_MODNAME, sizeof(KBUILD_MODNAME));
}

/*
 * Root must be able to run "kjvm stop" whatever a policy does. That takes starting the tool,
 * starting its dynamic linker, and all that the tool then opens. The tool is known by its name, so
 * that this holds after an upgrade too. Root gains nothing by giving that name to another program,
 * because it could stop the policy anyway.
 */
static bool serves_the_tool(enum kjvm_action action, const struct file *file)
{
	const struct cred *cred = current_cred();
	bool runs_tool;

	if (!uid_eq(cred->uid, GLOBAL_ROOT_UID) || !uid_eq(cred->euid, GLOBAL_ROOT_UID) ||
	    cred->user_ns != &init_user_ns || !cap_raised(cred->cap_effective, CAP_SYS_ADMIN) ||
	    !current->mm)
		return false;
	if (action == KJVM_EXEC)
		return is_tool(file);
	if (file->f_flags & __FMODE_EXEC && (is_tool(file) || has_name(file, "ld-", strlen("ld-"))))
		return true;
	rcu_read_lock();
	runs_tool = is_tool(rcu_dereference(current->mm->exe_file));
	rcu_read_unlock();
	return runs_tool;
}

/* An overlay opens the file beneath it too, after its own file has been judged. */
bool kjvm_is_exempt(enum kjvm_action action, const struct file *file)
{
	return file && (file->f_mode & FMODE_BACKING || serves_the_tool(action, file));
}

static bool describe_file(struct kjvm_access *request, const struct file *file,
			  struct kjvm_path_buffer *buffer)
{
	char *path = kjvm_resolve_path(&file->f_path, buffer->small, sizeof(buffer->small));

	if (IS_ERR(path)) {
		buffer->large = kmalloc(PATH_MAX, GFP_KERNEL);
		if (buffer->large)
			path = kjvm_resolve_path(&file->f_path, buffer->large, PATH_MAX);
		if (IS_ERR(path))
			return false;
	}
	request->dentry = file->f_path.dentry;
	request->path = path;
	request->path_length = strlen(path);
	/* O_TRUNC empties a file even if it is opened only for reading. */
	request->facts[KJVM_FACT_MODE] = (__force u32)(file->f_mode & (FMODE_READ | FMODE_WRITE)) |
					 (file->f_flags & O_TRUNC ? (__force u32)FMODE_WRITE : 0);
	return true;
}

static void describe_ipv4(u64 *facts, __be32 address)
{
	facts[KJVM_FACT_FAMILY] = AF_INET;
	facts[KJVM_FACT_ADDRESS_LOW] = ntohl(address);
}

/* An IPv4 address in its mapped form reaches the same peer, so it is given as that address. */
static void describe_ipv6(u64 *facts, const struct in6_addr *address)
{
	u64 high = get_unaligned_be64(address), low = get_unaligned_be64(address->s6_addr + 8);

	if (!high && upper_32_bits(low) == 0xffff) {
		describe_ipv4(facts, address->s6_addr32[3]);
		return;
	}
	facts[KJVM_FACT_FAMILY] = AF_INET6;
	facts[KJVM_FACT_ADDRESS_HIGH] = high;
	facts[KJVM_FACT_ADDRESS_LOW] = low;
}

/* An abstract name starts with a NUL, which is shown as "@". */
static void describe_unix(struct kjvm_access *request, const char *name, u32 length, char *to)
{
	length = min_t(u32, length, UNIX_PATH_MAX);
	memcpy(to, name, length);
	if (length && !to[0])
		to[0] = '@';
	else
		length = strnlen(to, length);
	request->facts[KJVM_FACT_FAMILY] = AF_UNIX;
	request->path_length = length;
}

/* The hook comes before the protocol has checked the address, so it may be too short. */
static void describe_socket(struct kjvm_access *request, enum kjvm_action action, const u64 *args,
			    struct kjvm_path_buffer *buffer)
{
	const struct socket *socket = (const struct socket *)args[0];
	const struct sockaddr_in6 *six = (const void *)args[1];
	const struct sockaddr_in *four = (const void *)args[1];
	const struct sockaddr_un *local = (const void *)args[1];
	int length = args[2], family = length >= (int)sizeof(sa_family_t) ? four->sin_family : 0;
	u64 *facts = request->facts;

	/* For old programs' sake, an IPv4 socket can be bound to an address without a family. */
	if (family == AF_UNSPEC && action == KJVM_BIND && socket->ops->family == AF_INET)
		family = AF_INET;
	request->path = buffer->small;
	facts[KJVM_FACT_SOCKET_TYPE] = socket->type;
	if (family == AF_INET && length >= (int)sizeof(*four))
		describe_ipv4(facts, four->sin_addr.s_addr);
	else if (family == AF_INET6 && length >= (int)SHORTEST_IPV6_ADDRESS)
		describe_ipv6(facts, &six->sin6_addr);
	else if (family == AF_UNIX)
		describe_unix(request, local->sun_path, length - sizeof(sa_family_t),
			      buffer->small);
	if (facts[KJVM_FACT_FAMILY] == AF_INET || facts[KJVM_FACT_FAMILY] == AF_INET6)
		facts[KJVM_FACT_PORT] = ntohs(four->sin_port);
}

bool kjvm_describe_request(struct kjvm_access *request, enum kjvm_action action, const u64 *args,
			   struct kjvm_path_buffer *buffer)
{
	const struct file *file = kjvm_file_of_hook(action, args);
	const struct cred *cred = current_cred();

	memcpy(request->comm, current->comm, sizeof(request->comm));
	request->facts[KJVM_FACT_UID] = __kuid_val(cred->uid);
	request->facts[KJVM_FACT_EUID] = __kuid_val(cred->euid);
	request->facts[KJVM_FACT_GID] = __kgid_val(cred->gid);
	rcu_read_lock();
	request->facts[KJVM_FACT_CGROUP_ID] = kjvm_current_cgroup_id();
	rcu_read_unlock();
	if (file)
		return describe_file(request, file, buffer);
	describe_socket(request, action, args, buffer);
	return true;
}
