# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# What the scripts of this folder share: where things are, and how to fail.

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/kjvm

say()
{
	echo "${0##*/}: $*" >&2
}

die()
{
	say "$@"
	exit "${failure_status:-1}"
}

# Prints the comment that opens the running script, which is its manual.
usage()
{
	sed -n '4,/^$/s/^# \{0,1\}//p' "$0"
}

# jdk_home RELEASE: where that JDK is, once "scripts/setup jdkRELEASE" has run.
jdk_home()
{
	local installed=/usr/lib/jvm/java-$1-openjdk-amd64

	if [ -e "$installed/bin/javac" ]; then
		echo "$installed"
	else
		echo "$cache/jdk$1/home"
	fi
}
