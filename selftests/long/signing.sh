#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A kernel that is locked down runs scripts on a signed class library, and on no other. This needs
# a kernel whose key we have, so it starts on the host and then runs itself in a guest of its own.
#
# inputs: host_files
# packages: keyutils openssl

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"

# The kernel hashes the library without a break, and on a busy host that can look like a stall.
in_guest || exec "$TOP/scripts/guest" --kernel signing --no-module --timeout 2000 \
	--append 'lockdown=integrity rcupdate.rcu_cpu_stall_timeout=300' -- \
	env KJVM_TARGET=signing TOP="$TOP" INPUTS="$INPUTS" \
	KSELFTEST_DIR="$KSELFTEST_DIR" KJVM_CASE="${KJVM_CASE-}" "$(realpath "$0")"

kernel=${XDG_CACHE_HOME:-$HOME/.cache}/kjvm/linux-signing/build
sign=(kjvm library sign --sign-file "$kernel/scripts/sign-file")
signed=/var/lib/kjvm/library
special='Not an ordinary file; kjvm opens no devices, FIFOs, sockets or kernel interfaces'
export CLASSPATH=$INPUTS/classes

# make_key NAME [OPTION...]: NAME.key and NAME.pub, as DKMS makes them.
make_key()
{
	openssl req -new -x509 -nodes -subj "/CN=${1##*/}" -newkey rsa:2048 -keyout "$1.key" \
		-outform DER -out "$1.pub" "${@:2}" 2>/dev/null
}

# The firmware would put DKMS's key on the secondary keyring. Here the kernel's own key vouches.
prepare_machine()
{
	mount -t securityfs none /sys/kernel/security
	mount -t tmpfs none /var/lib
	mkdir /var/lib/dkms
	make_key /var/lib/dkms/mok -CA "$kernel/certs/signing_key.pem" -addext basicConstraints=CA:FALSE
	keyctl padd asymmetric '' %:.secondary_trusted_keys </var/lib/dkms/mok.pub >/dev/null
	"$kernel/scripts/sign-file" sha256 /var/lib/dkms/mok.{key,pub} "$KJVM_MODULE" /run/kjvm.ko
	KJVM_MODULE=/run/kjvm.ko
	insmod $KJVM_MODULE
}

unload_library()
{
	rmmod kjvm
	insmod $KJVM_MODULE
}

expect_a_program_to_run()
{
	run kjvm run Try gc
	expect_stdout collected
}

test_an_unsigned_library_is_refused_with_the_cure()
{
	local cure="locked down, and the class library is not signed; as root, run 'kjvm library sign'"

	grep -qF '[integrity]' /sys/kernel/security/lockdown
	rm -f $signed
	expect_refusal "$cure" kjvm run Try gc
	expect_refusal "$cure" kjvm library load
	kjvm library sign --sign-file true unsigned
	expect_refusal "$cure" kjvm library load unsigned
	run kjvm doctor
	expect_stdout_matches "^PROBLEM +library .*$cure"
}

test_a_signed_library_runs_scripts()
{
	"${sign[@]}"
	run kjvm doctor
	expect_stdout_matches '^ok +library .*will load it'
	expect_a_program_to_run
	expect_stderr ''
	echo accept >verdict
	trap 'kjvm stop filter' EXIT
	kjvm start --name filter --wait 100 --allow net --allow-read verdict Try 'filter verdict' serve
	echo >/dev/udp/127.0.0.1/9
	wait_until eval 'kjvm logs filter | grep -x "the handler has read accept"'
}

test_one_changed_byte_is_refused_wherever_it_is()
{
	local size offset byte

	[ -e $signed ] || "${sign[@]}"
	size=$(stat -c %s $signed)
	unload_library
	# In the header, the identity, the names, the image, and the signature itself.
	for offset in 80 150 5000 $((size / 2)) $((size - 50)); do
		cp $signed changed
		byte=$(od -An -tu1 -j $offset -N1 changed)
		printf %b "\\x$(printf %x $((byte ^ 1)))" |
			dd of=changed bs=1 seek=$offset conv=notrunc status=none
		expect_refusal "signature is rejected" kjvm library load changed
	done
	expect_refusal 'no class library is loaded' kjvm library status
}

test_a_key_that_the_kernel_does_not_trust_is_refused_with_the_cure()
{
	make_key stranger
	"${sign[@]}" --key stranger.key --certificate stranger.pub library
	expect_refusal "does not trust the key that signed the class library; enrol" \
		kjvm library load library
}

test_a_signature_does_not_replace_the_right_to_load_modules()
{
	[ -e $signed ] || "${sign[@]}"
	expect_refusal 'lacks CAP_SYS_MODULE' setpriv --bounding-set -sys_module kjvm library load $signed
}

# set_up_jdk VERSION: a JDK in ./jdk, whose image has a new time.
set_up_jdk()
{
	local home

	home=$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")")
	mkdir -p jdk/lib
	[ -e jdk/lib/modules ] || cp "$home/lib/modules" jdk/lib
	touch jdk/lib/modules
	sed -nE "/^MODULES=/p; s/^(JAVA_VERSION=\"[0-9]+).*/\\1.0.$1\"/p" "$home/release" >jdk/release
}

expect_version()
{
	run kjvm library status
	expect_stdout_matches "^version: .*\\.0\\.$1$"
}

test_the_package_signs_and_loads_an_upgraded_jdk()
{
	mkdir -p etc/dkms/framework.conf.d
	echo "sign_file=$kernel/scripts/sign-file" >etc/dkms/framework.conf.d/test.conf
	set_up_jdk 901
	JAVA_HOME=$PWD/jdk "${sign[@]}"
	kjvm library load

	set_up_jdk 902
	expect_a_program_to_run
	expect_stderr_has "has changed since the class library was signed; as root, run 'kjvm library sign'"
	expect_version 901

	mount --bind etc /etc
	run "$TOP/scripts/package/debian/kjvm.postinst" triggered /usr/lib/jvm
	umount --lazy /etc
	expect_status 0
	expect_stderr ''
	expect_version 902
	expect_a_program_to_run
	expect_stderr ''
	rm -r jdk $signed
}

expect_files_to_stay_closed()
{
	local file closed=(/dev/mem /dev/port /dev/cpu/0/msr /proc/kcore /proc/bus/pci/00/00.0
		/sys/kernel/debug/x86 /sys/kernel/tracing/trace "$PWD/bound" "$PWD/made")
	local config=/sys/devices/pci0000:00/0000:00:00.0/config

	touch bound
	mount --bind /proc/kcore bound
	mknod made c 1 1
	ls -d "${closed[@]}" $config >/dev/null
	run kjvm run --allow-write / Try "${closed[@]/#/old-read }" "${closed[@]/#/old-write }" \
		"write $config"
	umount bound
	diff stdout - <<-END
		$(for file in "${closed[@]}" "${closed[@]}"; do
			echo "FileNotFoundException: $file ($special)"
		done)
		FileSystemException: $config: Read-only file system
	END
	for file in /proc /sys; do
		expect_refusal "it is in the kernel's own file system" kjvm run --allow-write $file Try
	done
}

test_under_integrity_no_grant_changes_the_kernel()
{
	"${sign[@]}"
	kjvm library load
	expect_files_to_stay_closed
	# The kernel allows its own probes at this level.
	run kjvm run --allow net,trace,device Try gc
	expect_stdout collected
}

test_under_confidentiality_no_grant_or_option_reads_the_kernel()
{
	echo confidentiality >/sys/kernel/security/lockdown
	[ -e $signed ] || "${sign[@]}"
	unload_library
	run kjvm run --allow net,device Try gc
	expect_stdout collected
	expect_refusal 'trace is refused: the kernel is locked down' kjvm run --allow trace Try gc
	expect_refusal 'UseCage is refused: the kernel is locked down' kjvm run -XX:-UseCage Try gc
	expect_files_to_stay_closed
}

time_limit=300
prepare_machine
run_tests
