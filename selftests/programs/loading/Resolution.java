// SPDX-License-Identifier: GPL-2.0
// A reference to a class or a member that has changed or is out of reach fails as JVMS 5.4 says.
import classfiles.Scenario;

public class Resolution {
    public static void main(String[] args) {
        Scenario.runAll("""
            missing field!
            A |
            Main | main, getstatic A.x:L~Object;, areturn

            field of another type
            A | field 9 x L~String;
            Main | main, getstatic A.x:L~Object;, areturn

            missing method!
            p/A |
            Main | main, scall p/A.f, areturn

            constructor is not inherited
            A | init (I)V, aload_0, invokespecial ~Object.<init>:()V, return
            Main | main, make A, areturn

            class has become an interface!
            A | interface, says 1 f
            Main | main, aconst_null, call A.f, areturn

            interface has become a class!
            A | says 1 f
            Main | main, make A, icall A.f, areturn

            field has become static
            A | field 9 x L~Object;
            Main | main, make A, getfield A.x:L~Object;, areturn

            method is no longer static
            A | says 1 f
            Main | main, scall A.f, areturn

            class has become abstract
            A | access 421
            Main | main, make A, areturn

            an interface's field comes before the superclass's
            I | interface, field 19 x L~String; { ConstantValue string:I }
            B | field 19 x L~String; { ConstantValue string:B }
            A | super B, implements I
            Main | main, getstatic A.x:L~String;, areturn

            an interface's field comes before its superinterface's, and the next interface's
            H | interface, field 19 x L~String; { ConstantValue string:H }
            I | interface, implements H, field 19 x L~String; { ConstantValue string:I }
            J | interface, implements I
            K | interface, field 19 x L~String; { ConstantValue string:K }
            A | implements J K
            Main | main, getstatic A.x:L~String;, areturn

            class of another package!
            p/A | access 20
            Main | main, ldc class:p/A, areturn

            array of a class of another package!
            p/A | access 20
            Main | main, ldc class:[[Lp/A;, areturn

            class that its module does not export!
            Main | main, ldc class:jdk/internal/misc/Unsafe, areturn

            the same from a package of the same name
            jdk/internal/misc/Spy | does 9 f, ldc class:jdk/internal/misc/Unsafe, areturn
            Main | main, scall jdk/internal/misc/Spy.f, areturn

            private field!
            A | field a x L~Object;
            Main | main, getstatic A.x:L~Object;, areturn

            private method!
            A | says a f
            Main | main, scall A.f, areturn

            package-private method in another loader!
            ^A | says 8 f
            Main | main, scall A.f, areturn

            protected method from a stranger!
            p/A | says c f
            Main | main, scall p/A.f, areturn

            protected static method through a sibling
            p/A | says c f
            p/B | super p/A
            Main | super p/A, main, scall p/B.f, areturn

            protected method through a sibling
            p/A | says 4 f
            p/B | super p/A
            Main | super p/A, main, make p/B, call p/B.f, areturn

            an array's clone() is public
            Main | main, iconst_0, newarray 10, call [I.clone, invokevirtual ~Object.getClass:()L~Class;,
              areturn

            private method of the nest's host
            A | class { NestMembers 0001 class:Main }, says a f
            Main | class { NestHost class:A }, main, scall A.f, areturn

            private method of another member, with the host yet to be loaded
            H | class { NestMembers 0002 class:A class:Main }
            A | class { NestHost class:H }, says a f
            Main | class { NestHost class:H }, main, scall A.f, areturn

            host that does not list the member
            A | says a f
            Main | class { NestHost class:A }, main, scall A.f, areturn

            host that is missing
            A | class { NestHost class:Gone }, says a f
            Main | class { NestHost class:Gone }, main, scall A.f, areturn

            host in another package
            p/A | class { NestMembers 0001 class:Main }, says a f
            Main | class { NestHost class:p/A }, main, scall p/A.f, areturn

            a class whose host is missing is its own
            Main | class { NestHost class:Gone }, main, ldc class:Main,
              invokevirtual ~Class.getNestHost:()L~Class;, areturn
            """);
    }
}
