#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# --allow socket gives a program the JDK's sockets, with no more rights than its starter has.
#
# packages: libnetty-java openssl iproute2

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"
# shellcheck source=selftests/frame/orders.sh
. "$(dirname "$0")/frame/orders.sh"
# shellcheck source=selftests/frame/sockets.sh
. "$(dirname "$0")/frame/sockets.sh"

test_without_the_grant_the_exception_names_it()
{
	local lacks='the program lacks --allow socket'

	try Try 'bind 7000' 'connect /run/x' selector 'find some.test'
	expect_lines "SocketException: Permission denied; $lacks" \
		"SocketException: Permission denied; $lacks" "IOException: Permission denied; $lacks" \
		"UnknownHostException: some.test: $lacks"
}

guest_test_the_socket_apis_behave_as_on_stock_java()
{
	try --allow socket --allow-write . Tour "$PWD"
	diff "$INPUTS/tour.expected" stdout
}

guest_test_a_unix_socket_needs_its_path_granted_for_writing()
{
	local lacks='Permission denied; the program lacks --allow-write'

	mkdir shared readable secret
	ln -s ../secret/socket shared/link
	serve --allow-write secret Try "greet $PWD/secret/socket hello"
	try --allow socket --allow-write shared --allow-read readable --allow-read secret Try \
		'bind shared/own' 'connect shared/own' 'bind readable/own' \
		'bind shared/../secret/own' 'connect secret/socket' 'connect shared/link'
	expect_lines ok ok "BindException: $lacks readable" "BindException: $lacks secret" \
		"ConnectException: $lacks secret/socket" "ConnectException: $lacks secret/socket"
	try --allow socket --allow-write secret/socket Try 'connect secret/socket'
	expect_lines ok
}

guest_test_sockets_have_the_starters_network_and_rights()
{
	serve Try 'greet 7000 hello'
	# shellcheck disable=SC2016
	starter=(unshare --net sh -c 'ip link set lo up && exec "$@"' sh
		setpriv --bounding-set -net_bind_service)
	try --allow socket Try 'connect 7000' 'bind 7000' 'bind 80'
	expect_lines 'ConnectException: Connection refused' ok 'BindException: Permission denied'
	expect_refusal 'confined by Landlock' "$INPUTS/landlocked" \
		kjvm run --allow socket -cp "$INPUTS/classes" Try 'connect 7000'
}

has_restarted()
{
	dmesg | grep -q "VM $1 (server) has been restarted"
}

guest_test_no_client_is_refused_during_a_replacement_or_a_restart()
{
	local knocker id

	serve Try 'greet 7000 old'
	"$INPUTS/clients" knock 7000 enough >answers &
	knocker=$!
	wait_until grep -q old answers
	serve --replace Try 'greet 7000 new'
	id=$(<stdout)
	wait_until grep -q new answers
	touch enough
	expect_end $knocker 0
	expect_equal "$(uniq answers | xargs)" 'old new' 'the greetings'

	# A connection that the program has accepted dies with it, so these come after the crash.
	kjvm send server crash
	wait_until eval "dmesg | grep -q 'VM $id (server) is down'"
	expect_equal "$(cat </dev/tcp/127.0.0.1/7000)" new 'the greeting after the crash'
	wait_until has_restarted "$id"
	kjvm stop server
	expect_failure 'Connection refused' "$INPUTS/clients" knock 7000 never
}

run_tests
