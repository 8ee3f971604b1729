# SPDX-License-Identifier: GPL-2.0
#
# Sums up what libFuzzer prints with -print_coverage=1. Each file that the fuzzer entered gets a
# line: its covered and total edges, a tab, and the functions and lines that were never reached.

# Takes FILE:LINE, and sets "file" and "line".
function read_place(place) {
	file = line = place
	sub(/:[0-9]+$/, "", file)
	sub(/.*:/, "", line)
	if (index(file, top) == 1)
		file = substr(file, length(top) + 1)
}

# COVERED_FUNC: hits: 5 edges: 3/7 NAME FILE:LINE
$1 == "COVERED_FUNC:" || $1 == "UNCOVERED_FUNC:" {
	read_place($NF)
	split($5, edges, "/")
	covered[file] += edges[1]
	total[file] += edges[2]
	if (!edges[1])
		missed[file] = missed[file] " " $6 "()"
}

$1 == "UNCOVERED_PC:" {
	read_place($NF)
	if (line > 0 && !seen[file, line]++)
		missed[file] = missed[file] " " line
}

END {
	for (file in total)
		if (covered[file])
			printf "%s: %d of %d edges, %d%%\tnot reached:%s\n", file, covered[file],
			       total[file], 100 * covered[file] / total[file], missed[file]
}
