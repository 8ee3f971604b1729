#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# "kjvm run" takes what java users type, and explains what it cannot take.

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"

classes=$INPUTS/classes
unset CLASSPATH

# expect_printed LINE...: the program succeeded, and printed these.
expect_printed()
{
	expect_status 0
	expect_stdout "$(printf '%s\n' "$@")"
}

# expect_it_refused TEXT...: nothing ran, and the message has all these.
expect_it_refused()
{
	local text

	expect_status 1
	expect_stdout ''
	for text; do
		expect_stderr_has "$text"
	done
}

test_arguments_and_properties_arrive_as_typed()
{
	run kjvm run -Da=1 -Da='b = c' -Dempty -ea -Xmx256M -XX:MaxMetaspaceSize=1G -Xms8m -Xss512k \
		-cp "$classes" demo/Show \
		'' 'two words' -cp @file property:a property:empty assertions:
	expect_printed '[]' '[two words]' '[-cp]' '[@file]' 'b = c' '' true
	expect_stderr ''
}

test_the_host_is_described_as_by_java()
{
	cp -r "$classes/demo" .
	TZ=Asia/Tokyo run kjvm run demo.Show property:user.{dir,name,timezone,language} \
		property:{file.encoding,java.class.path} assertions:
	expect_printed "$(pwd -P)" "$(id -un)" Asia/Tokyo en UTF-8 . false
}

test_class_path_entries_are_searched_in_order()
{
	local path=absent:$INPUTS/jars/b.jar::$classes:$INPUTS/jars/a.jar:$classes

	echo here >here.txt
	CLASSPATH=ignored run kjvm run -classpath ignored --class-path="$path" demo.Show \
		resource:{both,a,here,absent}.txt property:java.class.path url:a.txt
	expect_printed 'from b' 'from a' here null "$path" "jar:file:$INPUTS/jars/a.jar!/a.txt"
}

test_the_classpath_variable_may_have_wildcards()
{
	CLASSPATH="$classes:$INPUTS/jars/*" run kjvm run demo.Show resource:{a,b}.txt
	expect_printed 'from a' 'from b'
}

test_a_folder_that_holds_a_jar_of_the_path_keeps_its_other_files()
{
	mkdir lib
	cp "$INPUTS/jars/a.jar" lib
	echo beside >lib/beside.txt
	ln -s "$classes" linked
	run kjvm run -cp lib/a.jar:.:linked demo.Show resource:lib/beside.txt resource:a.txt
	expect_printed beside 'from a'
}

test_nothing_outside_the_class_path_is_served()
{
	mkdir inside
	echo private >outside.txt
	run kjvm run -cp "$classes:inside" demo.Show resource:{../,}outside.txt
	expect_printed null null
}

test_a_manifest_gives_the_main_class_the_path_and_the_release()
{
	ln -s "$INPUTS/app/app.jar" linked.jar
	run kjvm run -cp "$INPUTS/jars/b.jar" -jar linked.jar resource:{a,b,d,release}.txt \
		version: property:java.class.path
	expect_printed 'from a' null 'from data' eleven 4.2 linked.jar
}

test_stored_and_zip64_jars_and_those_behind_a_script_run()
{
	local form

	for form in stored zip64 script; do
		run kjvm run -jar "$INPUTS/$form.jar" property:sun.java.command
		expect_printed "$INPUTS/$form.jar property:sun.java.command"
	done
}

test_a_manifest_opens_and_exports_nothing_and_is_warned_of()
{
	run kjvm run -jar "$INPUTS/opens.jar" private:java.lang.String \
		exported:jdk.internal.misc private:demo.Show\$Inner exported:java.lang
	expect_printed false false true true
	expect_stderr_matches 'Add-Opens .* is ignored'
	expect_stderr_matches 'Add-Exports .* is ignored'
}

test_an_argfile_from_windows_is_read()
{
	printf '\xef\xbb\xbf# options\r\n-cp "%s:\\\r\n\t%s"\r\n"-Da=b\\tc" demo.Show\r\n' \
		"$classes" "$INPUTS/jars/*" >options
	run kjvm run @options property:a resource:b.txt @options
	expect_printed $'b\tc' 'from b' '[@options]'
}

test_a_class_file_runs_by_its_path()
{
	run kjvm run "$classes/demo/Show.class" inner: property:java.class.path
	expect_printed inner "$classes"
}

test_a_class_file_runs_outside_its_package_and_renamed()
{
	mkdir temporary
	cp "$classes"/demo/* .
	mv Show.class Download.class
	TMPDIR=$PWD/temporary run kjvm run Download.class inner:
	expect_printed inner
	expect_equal "$(ls temporary)" '' 'what is left behind'
}

test_a_source_file_runs_its_first_class()
{
	mkdir temporary
	cat >any-name.java <<-'END'
		package some.where; // class Not
		class First {
		    public static void main(String[] words) throws Exception {
		        System.out.println(Second.TEXT);
		        demo.Show.main(words);
		    }
		}
		public class Second { static String TEXT = "é"; }
	END
	TMPDIR=$PWD/temporary run kjvm run -cp "$classes" any-name.java word
	expect_printed é '[word]'
	expect_equal "$(ls temporary)" '' 'what is left behind'

	# javac takes long in a guest, and what follows does not reach the kernel.
	! in_guest || return 0
	echo 'class Wrong { int i = ""; }' >Wrong.java
	TMPDIR=$PWD/temporary run kjvm run Wrong.java
	expect_it_refused 'Wrong.java:1: error' 'compilation failed'
	expect_equal "$(ls temporary)" '' 'what is left behind'
}

test_names_arguments_and_output_need_not_be_ascii()
{
	mkdir 'größe €'
	cp "$INPUTS/plain.jar" 'größe €/ä.jar'
	run kjvm run -Dé=ü -jar 'größe €/ä.jar' 日本😀 length:日本😀 property:é
	expect_printed '[日本😀]' 4 ü
}

test_the_c_locale_is_ascii_as_on_java()
{
	LC_ALL=C run kjvm run -cp "$classes" demo.Show é property:{file,sun.jnu}.encoding \
		property:user.country
	expect_printed '[??]' ANSI_X3.4-1968 ANSI_X3.4-1968 US
}

test_names_need_not_be_ascii_in_the_c_locale()
{
	ln -s "$classes" größe
	LC_ALL=C run kjvm run -Dfile.encoding=UTF-8 -cp größe Grüße
	expect_printed grüße
}

test_the_version_goes_where_java_prints_it()
{
	run kjvm run -version
	expect_printed
	expect_stderr_matches '^openjdk version "17[."]'
	run kjvm run --version
	expect_stdout_matches '^openjdk 17'
	run kjvm run -showversion -cp "$classes" demo.Show ran
	expect_printed '[ran]'
	expect_stderr_has 'openjdk version'
}

test_a_missing_class_or_main_method_is_named()
{
	run kjvm run -cp "$classes" demo.Absent
	expect_it_refused 'Error: Could not find or load main class demo.Absent'
	run kjvm run -cp "$classes" Mute
	expect_it_refused 'Main method not found in class Mute'
}

test_a_truncated_or_too_new_class_is_explained()
{
	head -c 100 "$classes/Mute.class" >Mute.class
	run kjvm run Mute
	expect_it_refused ClassFormatError
	{ printf '\xca\xfe\xba\xbe\0\0\0\x41' && tail -c +9 "$classes/Mute.class"; } >Mute.class
	run kjvm run Mute
	expect_it_refused UnsupportedClassVersionError 65
}

test_a_file_that_cannot_be_run_is_explained()
{
	head -c 100 "$classes/Mute.class" >Short.class
	run kjvm run Short.class
	expect_it_refused 'Short.class is a truncated or damaged class file'
	echo text >Text.class
	run kjvm run Text.class
	expect_it_refused 'Text.class is not a class file'
	run kjvm run Absent.java
	expect_it_refused 'Absent.java: No such file'
	run kjvm run "$INPUTS/plain.jar"
	expect_it_refused 'run it with -jar'
}

test_a_jar_that_cannot_be_run_is_explained()
{
	run kjvm run -jar absent.jar
	expect_it_refused 'absent.jar: No such file'
	run kjvm run -jar "$INPUTS/truncated.jar"
	expect_it_refused 'invalid or corrupt jar' truncated.jar
	run kjvm run -jar "$INPUTS/nomain.jar"
	expect_it_refused 'no main manifest attribute' Main-Class
	run kjvm run -jar "$INPUTS/unfinished.jar"
	expect_it_refused 'lacks a newline'
}

test_a_broken_jar_on_the_path_is_warned_of_and_skipped()
{
	run kjvm run -cp "$INPUTS/truncated.jar:$classes" demo.Show ran
	expect_printed '[ran]'
	expect_stderr_matches 'warning: .*truncated.jar'
}

test_a_bad_option_is_named()
{
	local option

	for option in -Xnonsense --nonsense -XX:+Nonsense -Xmx12q; do
		run kjvm run $option -cp "$classes" demo.Show ran
		expect_it_refused "${option#-XX:+}"
	done
	run kjvm run -cp
	expect_it_refused '-cp needs a value'
	run kjvm run @absent
	expect_it_refused '@absent'
	run kjvm run -Xloggc:absent/log -cp "$classes" demo.Show ran
	expect_it_refused "cannot write to 'absent/log'"
	run kjvm run
	expect_it_refused 'kjvm run --help'
}

test_options_that_would_open_the_library_are_refused()
{
	local option

	for option in --add-{opens,exports}=java.base/jdk.internal.misc=ALL-UNNAMED \
		--patch-module=java.base=. -javaagent:a.jar -Xbootclasspath/a:. -Xverify:none; do
		run kjvm run "$option" -cp "$classes" demo.Show ran
		expect_it_refused 'is refused: '
	done
	run kjvm run -Djdk.module.addopens.0=java.base/java.lang=ALL-UNNAMED -cp "$classes" \
		demo.Show ran
	expect_it_refused jdk.module.
	run kjvm run --add-modules jdk.compiler -cp "$classes" demo.Show ran
	expect_it_refused jdk.compiler java.xml
}

test_the_help_lists_the_vms_options_and_the_version_is_told()
{
	run kjvm run --help
	expect_stdout_has -Xmx
	run kjvm --version
	expect_stdout_matches '^kjvm [0-9]+\.[0-9]+'
	run kjvm Hello
	expect_it_refused "'Hello' is not a command"
}

run_tests
