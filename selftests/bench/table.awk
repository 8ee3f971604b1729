# SPDX-License-Identifier: GPL-2.0
#
# Lays out the output of "measure" as a Markdown table, each figure divided by "unit".
# With "peer" set, each column of kjvm's also says how many times faster than that
# column it is. With "subject" set, each other column says how many times faster the
# subject is. With "means" set, the last row has the geometric means. Figures have one
# decimal place, or "digits".

BEGIN { FS = "\t" }

!($1 in row_seen)	{ row_seen[$1]; row[++rows] = $1 }
!($2 in column_seen)	{ column_seen[$2]; column[++columns] = $2 }
			{ figure[$1, $2] = $3; if ($3 == "failed") failed = 1 }

function known(name, heading) {
	return figure[name, heading] ~ /^[0-9.e+]+$/ && figure[name, heading] > 0
}

# A mean that left out a failed program would mislead, so then there is none.
function add_means(    r, c, sum) {
	row[rows + 1] = "geometric mean"
	for (c = 1; c <= columns; c++) {
		sum = 0
		for (r = 1; r <= rows && known(row[r], column[c]); r++)
			sum += log(figure[row[r], column[c]])
		figure[row[rows + 1], column[c]] = r > rows ? exp(sum / rows) : "-"
	}
	rows++
}

function cell(name, heading,    text) {
	if (!known(name, heading))
		return figure[name, heading]
	text = sprintf("%." (digits ? digits : 1) "f", figure[name, heading] / unit)
	if (heading ~ /^kjvm/ && known(name, peer))
		text = text sprintf(" (%.2fx)", figure[name, peer] / figure[name, heading])
	if (heading != subject && known(name, subject))
		text = text sprintf(" (%.2fx)", figure[name, heading] / figure[name, subject])
	return text
}

function widen(r, c, content) {
	text[r, c] = content
	if (length(content) > width[c])
		width[c] = length(content)
}

function print_row(r,    c, line) {
	line = sprintf("| %-" width[0] "s |", text[r, 0])
	for (c = 1; c <= columns; c++)
		line = line sprintf(" %" width[c] "s |", text[r, c])
	print line
}

function print_rule(    c, line) {
	for (c = 0; c <= columns; c++)
		line = line sprintf("|%" width[c] + 1 "s%s", "", c ? ":" : " ")
	gsub(/ /, "-", line)
	print line "|"
}

END {
	if (means)
		add_means()
	for (c = 1; c <= columns; c++)
		widen(0, c, column[c])
	for (r = 1; r <= rows; r++) {
		widen(r, 0, row[r])
		for (c = 1; c <= columns; c++)
			widen(r, c, cell(row[r], column[c]))
	}
	print_row(0)
	print_rule()
	for (r = 1; r <= rows; r++)
		print_row(r)
	exit failed || !rows
}
