# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Following a page of the manual. A step is a file: the kind of its block, a command, and the lines
# that it should print. Documentation/internals/code.md has the rules.

# What these print may come a little after the command that causes it.
readers='^(kjvm logs|kjvm hooks|kjvm metrics|grep|jstat|journalctl) '

# levelled KIND: drops from its input the differences that do not count.
levelled()
{
	local figures=

	[[ $1 != *figures-vary ]] || figures='s/[0-9]+(\.[0-9]+)?/0/g'
	sed -E "s|^[^ ]*[.]sh: line [0-9]+: |bash: |; s/[[:space:]]+/ /g; s/^ | \$//g; $figures"
}

# has_printed STEP KIND
has_printed()
{
	local pattern newline=$'\n'

	pattern=$(tail -n +3 "$1" | levelled "$2" | sed 's/[][\\.*+?(){}|^$]/\\&/g')$newline
	pattern=$newline$pattern
	pattern=${pattern//$newline'\.\.\.'$newline/$newline(.*$newline)?}
	pattern=${pattern//'\.\.\.'/[^$newline]*}
	[[ $newline$(levelled "$2" <.output)$newline =~ ^$pattern$ ]]
}

take_step()
{
	local kind command shown status deadline=$((SECONDS + 20))

	{ read -r kind; read -r command; shown=$(cat); } <"$1"
	while :; do
		status=0
		eval "$command" >.output 2>&1 || status=$?
		if [[ $status = 0 || ($shown && $shown != *...*) ]]; then
			if [ -z "$shown" ] || has_printed "$1" "$kind"; then return 0; fi
		fi
		[[ $command =~ $readers && $SECONDS -lt $deadline ]] || break
		sleep 0.5
	done
	echo "'$command' has status $status, and printed:"
	head -n 40 .output
	return 1
}
