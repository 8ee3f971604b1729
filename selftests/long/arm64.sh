#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The module builds for arm64 without a warning, and runs programs there, on 6.12 and on the newest
# kernel. The host's programs cannot run in that guest, so it gets all that it needs in its
# initramfs.

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"

programs=(lang/FloatEdges lang/IntegerEdges lang/LambdaKinds lang/Unwinding threads/Monitors)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/kjvm
jdk=${JAVA_HOME:-$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")")}
time_limit=1800

# Builds root/kjvm against the libraries in root/lib, in a tree of its own.
build_tool()
{
	local libraries=("$PWD"/root/lib/lib{zip.so.?,z.so.1,ncursesw.so.6,tinfo.so.6})

	mkdir tree
	cp -rs "$TOP"/{Makefile,Kbuild,scripts,selftests} tree
	cp -r "$TOP"/{module,userspace} tree
	PATH=/usr/aarch64-linux-gnu/bin:$PATH make -s -C tree --old-file=build/kjvm-{api,cli}.jar \
		build/kjvm CC=aarch64-linux-gnu-gcc CFLAGS='-O1 -idirafter /usr/include' \
		USER_LIBS="${libraries[*]} -Wl,-rpath-link,$PWD/root/lib"
	cp tree/build/kjvm root
}

# fill_root KERNEL
fill_root()
{
	mkdir -p root/{dev,proc,jdk/lib,tests}
	cp "$cache/linux-$1/bin/busybox" "$TOP"/build/{"module-$1/kjvm.ko",kjvm-api.jar} root
	cp -r /usr/aarch64-linux-gnu/lib "$cache/libraries-arm64/lib" root
	cp -rL "$jdk"/{release,conf} root/jdk
	cp -L "$jdk"/lib/{modules,tzdb.dat} root/jdk/lib
	build_tool
	(cd "$TOP" && java -cp build/selftests/frame Prepare "${programs[@]/#/programs/}")
	cp -r "${programs[@]/#/$TOP/build/selftests/programs/}" root/tests
	cat >root/init <<-'END'
		#!/busybox sh
		/busybox mount -t proc proc /proc
		mount -t devtmpfs dev /dev
		insmod /kjvm.ko
		for test in /tests/*; do
			JAVA_HOME=/jdk LC_ALL=C.UTF-8 /kjvm run -cp $test/classes ${test##*/} >/out
			diff $test/stdout /out && echo "agrees: ${test##*/}"
		done
		rmmod kjvm && echo unloaded
		poweroff -f
	END
	chmod +x root/init
}

# builds_quietly_and_agrees_with_java KERNEL
builds_quietly_and_agrees_with_java()
{
	local program

	run make -s -C "$TOP" module KERNEL="$1"
	expect_status 0
	expect_stderr ''
	fill_root "$1"
	(cd root && find . | cpio --quiet -o -H newc -R 0:0) >initramfs
	run qemu-system-aarch64 -machine virt -cpu cortex-a72 -smp 2 -m 1500M -nic none \
		-nographic -no-reboot -kernel "$cache/linux-$1/Image" -initrd initramfs \
		-append "console=ttyAMA0 quiet panic=-1 oops=panic panic_on_warn=1"
	for program in "${programs[@]}"; do
		expect_stdout_has "agrees: ${program#*/}"
	done
	expect_stdout_has unloaded
}

test_programs_run_on_6_12()
{
	builds_quietly_and_agrees_with_java arm64
}

test_programs_run_on_the_latest_kernel()
{
	builds_quietly_and_agrees_with_java latest-arm64
}

run_tests
