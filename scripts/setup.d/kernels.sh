# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2164
#
# The part of scripts/setup that fetches kernels. A kernel's folder has the files "release" and
# "vmlinux" (for arm64, "Image"), the modules under "lib/modules", and the headers in "build".

# Prints the kernel inside a bzImage. Under emulation it boots much sooner than the image.
extract_vmlinux()
{
	local sectors offset length unpacker

	sectors=$(od -An -tu1 -j $((0x1f1)) -N1 "$1")
	read -r offset length < <(od -An -tu4 -j $((0x248)) -N8 "$1")
	offset=$(((sectors + 1) * 512 + offset))
	case $(od -An -tx1 -j $offset -N2 "$1") in
	*"28 b5") unpacker=zstd ;;
	*"02 21") unpacker=lz4 ;;
	*"fd 37") unpacker=xz ;;
	*) die "$1 is compressed in an unknown way" ;;
	esac
	# The last four bytes are the unpacked size.
	dd if="$1" iflag=skip_bytes,count_bytes skip=$offset count=$((length - 4)) bs=1M \
		status=none | $unpacker -dc
}

# unpack_compiler FOLDER FINAL-FOLDER COMPILER TRIPLET KBUILD-PACKAGE
#
# Headers want the compiler that built their kernel, and their own programs want the C library of
# their release. This unpacks both beside the headers, and tells kbuild to use them.
unpack_compiler()
{
	local programs

	unpack_with_dependencies "$1" "$3" "$5" pahole
	mapfile -t programs < <(find usr/{bin,libexec} usr/lib/{gcc*,"$5"} -type f -executable \
		! -name '*.so*' 2>/dev/null)
	use_own_libraries "$2" '' "${programs[@]}"
	# Where gcc looks for its assembler before it tries PATH.
	ln -sf "$2/usr/bin/$4-as" "$(dirname "$(find usr -name cc1)")/as"
	cat >>build/.kernelvariables <<-END
		override CROSS_COMPILE = $2/usr/bin/$4-
		PAHOLE = $2/usr/bin/pahole
	END
}

# fetch_kernel FOLDER FINAL-FOLDER SUITE FLAVOUR ARCHITECTURE
fetch_kernel()
{
	local final=$2 suite=$3 flavour=$4-$5 triplet=x86_64-linux-gnu
	local only='' image headers parts kbuild compiler release file

	# apt takes a package from the backports only when asked to.
	[[ $suite != *-backports ]] || only=/$suite
	use_suite "$suite" "$5"
	image=$(dependencies "linux-image-$flavour$only" '^linux-image-')
	headers=$(dependencies "linux-headers-$flavour$only" '^linux-headers-')
	kbuild=$(dependencies "$headers" '^linux-kbuild-')
	mapfile -t parts < <(dependencies "$headers" '^linux-headers-'
		dependencies "$image" '^linux-\(base\|binary\|modules\)-[0-9]')
	unpack "$1" "$image" "$headers" "${parts[@]}"

	cd "$1"
	release=${headers#linux-headers-}
	echo "$release" >release
	ln -s "usr/src/$headers" build
	# The headers expect to be installed in /usr/src.
	sed -i "s|\([ =]\)/usr/src/|\1$final/usr/src/|" build/Makefile

	file=$(find . -type f -name 'vmlinuz*')
	if [ "$5" = arm64 ]; then
		triplet=aarch64-linux-gnu
		ln -s "$file" Image
		unpack "$1" busybox-static
	else
		extract_vmlinux "$file" >vmlinux
		PATH=$PATH:/usr/sbin:/sbin depmod -b . "$release"
	fi

	# kbuild's own programs must be for this machine's processor.
	use_suite "$suite"
	if [ "$suite" = "$host_suite" ]; then
		unpack "$1" "$kbuild"
	else
		compiler=$(grep -o 'gcc-[0-9]\+$' build/.kernelvariables)
		# Debian 12 has the processor's name only in the packages of its cross compilers.
		[ "$suite $5" = "bookworm amd64" ] || compiler+=-${triplet//_/-}
		unpack_compiler "$1" "$final" "$compiler" $triplet "$kbuild"
	fi
}

# unpack_source FOLDER SUITE [TAR-ARGUMENT...]: ends in FOLDER.
unpack_source()
{
	local package=linux-source-6.12

	use_suite "$2"
	unpack "$1/package" $package
	cd "$1"
	tar -xf package/usr/src/$package.tar.xz --strip-components=1 "${@:3}"
	rm -r package
}

# fetch_source FOLDER FINAL-FOLDER SUITE
fetch_source()
{
	unpack_source "$1" "$3" --wildcards '*/scripts/checkpatch.pl' '*/scripts/spelling.txt' \
		'*/scripts/const_structs.checkpatch' '*/tools/testing/selftests/kselftest*' \
		'*/tools/testing/selftests/run_kselftest.sh'
}

# fetch_bpf_jit FOLDER FINAL-FOLDER SUITE
fetch_bpf_jit()
{
	unpack_source "$1" "$3" --occurrence linux-source-6.12/arch/x86/net/bpf_jit_comp.c
}

# build_kernel FOLDER FINAL-FOLDER SUITE NAME
build_kernel()
{
	local config=$1/wanted.config lost

	unset MAKEFLAGS MAKELEVEL
	unpack_source "$1/build" "$3"
	cat "$top"/scripts/kernels/{guest,"$4"}.config >"$config"
	make -s KCONFIG_ALLCONFIG="$config" allnoconfig
	if lost=$(grep '=y$' "$config" | grep -vxFf .config); then
		die "this kernel cannot be configured with ${lost//$'\n'/ }"
	fi
	say "building the $4 kernel; this takes up to 15 minutes on two cores"
	make -s -j"$(nproc)" vmlinux modules
	make -s INSTALL_MOD_PATH="$1" DEPMOD=/sbin/depmod modules_install
	make -s kernelrelease >../release
	mv vmlinux ..
	find . -name '*.o' ! -path './scripts/*' ! -path './tools/*' -delete
}
