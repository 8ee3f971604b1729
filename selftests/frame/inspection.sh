# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# What the tests of jmap, jstack and jcmd share: running inputs/inspect/Subject.java, and
# checking what the tools say of it.

address='<0x00000000[0-9a-f]{8}>'
quick_java=(-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData)

# start_subject 'ORDER...' OPTION...: sets $launcher, its pid, and in a guest $vm, its ID.
start_subject()
{
	local orders

	read -ra orders <<<"$1"
	rm -f orders said
	mkfifo orders
	"${starter[@]}" kjvm run "${@:2}" -cp "$INPUTS/classes" Subject "${orders[@]}" \
		<orders >said 2>&1 &
	launcher=$!
	exec 3>orders
	wait_until grep -qs . said
	expect_equal "$(<said)" ready "what the program said"
	! in_guest || vm=$(kjvm jps -q | tail -n 1)
}

order()
{
	echo "$1" >&3
	wait_until grep -q "^done $1" said
}

end_subject()
{
	exec 3>&-
	wait "$launcher"
}

# ask COMMAND...: it succeeds, and says nothing on stderr.
ask()
{
	run "$@"
	expect_status 0
	expect_stderr ''
}

# expect_json FILTER VALUE
expect_json()
{
	expect_equal "$(jq -c "$1" stdout)" "$2" "$1"
}

# expect_adjacent PATTERN...: in stdout, one right after another.
expect_adjacent()
{
	local IFS=$'\n'
	local pattern="$*"

	[[ $IFS$(<stdout)$IFS =~ $IFS$pattern$IFS ]] || fail "stdout lacks these lines:$IFS$pattern"
}

# expect_histogram GARBAGE: how many unreachable objects of that class it has.
expect_histogram()
{
	expect_adjacent ' num     #instances         #bytes  class name \(module\)' '-{55}' \
		'   1: +[0-9]+ +[0-9]+  \[I \(java.base@17[0-9.]*\)'
	expect_stdout_matches '^ *[0-9]+: {10}1000 {10}56000  Subject.Leaked$'
	expect_equal "$(awk '$4 == "Subject$Garbage" { n = $2 } END { print n + 0 }' stdout)" "$1" \
		"the garbage"
	expect_equal "$(awk '/^ *[0-9]+:/ { n += $2; b += $3 } END { printf "%d %d", n, b }' stdout)" \
		"$(awk '/^Total/ { print $2, $3 }' stdout)" "the sum of the rows"
}

expect_thread_dump()
{
	local gate=" $address \\(a Subject.Gate\\)" sleeping=$'\tat java.lang.Thread.sleep\\([^)]*\\)'
	local sync='\(a java.util.concurrent.locks.ReentrantLock.NonfairSync\)' t=$'\t'
	local figures='prio=5 os_prio=0 cpu=[0-9.]+ms elapsed=[0-9.]+s tid=0x[0-9a-f]{16} nid=0x[0-9a-f]+'

	expect_adjacent "\"left\" #[0-9]+ daemon $figures waiting for monitor entry  \\[0x0+\\]" \
		'   java.lang.Thread.State: BLOCKED \(on object monitor\)' \
		"${t}at Subject.cross\\(Subject.java:[0-9]+\\)" "$t- waiting to lock$gate" "$t- locked$gate"
	expect_adjacent '   java.lang.Thread.State: WAITING \(on object monitor\)' \
		"${t}at java.lang.Object.wait\\(java.base@17[0-9.]*/Native Method\\)" "$t- waiting on$gate"
	expect_adjacent "$t- waiting to re-lock in wait\\(\\)$gate"
	expect_adjacent "$t- parking to wait for  $address $sync"
	expect_adjacent '   Locked ownable synchronizers:' "$t- $address $sync"
	expect_adjacent "$sleeping" "${t}at Subject.sleep[^$t]*" "${t}at Subject.hold[^$t]*" \
		"$t- locked $address \\(a java.lang.Class for Subject\\)"
	expect_adjacent '"left":' '  waiting to lock monitor 0x[0-9a-f]+ \(object 0x[0-9a-f]+, a Subject.Gate\),' \
		'  which is held by "right"'
	expect_adjacent '"parker":' "  waiting for ownable synchronizer 0x[0-9a-f]+, $sync," \
		'  which is held by "locker"'
	expect_adjacent 'Found 2 deadlocks.'
	expect_equal "$(grep -c '^"bystander"' stdout)" 1 "how often the bystander is named"
	expect_stdout_has '"odd\x1b[2J\n"é😀\ud800" #'
}

# expect_dump FILE [live]: VisualVM's library finds the leak in it, and the way to a root.
expect_dump()
{
	# The thread "holder" is in a static synchronized method of the class.
	local kinds='\[Java frame, monitor used, sticky class\]'

	ask java "${quick_java[@]}" -cp "$INPUTS/reader:$INPUTS/heap.jar" ReadDump "$@"
	expect_adjacent '1000 leaked' 'field z true' 'field b -2' 'field c €' 'field s -3' 'field f 1.5' \
		'field d -2.25' 'field serial 4294967303' 'field next 0' \
		'field longs \[1, -1099511627776\]' 'field inherited 16909060' \
		"path Subject.Leaked java.lang.Object\\[\\] java.util.ArrayList Subject: $kinds" \
		'ints end in 299999' 'references end in a java.lang.String' \
		'local in Subject.hold\(Subject.java:[0-9]+\)'
	[ $# = 1 ] || expect_stdout_matches '^0 objects that nothing refers to'
}

# expect_compressed NAME.gz: it has HotSpot's comment and is small. Unpacks it to NAME.hprof.
expect_compressed()
{
	local plain=${1%.gz}.hprof

	expect_equal "$(head -c 33 "$1" | tail -c 23)" 'HPROF BLOCKSIZE=1048576' 'the comment'
	gzip -dc "$1" >"$plain"
	expect_equal "$(head -c 18 "$plain")" 'JAVA PROFILE 1.0.2' 'the unpacked file'
	(($(stat -c %s "$1") * 2 < $(stat -c %s "$plain"))) || fail "$1 is hardly compressed"
}

# expect_cgroup_agrees FILTER: with that figure of native memory tracking.
expect_cgroup_agrees()
{
	local tracked charged slack

	ask kjvm jcmd --json "$vm" VM.native_memory
	tracked=$(jq "$1" stdout)
	# Less the launcher's own pages.
	charged=$(sed -n 's/^kernel //p' "$cgroup/memory.stat")
	slack=$((charged / 20 > $(nproc) << 20 ? charged / 20 : $(nproc) << 20))
	echo "tracked $tracked, charged $charged"
	((tracked - charged <= slack && charged - tracked <= slack)) || fail "they differ too much"
}
