// SPDX-License-Identifier: GPL-2.0
/* The log's lines have the form of JDK 8's. */
#include "mock.h"

#define SECS	"[0-9]+\\.[0-9]{7}"
#define END	", " SECS " secs\\]"
#define STAMP	"[0-9]+\\.[0-9]{3}: "
#define TIMES	" \\[Times: user=[0-9.]{4} sys=[0-9.]{4}, real=[0-9.]{4} secs\\] $"
#define RANGE	" \\[0x[0-9a-f]{16}, 0x[0-9a-f]{16}, 0x[0-9a-f]{16}\\)$"

#define CHANGE(before, after, size)	" " #before "K->" #after "K\\(" #size "K\\)"
#define PART(name, before, after, size)	"\\[" name ":" CHANGE(before, after, size) "\\]"

/* One young collection that promotes 6 MiB, then a full one. */
static void run_program(void)
{
	fix_sizes(20 * SZ_1M, 10 * SZ_1M);
	boot();
	for (int i = 0; i < 4; i++)
		vm.globals[i] = new_array(BYTES, SZ_2M);
	collect_full();
	kjvm_heap_report_exit(&main_thread->mutator);
}

CASE(nothing_is_logged_unless_asked)
{
	settings.print_gc_details = false;
	run_program();
	CHECK_EQ(count_in_log("\n"), 0);
}

CASE(verbose_gc_logs_a_line_for_each_collection)
{
	settings.print_gc_details = false;
	settings.print_gc = true;
	run_program();
	CHECK(log_matches("^\\[GC \\(Allocation Failure\\)  6144K->6144K\\(19456K\\)" END "$"));
	CHECK(log_matches("^\\[Full GC \\(System.gc\\(\\)\\)  8192K->8192K\\(19456K\\)" END "$"));
	CHECK_EQ(count_in_log("\n"), 2);
}

CASE(details_name_each_generation_and_end_with_the_heap)
{
	run_program();
	CHECK(log_matches("^\\[GC \\(Allocation Failure\\) \\[DefNew: 6144K->0K\\(9216K\\)" END
			  " 6144K->6144K\\(19456K\\)" END TIMES));
	CHECK(log_matches("\\[Tenured: 6144K->8192K\\(10240K\\)" END
			  " 8192K->8192K\\(19456K\\), \\[Metaspace: 0K->0K\\([0-9]+K\\)\\]" END
			  TIMES));
	CHECK(log_matches("^ def new generation   total 9216K, used 0K" RANGE));
	CHECK(log_matches("^  to   space 1024K,   0% used" RANGE));
	CHECK(log_matches("^ tenured generation   total 10240K, used 8192K" RANGE));
	CHECK(log_matches("^   the space 10240K,  80% used" RANGE));
}

CASE_UNDER(PAR_NEW, par_new_logs_like_serial_under_its_own_name)
{
	run_program();
	CHECK(log_matches("^\\[GC \\(Allocation Failure\\) \\[ParNew: 6144K->0K\\(9216K\\)" END
			  " 6144K->6144K\\(19456K\\)" END TIMES));
	CHECK(log_matches("\\[Tenured: 6144K->8192K\\(10240K\\)" END));
	CHECK(log_matches("^ par new generation   total 9216K, used 0K" RANGE));
}

CASE_UNDER(PARALLEL, parallel_scavenge_logs_in_a_form_of_its_own)
{
	settings.print_tenuring_distribution = true;
	run_program();
	CHECK(log_matches("^\\[GC \\(Allocation Failure\\) $"));
	CHECK(log_matches("^Desired survivor size 524288 bytes, new threshold 7 \\(max 15\\)$"));
	CHECK(log_matches("^" PART("PSYoungGen", 6144, 0, 9216) CHANGE(6144, 6144, 19456)
			  END TIMES));
	CHECK(log_matches("^\\[Full GC \\(System.gc\\(\\)\\) " PART("PSYoungGen", 2048, 0, 9216) " "
			  PART("ParOldGen", 6144, 8192, 10240) CHANGE(8192, 8192, 19456)
			  ", \\[Metaspace: 0K->0K\\([0-9]+K\\)\\]" END TIMES));
	CHECK(log_matches("^ PSYoungGen      total 9216K, used 0K" RANGE));
	CHECK(log_matches("^ ParOldGen       total 10240K, used 8192K" RANGE));
	CHECK(log_matches("^  object space 10240K, 80% used \\[(0x[0-9a-f]{16}[,)]){3}$"));
}

CASE_UNDER(PARALLEL, full_collection_that_parallel_scavenge_chooses_is_put_down_to_ergonomics)
{
	settings.use_parallel_old_gc = false;
	fix_sizes(20 * SZ_1M, 10 * SZ_1M);
	boot();
	vm.globals[0] = new_array(BYTES, SZ_8M);
	for (int i = 1; i < 5; i++)
		vm.globals[i] = new_array(BYTES, SZ_2M - SZ_1K * (i == 4));
	try_new(main_thread, BYTES, SZ_1M);
	CHECK(log_matches("^\\[GC \\(Allocation Failure\\) --\\[PSYoungGen: .*" TIMES
			  "\n\\[Full GC \\(Ergonomics\\) \\[PSYoungGen: .*\\] \\[PSOldGen: "));
}

CASE(time_stamps_references_and_pauses_are_logged)
{
	settings.print_gc_time_stamps = true;
	settings.print_reference_gc = true;
	settings.print_gc_application_stopped_time = true;
	boot();
	vm.globals[0] = new_array(WEAK, 0);
	vm.globals[1] = new_node(0);
	store(vm.globals[0], REFERENT, vm.globals[1]);
	vm.globals[1] = KJVM_NULL;
	collect_full();
	CHECK(log_matches("^" STAMP "\\[Full GC \\(System.gc\\(\\)\\) " STAMP "\\[Tenured" STAMP
			  "\\[SoftReference, 0 refs" END STAMP "\\[WeakReference, 1 refs" END));
	CHECK(log_matches("^" STAMP "Total time for which application threads were stopped: " SECS
			  " seconds, Stopping threads took: " SECS " seconds$"));
}

CASE(ages_and_buffers_are_logged)
{
	fix_sizes(20 * SZ_1M, 10 * SZ_1M);
	settings.print_tenuring_distribution = true;
	settings.print_tlab = true;
	boot();
	grow_list(&vm.globals[0], 10);
	collect_young();
	grow_list(&vm.globals[0], 5);
	collect_young();
	CHECK(log_matches("^Desired survivor size 524288 bytes, new threshold 15 \\(max 15\\)$"));
	CHECK(log_matches("^- age   1:        120 bytes,        120 total$"));
	CHECK(log_matches("^- age   2:        240 bytes,        360 total$"));
	CHECK(log_matches("TLAB: gc cpu: [0-9]+ desired_size: [0-9]+KB .* refills: 1 "));
	CHECK_EQ(count_in_log("TLAB totals: "), 2);
}
