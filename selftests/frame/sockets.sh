# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck disable=SC2154
#
# What the tests of sockets share. Each runs in a mount namespace of its own, in which the only host
# names are those of $names/hosts, and the only name server is the guest itself.

PATH=$PATH:/usr/sbin:/sbin
if in_guest && [ -z "${names-}" ]; then
	names=$(mktemp -d) exec unshare --mount "$0" "$@"
elif in_guest; then
	echo '127.0.0.1 localhost' >"$names/hosts"
	echo 'nameserver 127.0.0.1' >"$names/resolv.conf"
	mount --bind "$names/hosts" /etc/hosts
	[ ! -e /etc/resolv.conf ] || mount --bind "$names/resolv.conf" /etc/resolv.conf
fi

# serve OPTION... CLASS ARGUMENT...: starts the resident VM "server".
serve()
{
	trap 'kjvm stop server 2>/dev/null || true; end_background_jobs' EXIT
	run "${starter[@]}" kjvm start --name server --wait 300 --allow socket \
		-cp "$INPUTS/classes:$TOP/build/examples${jars:+:$jars}" "$@"
	expect_status 0
}

has_logged()
{
	kjvm logs server 2>/dev/null | grep -qxF -- "$1"
}

# clients ARGUMENT...: starts them in the background, and waits until they hold their connections.
clients()
{
	rm -f held
	"$INPUTS/clients" "$@" >held &
	wait_until grep -qs held held
}

memory_used()
{
	kjvm metrics server |
		awk '$1 ~ /^kjvm_kernel_memory_bytes/ { sum += $NF } END { print sum }'
}
