# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# What script_metrics.sh and long/script_metrics.sh share.

# Puts the series of the script chart in the file series, without the labels that name the VM.
scrape()
{
	run kjvm metrics chart
	expect_status 0
	sed -nE '/^(#|kjvm_)/d; s/vm="[0-9]+",name="chart",?//p' stdout >series
}

has_series() { grep -qxF -- "$1" series; }
comes_to_have() { scrape && has_series "$1"; }
sum_of() { awk -v name="$1{" 'index($0, name) == 1 { sum += $NF } END { print sum }' series; }

expect_series()
{
	local line

	for line; do
		has_series "$line" || fail "there is no '$line' in: $(head -n 30 series)"
	done
}
