# SPDX-License-Identifier: GPL-2.0
#
# Reads the examples and then a page, and writes that page's blocks into the folder "to".
# A step is a file: the kind of its block, a command, and the lines that it should print.

function squeezed(line) {
	gsub(/^[ \t]+|[ \t]+$/, "", line)
	return line
}

function begin_step(kind, command) {
	step = sprintf("%s/steps/%03d", to, ++steps)
	print kind "\n" command >step
}

function is_from_an_example(  example, i, found) {
	for (example in examples) {
		found = 1
		for (i = 1; i <= count; i++)
			found = found && (lines[i] ~ /^ *\.\.\.$/ ||
					  index(examples[example], squeezed(lines[i])))
		if (found)
			return 1
	}
	return 0
}

function run_as_main(  name, file) {
	name = "Line" FNR "Of" page
	gsub(/-/, "", name)
	file = to "/" name ".java"
	print "import java.time.*; import kjvm.*; import kjvm.dev.*; import kjvm.memory.*;" >file
	print "import kjvm.net.*; import kjvm.security.*; import kjvm.trace.*; import kjvm.util.*;" >file
	print "public class " name " { public static void main(String[] args) throws Exception {\n" text "} }" >file
	begin_step("console", "kjvm stop $(kjvm start -ea --allow net,trace,device,policy " name ".java)")
}

function end_block(  i, words) {
	if (kind ~ /^console/) {
		for (i = 1; i <= count; i++)
			if (lines[i] ~ /^# /)
				begin_step(kind, substr(lines[i], 3))
			else
				print lines[i] >step
	} else if (kind == "c" || kind == "ini") {
		split(lines[1], words)
		printf "%s", text >(to "/" words[2])
	} else if (kind == "java" && match(text, /public class [A-Za-z]+/)) {
		printf "%s", text >(to "/" substr(text, RSTART + 13, RLENGTH - 13) ".java")
	} else if (kind == "java" && !is_from_an_example()) {
		run_as_main()
	}
}

FILENAME ~ /\.java$/	{ examples[FILENAME] = examples[FILENAME] $0 "\n"; next }
/^```/ && fenced	{ end_block(); fenced = 0; next }
/^```/			{ fenced = 1; kind = substr($0, 4); text = ""; count = 0; next }
fenced			{ lines[++count] = $0; text = text $0 "\n" }
