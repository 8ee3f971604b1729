# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# The part of scripts/setup that installs packages on this machine, or names the missing ones.

# The code name of this machine's release if it is Debian 12 or 13, and otherwise nothing.
host_suite=$(
	# shellcheck disable=SC1091
	[ ! -e /etc/os-release ] || . /etc/os-release
	case ${ID-}:${VERSION_CODENAME-} in
	debian:bookworm | debian:trixie) echo "$VERSION_CODENAME" ;;
	esac
)

# Another distribution has other names for its packages, so there a package counts as present if
# one of these programs or files is. A package that is not listed has a program of its own name.
declare -A signs=(
	[apt]=apt-get
	[binutils]=objcopy
	[busybox-static]=/bin/busybox
	[debian-archive-keyring]=/usr/share/keyrings/debian-archive-keyring.gpg
	[default-jdk-headless]=javac
	[kmod]="depmod /sbin/depmod"
	[libc6-dev]=/usr/include/stdio.h
	[libelf1t64]="/usr/lib*/libelf.so.1 /usr/lib/*/libelf.so.1"
	[libncurses-dev]=/usr/include/curses.h
	[libzip-dev]=/usr/include/zip.h
	[procps]=ps
	[qemu-system-common]=qemu-system-x86_64
	[qemu-system-x86]=qemu-system-x86_64
	[virtiofsd]=/usr/libexec/virtiofsd
	[xz-utils]=xz
	[zlib1g-dev]=/usr/include/zlib.h
)

is_installed()
{
	local sign

	[ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>&1)" != installed ] || return 0
	[ -z "$host_suite" ] || return
	for sign in ${signs[$1]-$1}; do
		[[ $sign == /* && -e $sign ]] || command -v "$sign" >/dev/null && return
	done
	return 1
}

apt_get_as_root()
{
	local sudo=()

	[ "$(id -u)" = 0 ] || sudo=(sudo)
	"${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
		apt-get -qq -o DPkg::Lock::Timeout=600 "$@"
}

install_packages()
{
	local package missing=()

	for package in $(printf '%s\n' "$@" | sort -u); do
		is_installed "$package" || missing+=("$package")
	done
	[ ${#missing[@]} -gt 0 ] || return 0
	[ -n "$host_suite" ] || die "this is neither Debian 12 nor 13, so nothing was installed." \
		"Install what Debian has in these packages, and try again: ${missing[*]}"
	say "installing ${missing[*]}"
	# Old package lists name files that the mirrors no longer have.
	apt_get_as_root update || say "cannot update the package lists; trying those at hand"
	apt_get_as_root install -y --no-install-recommends "${missing[@]}" >/dev/null
}
