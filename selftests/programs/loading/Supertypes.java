// SPDX-License-Identifier: GPL-2.0
// A class is refused if its supertypes are missing, circular, of the wrong kind or closed to it.
import classfiles.Scenario;

public class Supertypes {
    public static void main(String[] args) {
        Scenario.runAll("""
            missing superclass!
            A | super Gone
            Main | main, ldc class:A, areturn

            missing interface!
            A | implements Gone
            Main | main, ldc class:A, areturn

            missing element of an array!
            Main | main, ldc class:[[Lp/Gone;, areturn

            its own superclass!
            A | super A
            Main | main, ldc class:A, areturn

            circle of three classes!
            A | super B
            B | super C
            C | super A
            Main | main, ldc class:A, areturn

            circle of interfaces!
            I | interface, implements J
            J | interface, implements I
            Main | main, ldc class:I, areturn

            interface as superclass!
            I | interface
            A | super I
            Main | main, ldc class:A, areturn

            class as interface!
            B |
            A | implements B
            Main | main, ldc class:A, areturn

            final superclass!
            B | access 31
            A | super B
            Main | main, ldc class:A, areturn

            final method overridden!
            C | says 11 f
            B | super C
            A | super B, says 1 f
            Main | main, ldc class:A, areturn

            final method of Object overridden by an interface
            I | interface, method 401 notify ()V
            Main | main, ldc class:I, areturn

            final method of another package is not overridden
            p/B | says 10 f
            A | super p/B, says 1 f
            Main | main, make A, call A.f, areturn

            private final method is not overridden
            B | says 12 f
            A | super B, says 1 f
            Main | main, make A, call A.f, areturn

            static method beside a final one
            B | says 11 f
            A | super B, says 9 f
            Main | main, scall A.f, areturn

            superclass of another package!
            p/B | access 20
            A | super p/B
            Main | main, ldc class:A, areturn

            superinterface of another package!
            p/I | interface, access 600
            A | implements p/I
            Main | main, ldc class:A, areturn

            superclass of the same package name in another loader!
            ^B | access 420
            A | super B
            Main | main, ldc class:A, areturn

            superclass that its module does not export!
            A | super jdk/internal/misc/VM
            Main | main, ldc class:A, areturn

            superclass of reflection's accessors
            jdk/internal/reflect/Mine | super jdk/internal/reflect/MagicAccessorImpl
            Main | main, ldc class:jdk/internal/reflect/Mine, areturn

            permitted subclass
            S | class { PermittedSubclasses 0002 class:X class:A }
            A | super S
            Main | main, ldc class:A, areturn

            subclass that is not permitted!
            S | class { PermittedSubclasses 0001 class:X }
            A | super S
            Main | main, ldc class:A, areturn

            implementation that is not permitted!
            S | interface, class { PermittedSubclasses 0001 class:X }
            A | implements S
            Main | main, ldc class:A, areturn

            subinterface that is not permitted!
            S | interface, class { PermittedSubclasses 0001 class:X }
            I | interface, implements S
            Main | main, ldc class:I, areturn

            permitted name in another module
            ^S | class { PermittedSubclasses 0001 class:A }
            A | super S
            Main | main, ldc class:A, areturn

            permitted name that is not public, in another package
            p/S | class { PermittedSubclasses 0001 class:A }
            A | access 20, super p/S
            Main | main, ldc class:A, areturn

            file with another name!
            A | name B
            Main | main, ldc class:A, areturn

            superclass that fails verification
            B | does 1 f, iconst_0, areturn
            A | super B
            Main | main, make A, areturn

            superinterface that fails verification
            I | interface, does 1 f, iconst_0, areturn
            A | implements I
            Main | main, make A, areturn

            class that fails verification can still be loaded
            A | does 1 f, iconst_0, areturn
            Main | main, ldc class:A, areturn
            """);
    }
}
