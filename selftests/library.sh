#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Finding the JDK, loading its class library, and who may do what with the device.
#
# packages: systemd

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"

as_nobody=(setpriv --reuid=65534 --regid=65534 --clear-groups)

# Another user may not be able to reach the checkout, so that user gets copies.
prepare_for_nobody()
{
	cp "$(command -v kjvm)" "$TOP/build/kjvm-api.jar" "$INPUTS/classes/Modules.class" .
	chmod -R a+rX .
}

# Serves the socket as kjvm-library.socket does, and opens the device to everybody.
start_updater()
{
	local socket=/run/kjvm-library.socket

	prepare_for_nobody
	trap 'end_background_jobs; rm /run/kjvm-library.socket; chmod 600 /dev/kjvm' EXIT
	systemd-socket-activate --listen $socket --accept --inetd \
		sh -c "$(command -v kjvm) library update 2>&1" 2>activations &
	wait_until grep -q Listening activations
	chmod 666 $socket /dev/kjvm
}

test_a_vm_has_every_module_that_can_run_in_the_kernel()
{
	run kjvm run -cp "$INPUTS/classes" Modules java.sql.Date org.w3c.dom.Node sun.misc.Unsafe \
		java.beans.Introspector java.awt.Color java.util.prefs.Preferences
	expect_stdout $'java.sql\njava.xml\njdk.unsupported\njava.desktop\nabsent\nabsent'
	run kjvm run --add-modules java.sql,ALL-SYSTEM -cp "$INPUTS/classes" Modules java.sql.Date
	expect_stdout java.sql
}

test_what_is_not_a_supported_jdk_is_refused_with_the_cure()
{
	mkdir -p jdk/lib
	JAVA_HOME=$PWD/jdk run kjvm library load
	expect_status 1
	expect_stderr_has 'is not a JDK'
	echo 'JAVA_VERSION="29.0.1"' >jdk/release
	JAVA_HOME=$PWD/jdk run kjvm library load
	expect_status 1
	expect_stderr_matches 'is Java 29.0.1, .* set JAVA_HOME to an OpenJDK 17, 21 or 25'
	echo 'JAVA_VERSION="17.0.1"' >jdk/release
	echo 'no image' >jdk/lib/modules
	JAVA_HOME=$PWD/jdk run kjvm library load
	expect_status 1
	expect_stderr_has 'is not a jimage'
}

test_a_module_that_cannot_run_in_the_kernel_is_refused_with_the_list()
{
	run kjvm library load --add-modules=java.xml,java.prefs
	expect_status 1
	expect_stderr_matches 'java.prefs .* --add-modules takes .*java.xml'
}

guest_test_an_upgraded_or_removed_jdk_is_noticed()
{
	local home

	home=$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")")
	mkdir -p jdk/lib
	ln -s "$home/lib/modules" jdk/lib
	grep -v ^JAVA_VERSION= "$home/release" >rest
	echo "JAVA_VERSION=\"$KJVM_JAVA.0.901\"" | cat - rest >jdk/release
	JAVA_HOME=$PWD/jdk kjvm library load
	kjvm run -cp "$INPUTS/classes" Modules
	run kjvm library status
	expect_stdout_has "$PWD/jdk"

	# A copy has another time than the original, as an upgraded file would.
	cp --remove-destination "$home/lib/modules" jdk/lib
	echo "JAVA_VERSION=\"$KJVM_JAVA.0.902\"" | grep -h -e ^JAVA_VERSION= -e ^MODULES= - rest \
		>jdk/release
	kjvm run -cp "$INPUTS/classes" Modules
	run kjvm library status
	expect_stdout_has "$KJVM_JAVA.0.902"

	# Another user's program has root load it, unless others could have changed the JDK.
	start_updater
	touch jdk/lib/modules
	sed -i s/902/903/ jdk/release
	chmod o+w jdk/lib
	run "${as_nobody[@]}" ./kjvm run Modules
	expect_status 0
	expect_stderr_has "users other than root can change $PWD/jdk/lib;"
	chmod o-w jdk/lib
	run "${as_nobody[@]}" ./kjvm run Modules
	expect_stderr ''
	run kjvm library status
	expect_stdout_has "$KJVM_JAVA.0.903"

	rm -r jdk
	kjvm run -cp "$INPUTS/classes" Modules
	run kjvm library status
	expect_stdout_has "$home"
}

# long/signing.sh has real signatures.
guest_test_a_packed_library_is_loaded_whole_or_not_at_all()
{
	local sign=(kjvm library sign --key /dev/null --certificate /dev/null)

	expect_refusal 'false could not sign' "${sign[@]}" --sign-file false packed
	expect_refusal 'cannot read the key none: No such file' kjvm library sign --key none packed
	expect_equal "$(echo packed*)" 'packed*' 'what a failure leaves'
	"${sign[@]}" --sign-file true packed
	kjvm library load packed
	run kjvm run -cp "$INPUTS/classes" Modules java.sql.Date
	expect_stdout java.sql

	truncate -s 4M packed
	expect_refusal 'bad address for the image' kjvm library load packed
	truncate -s 100 packed
	expect_refusal 'packed is not a class library' kjvm library load packed
	kjvm library status
}

guest_test_a_module_that_is_not_loaded_is_explained()
{
	rmmod kjvm
	run kjvm run Modules
	expect_status 1
	expect_stderr_matches 'module is not loaded.*modprobe kjvm'
}

guest_test_a_device_that_may_not_be_opened_is_explained()
{
	prepare_for_nobody
	run "${as_nobody[@]}" ./kjvm run Modules
	expect_status 1
	expect_stderr_matches '/dev/kjvm: Permission denied; run as root, or .*chgrp'
}

guest_test_root_loads_the_library_on_use_and_others_are_told_how()
{
	prepare_for_nobody
	rmmod kjvm
	insmod "$KJVM_MODULE"
	chmod 666 /dev/kjvm
	run kjvm library status
	expect_status 1
	run "${as_nobody[@]}" ./kjvm run Modules
	expect_stderr_has "as root, run 'kjvm library load'"
	run "${as_nobody[@]}" ./kjvm library load
	expect_stderr_has 'only root may'

	kjvm run -version
	run kjvm library status
	expect_stdout_matches ' java.base java.logging java.management .* jdk.zipfs kjvm$'
	kjvm library load --add-modules java.xml
	run "${as_nobody[@]}" ./kjvm run Modules javax.script.Bindings
	expect_stdout java.scripting
	rmmod kjvm
}

guest_test_loading_the_library_takes_cap_sys_module()
{
	local without=(setpriv --bounding-set -sys_module)

	rmmod kjvm
	insmod "$KJVM_MODULE"
	expect_refusal 'lacks CAP_SYS_MODULE' "${without[@]}" kjvm library load
	expect_refusal 'lacks CAP_SYS_MODULE' "${without[@]}" kjvm run -version
	run "${without[@]}" kjvm doctor
	expect_stdout_matches '^PROBLEM +library .*lacks CAP_SYS_MODULE'
	run kjvm doctor
	expect_stdout_matches '^ok +library .*will load it'
	expect_refusal 'no class library' kjvm library status
	kjvm library load
	"${without[@]}" kjvm run -version
}

test_the_library_is_not_loaded_without_the_script_api()
{
	cp "$(command -v kjvm)" lonely
	run ./lonely library load
	expect_status 1
	expect_stderr_has "kjvm-api.jar is missing from $PWD"
	echo nonsense >kjvm-api.jar
	run ./lonely library load
	expect_status 1
	expect_stderr_has "invalid or corrupt jar $PWD/kjvm-api.jar"
}

run_tests
