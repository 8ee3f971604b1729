# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Bash completion for kjvm. Commands and options come from the tool's help, VMs from the kernel.

_kjvm_offer()
{
	mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen "$@" -- "${COMP_WORDS[COMP_CWORD]}")
}

_kjvm_programs()
{
	compopt -o filenames 2>/dev/null
	_kjvm_offer -d
	_kjvm_offer -f -X '!*.java'
	_kjvm_offer -f -X '!*.class'
	_kjvm_offer -f -X '!*.jar'
}

_kjvm_services()
{
	local file

	for file in /etc/kjvm/*.conf; do
		file=${file##*/}
		[ "$file" = '*.conf' ] || _kjvm_offer -W "${file%.conf}"
	done
}

_kjvm()
{
	local tool=$1 word=$2 previous=$3 command=${COMP_WORDS[1]}

	COMPREPLY=()
	if [[ $COMP_CWORD = 1 || $previous = help ]]; then
		_kjvm_offer -W "$("$tool" --help | sed -n 's/^  \([a-z]\+\) .*/\1/p')"
	elif [[ $word = -* ]]; then
		_kjvm_offer -W "$("$tool" "$command" --help 2>/dev/null |
			grep -oE '(^|[ [|])--?[a-zA-Z][-a-zA-Z]*' | tr -d ' [|' | sort -u)"
	else
		case $command/$previous in
		*/--allow)		_kjvm_offer -W 'net trace device socket policy' ;;
		*/--allow-* | capture/-w | capture/--write) _kjvm_offer -f ;;
		run/* | start/*)	_kjvm_programs ;;
		shell/*)		_kjvm_offer -f ;;
		library/library)	_kjvm_offer -W 'load sign status update' ;;
		service/service)	_kjvm_offer -W 'start reload check' ;;
		service/*)		_kjvm_services ;;
		tool/tool)		_kjvm_offer -W "$("$tool" tool --help | sed -n 's/^  \([a-z]*\).*/\1/p')" ;;
		call/call)		_kjvm_offer -W "$("$tool" jps -q 2>/dev/null)" ;;
		call/*)
			# A script chooses these names, and compgen -W would expand them.
			[ "$COMP_CWORD" != 3 ] || _kjvm_offer -W "$("$tool" call --timeout 1 \
				"$previous" 2>/dev/null | grep -x '[-_.a-zA-Z0-9]*')" ;;
		library/* | doctor/* | jps/* | tool/* | probes/*) ;;
		*)			_kjvm_offer -W "$("$tool" jps -q 2>/dev/null)" ;;
		esac
	fi
}

complete -F _kjvm kjvm
