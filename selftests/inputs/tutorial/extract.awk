# SPDX-License-Identifier: GPL-2.0
#
# Turns the tutorial into the steps that frame/pages.sh takes, in the folder "steps". A block that
# follows the words "Write `PATH`:" becomes a command that writes that file. A guest has no network,
# so a line that installs packages becomes a check that they are there.

function begin_step(command) {
	step = sprintf("steps/%03d", ++steps)
	print kind "\n" command >step
}

function refuse(why) {
	print FILENAME ":" FNR ": " why >"/dev/stderr"
	exit 1
}

/^```/ && fenced { fenced = 0; file = prose = ""; next }

/^```/ {
	fenced = 1
	kind = substr($0, 4)
	if (match(prose, /Write `[^`]+`: *$/)) {
		split(substr(prose, RSTART), parts, "`")
		file = "files/" FNR
		begin_step("cp \"$INPUTS/" file "\" " parts[2])
	}
	next
}

!fenced					{ prose = prose " " $0; next }
file					{ print >file; next }
kind ~ /^console/ && /^# /		{ begin_step(substr($0, 3)); next }
kind ~ /^console/			{ print >step; next }
kind == "sh" && sub(/^apt install /, "") { begin_step("dpkg --status " $0); next }
					{ refuse("the test would not follow this line") }
