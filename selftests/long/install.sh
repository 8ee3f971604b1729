#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# An installed kjvm works with the checkout gone. "make test-install" runs this.

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"
# shellcheck source=selftests/inputs/install/overlay.sh
. "$TOP/selftests/inputs/install/overlay.sh"

# in_installed ARCHIVE FUNCTION: runs it where the archive is installed and the checkout is empty.
in_installed()
{
	rmmod kjvm
	run unshare --mount bash -ec "$(declare -f overlay_the_system enter_installed "$2")
		enter_installed ${1@Q}; $2"
	rmmod kjvm || true
	expect_status 0
}

enter_installed()
{
	local modules

	overlay_the_system
	tar -C / --keep-directory-symlink -xf "$INPUTS/$1"
	cp "$INPUTS"/*.deb /tmp
	mount -t tmpfs empty "$TOP"
	unset MODPROBE_OPTIONS
	PATH=/usr/local/bin:/usr/sbin:/usr/bin
	modules=/lib/modules/$(uname -r)
	touch "$modules"/modules.{order,builtin,builtin.modinfo}
	depmod
	ldconfig
	mkdir elsewhere
	cd elsewhere
}

use_it()
{
	local prefix

	prefix=$(command -v kjvm)
	prefix=${prefix%/bin/kjvm}
	kjvm doctor && exit 1
	modprobe kjvm
	kjvm doctor
	cp "$prefix/share/doc/kjvm/examples/Hello.java" .
	kjvm run Hello.java
	kjvm service start "$prefix/share/doc/kjvm/examples/firewall.conf"
	until kjvm hooks firewall | grep netfilter; do sleep 1; done
	kjvm stop firewall
	ls -L /usr/share/maven-repo/kjvm/kjvm-api/debian/kjvm-api-debian{.pom,{,-sources,-javadoc}.jar}
	ls "$prefix"/share/doc/kjvm/examples/gatekeeper/{pom.xml,.mvn/maven.config}
	ls "$prefix"/share/man/man1/kjvm-run.1*
	# shellcheck disable=SC2046
	echo 'int main(void) { return !libkjvm_version(); }' |
		cc -include libkjvm.h -xc - $(pkg-config --cflags --libs kjvm)
	./a.out
}

expect_it_worked()
{
	expect_stdout_has "not loaded; as root, run 'modprobe kjvm'"
	expect_stdout_matches '^ok +release'
	expect_stdout_matches '^Hello'
	expect_stdout_matches '^ +1 netfilter '
}

guest_test_make_install_works_from_any_folder()
{
	in_installed by-make.tar use_it
	expect_it_worked
}

guest_test_the_packages_work_from_any_folder()
{
	in_installed by-dpkg.tar use_it
	expect_it_worked
	tar -tf "$INPUTS/by-dpkg.tar" | grep -q updates/dkms/kjvm.ko
}

# Nothing listens on the port, so a packet that passes makes the socket's next write fail.
filter_as_the_readme_shows()
{
	modprobe kjvm
	# shellcheck disable=SC2016
	sed -n '/^```java/,/^```$/{/^```$/q;/^```/!p}' /usr/share/doc/kjvm/README.md >Bouncer.java
	exec 3>/dev/udp/127.0.0.1/23
	while echo hello >&3; do sleep 0.1; done 2>/dev/null
	kjvm start --allow net --name bouncer Bouncer.java
	exec 3>/dev/udp/127.0.0.1/23
	for try in 1 2; do
		echo hello >&3
		until kjvm logs bouncer | grep "try $try"; do sleep 0.2; done
	done
	kjvm stop bouncer
}

guest_test_the_readmes_script_filters_packets_with_the_packages()
{
	in_installed by-dpkg.tar filter_as_the_readme_shows
	expect_stdout_has '127.0.0.1, try 2'
}

# A real systemd, in a process namespace, boots into a target that wants the script.
boot_systemd()
{
	mkdir -p /etc/kjvm /run/systemd/system
	cat >/etc/kjvm/Tick.java <<-'END'
		public class Tick {
		    public static void main(String[] args) {
		        System.out.println("up with " + args[0]);
		        kjvm.Timers.every(java.time.Duration.ofHours(1), () -> { });
		    }
		}
	END
	printf 'program = Tick.java\r\narguments = "one word"\r\n' >/etc/kjvm/tick.conf
	cat >/etc/systemd/system/check.service <<-END
		[Unit]
		DefaultDependencies=no
		Requires=kjvm@tick.service
		After=kjvm@tick.service
		SuccessAction=exit-force
		FailureAction=exit-force
		[Service]
		Type=oneshot
		ExecStart=sh -ec 'kjvm logs tick; systemctl stop --job-mode=ignore-dependencies \
			kjvm@tick; echo "left: [\$\$(kjvm jps -q)]"'
		StandardOutput=file:$PWD/said
	END
	container=kjvm unshare --pid --fork --mount-proc --cgroup \
		/lib/systemd/systemd --unit=check.service --log-target=null
	cat said
}

guest_test_systemd_starts_a_script_at_boot_and_stops_it()
{
	in_installed by-dpkg.tar boot_systemd
	expect_stdout_has $'up with one word\nleft: []'
}

# The guest has no headers, so DKMS removes the module's file and can build no other.
upgrade()
{
	modprobe kjvm
	kjvm start --wait 100 --allow device -cp /tmp/examples KeyValue
	echo kept=yes >/dev/kv
	dpkg --no-triggers --install /tmp/kjvm*.deb
	cat /dev/kv
	kjvm stop 1
}

guest_test_an_upgrade_stops_no_script()
{
	cp -r "$TOP/build/examples" /tmp
	in_installed by-dpkg.tar upgrade
	expect_stdout_has 'Unpacking kjvm-dkms'
	expect_stdout_matches '^kept=yes$'
}

guest_test_missing_headers_and_an_old_kernel_get_the_cure()
{
	run make -C "$TOP" install-module
	expect_status 2
	expect_stderr_has "apt install linux-headers-$(uname -r)"
	run make -f "$TOP/Kbuild" KERNELRELEASE=5.10.0
	expect_stderr_has 'kjvm needs Linux 6.1 or later'
	run make -f "$TOP/Kbuild" CONFIG_PREEMPT_RT=y
	expect_stderr_has 'build it for an ordinary one'
}

guest_test_make_uninstall_leaves_no_file()
{
	expect_equal "$(<"$INPUTS/left-by-uninstall")" '' 'what is left'
}

guest_test_lintian_finds_no_error()
{
	expect_equal "$(sed -n '/^E:/p' "$INPUTS/complaints")" '' "lintian's errors"
}

time_limit=400
run_tests
