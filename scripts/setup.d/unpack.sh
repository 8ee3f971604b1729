# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# The part of scripts/setup that unpacks the packages of any Debian release into a folder. It keeps
# package lists of its own in $lists, so this machine's apt and dpkg stay as they are.

# use_suite SUITE [ARCHITECTURE]: chooses where the functions below find packages.
use_suite()
{
	local release=${1%-backports} architecture=${2-amd64}
	local folder=$lists/$1-$architecture
	local debian="deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]"

	export APT_CONFIG=$folder/config
	[ ! -d "$folder" ] || return 0
	mkdir -p "$folder/lists/partial"
	{
		echo "$debian http://deb.debian.org/debian $release main"
		echo "$debian http://deb.debian.org/debian-security $release-security main"
		[ "$1" = "$release" ] || echo "$debian http://deb.debian.org/debian $1 main"
	} >"$folder/sources.list"
	cat >"$APT_CONFIG" <<-END
		APT::Architecture "$architecture"; APT::Architectures { "$architecture"; };
		APT::Sandbox::User "$(id -un)"; Acquire::Languages "none";
		Dir::Etc::SourceList "$folder/sources.list"; Dir::Etc::SourceParts "-";
		Dir::Etc::Preferences "/dev/null"; Dir::Etc::PreferencesParts "/dev/null";
		Dir::State "$folder"; Dir::State::status "/dev/null"; Dir::Cache "$folder";
	END
	apt_here apt-get -qq --error-on=any update
}

# Containers turn apt's own cache off, and each command would then read all of the lists again.
apt_here()
{
	"$1" -o Dir::Cache::pkgcache=pkgcache.bin "${@:2}"
}

# dependencies PACKAGE PATTERN
dependencies()
{
	apt_here apt-cache depends "$1" | sed -n 's/^ *Depends: <\?\([^>]*\)>\?/\1/p' | grep -- "$2"
}

# unpack FOLDER PACKAGE...: /bin and /lib lead into /usr there, whichever release it is.
unpack()
{
	local folder=$1 deb

	shift
	mkdir -p "$folder"/{debs,usr/bin,usr/lib}
	ln -sf usr/bin usr/lib "$folder"
	(cd "$folder/debs" && apt_here apt-get -qq download "$@")
	for deb in "$folder"/debs/*.deb; do
		dpkg-deb --fsys-tarfile "$deb" | tar -x --keep-directory-symlink -C "$folder"
	done
	rm -r "$folder/debs"
}

# unpack_with_dependencies FOLDER PACKAGE...
unpack_with_dependencies()
{
	local all

	all=$(apt_here apt-get --simulate --no-install-recommends install "${@:2}" |
		awk '$1 == "Inst" { print $2 }')
	# shellcheck disable=SC2086
	unpack "$1" $all
}

# use_own_libraries FINAL-FOLDER MORE-PATH FILE...: makes those files that are programs use the C
# library and the other libraries that were unpacked with them.
use_own_libraries()
{
	local libraries=$1/usr/lib/x86_64-linux-gnu file

	for file in "${@:3}"; do
		patchelf --print-interpreter "$file" &>/dev/null || continue
		patchelf --set-interpreter "$libraries/ld-linux-x86-64.so.2" --force-rpath \
			--set-rpath "$2$libraries" "$file"
	done
}
