#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The script API as a Maven artifact, and the example project. Maven has run on the host by now.
#
# packages: maven libmaven-compiler-plugin-java libmaven-jar-plugin-java
# packages: libmaven-resources-plugin-java libsurefire-java junit5 libgoogle-gson-java

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"

artifact=$INPUTS/repository/kjvm/kjvm-api

test_the_artifact_has_classes_sources_and_javadoc_under_both_versions()
{
	local release version

	release=$(sed -n 's/^#define KJVM_RELEASE "\(.*\)"/\1/p' "$TOP/module/lib/release.h")
	for version in "$release" debian; do
		set -- "$artifact/$version/kjvm-api-$version"
		grep -q "<version>$version</version>" "$1.pom"
		grep -qF kjvm/net/Packet.class "$1.jar"
		grep -qF kjvm/net/Packet.java "$1-sources.jar"
		grep -qF kjvm/net/Packet.html "$1-javadoc.jar"
	done
}

test_the_example_builds_offline_and_passes_its_tests()
{
	run cat "$INPUTS/gatekeeper.log"
	expect_stdout_has 'Tests run: 4, Failures: 0, Errors: 0, Skipped: 0'
	expect_stdout_has 'BUILD SUCCESS'
	! grep Download stdout || fail 'Maven used the network'
}

test_a_wrong_verdict_fails_the_build()
{
	run cat "$INPUTS/mistaken.log"
	expect_stdout_matches 'rejectsAStranger.* expected: <REJECT> but was: <ACCEPT>'
	expect_stdout_has 'BUILD FAILURE'
}

rejects_are()
{
	[ "$(kjvm hooks gatekeeper | awk '
		NR == 1 { for (i = 1; i <= NF; i++) if ($i == "DROPS") column = i }
		$2 == "netfilter" { print $column }')" = "$1" ]
}

guest_test_the_built_jar_filters_packets_with_its_dependency()
{
	cp "$INPUTS/gatekeeper/rules.json" .
	run kjvm start --wait 100 --name gatekeeper --allow net --allow-read rules.json \
		-jar "$INPUTS/gatekeeper/target/gatekeeper.jar" rules.json
	expect_status 0
	trap 'kjvm stop gatekeeper' EXIT
	echo admitted >/dev/udp/127.0.0.1/5432
	rejects_are 0
	echo rejected >/dev/udp/127.0.0.1/22 || true
	wait_until rejects_are 1
}

run_tests
