# SPDX-License-Identifier: GPL-2.0
#
# Sums up logs of selftests/run. Each case inside a test counts once. A test that
# fails with no failed case, or has no case at all, is a failure of its own.

function record(verdict, name) {
	if (verdict == "not") {
		failures[++failed] = setting ": " name
		case_failed = 1
	} else if (name ~ /# (SKIP|XFAIL)/) {
		skips[++skipped] = setting ": " name
	} else {
		passed++
	}
}

function name_of(line) {
	sub(/^(# )?(not )?ok [0-9]* *(selftests: [^:]*: )?/, "", line)
	return line
}

/^# setting: /		{ setting = substr($0, 12) }
/^# selftests: /	{ test = $NF; cases = case_failed = 0 }
/^# (not )?ok [0-9]/	{ cases++; record($2, test ": " name_of($0)) }
/^not ok /		{ if (!case_failed) record("not", name_of($0)); case_failed = 0 }
/^ok .*# SKIP/		{ if (!cases) record("ok", name_of($0)); next }
/^ok /			{ if (!cases) record("not", name_of($0) " ran no case") }

END {
	print ""
	for (i = 1; i <= skipped; i++)
		print "skipped: " skips[i]
	for (i = 1; i <= failed; i++)
		print "FAILED: " failures[i]
	print passed + 0 " passed, " failed + 0 " failed"
	exit failed || !passed
}
