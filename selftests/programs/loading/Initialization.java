// SPDX-License-Identifier: GPL-2.0
// Classes are initialised once, supertypes first, and stay unusable after a failure.
import classfiles.Scenario;

public class Initialization {
    public static void main(String[] args) {
        Scenario.runAll("""
            superclass, then interfaces with defaults, deepest first
            H | interface, says 1 h, method 8 <clinit> ()V, print H, return
            I | interface, implements H, method 8 <clinit> ()V, print I, return
            J | interface, implements I, says 1 j, method 8 <clinit> ()V, print J, return
            K | interface, says 2 k, method 8 <clinit> ()V, print K, return
            B | method 8 <clinit> ()V, print B, return
            A | super B, implements J K, says 9 f, method 8 <clinit> ()V, print A, return
            Main | main, scall A.f, areturn

            also for a class without an initialiser of its own
            I | interface, says 1 i, method 8 <clinit> ()V, print I, return
            A | implements I, says 9 f
            Main | main, scall A.f, areturn

            an interface leaves its superinterfaces alone
            H | interface, says 1 h, method 8 <clinit> ()V, print H, return
            I | interface, implements H, says 9 f, method 8 <clinit> ()V, print I, return
            Main | main, scall imethod:I.f, areturn

            only the class that declares the member
            B | says 9 f, method 8 <clinit> ()V, print B, return
            A | super B, method 8 <clinit> ()V, print A, return
            Main | main, scall A.f, areturn

            not for a constant, an array or a cast
            A | method 8 <clinit> ()V, print A, return
            Main | main, iconst_1, anewarray A, instanceof A, ldc class:A, areturn

            a cycle sees the class as it is
            A | field 9 x L~Object;, method 8 <clinit> ()V, getstatic B.x:L~Object;, pop,
              ldc string:late, putstatic A.x:L~Object;, return
            B | field 9 x L~Object;, method 8 <clinit> ()V, getstatic A.x:L~Object;,
              putstatic B.x:L~Object;, return
            Main | main, getstatic A.x:L~Object;, getstatic B.x:L~Object;, areturn

            constants are there before the superclass is initialised
            B | field 9 seen L~Object;, method 8 <clinit> ()V, getstatic A.x:L~String;,
              putstatic B.seen:L~Object;, return
            A | super B, field 9 x L~String; { ConstantValue string:early }, says 9 f
            Main | main, scall A.f, getstatic B.seen:L~Object;, areturn

            constants of each width
            A | field 9 b B { ConstantValue int:385 }, field 9 s S { ConstantValue int:-2 },
              field 9 j J { ConstantValue long:1000 }, field 9 c C { ConstantValue int:65535 }
            Main | main, getstatic A.b:B, getstatic A.s:S, iadd, getstatic A.c:C, iadd, i2l,
              getstatic A.j:J, ladd, invokestatic ~String.valueOf:(J)L~String;, areturn

            an exception is wrapped!
            A | says 9 f, method 8 <clinit> ()V, iconst_1, iconst_0, idiv, return
            Main | main, scall A.f, areturn

            an error is not!
            A | says 9 f, method 8 <clinit> ()V, make ~AssertionError, athrow
            Main | main, scall A.f, areturn

            a superclass's failure is the subclass's!
            B | method 8 <clinit> ()V, make ~IllegalStateException, athrow
            A | super B, says 9 f, method 8 <clinit> ()V, print A, return
            Main | main, scall A.f, areturn

            so is an interface's!
            I | interface, says 1 i, method 8 <clinit> ()V, make ~IllegalStateException, athrow
            A | implements I, says 9 f
            Main | main, scall A.f, areturn

            a class that the initialiser misses!
            A | says 9 f, method 8 <clinit> ()V, ldc class:Gone, return
            Main | main, scall A.f, areturn
            """);
    }
}
