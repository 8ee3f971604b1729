// SPDX-License-Identifier: GPL-2.0
// A virtual call selects by the rules of overriding, which are transitive and respect packages.
import classfiles.Scenario;

public class Overriding {
    public static void main(String[] args) {
        Scenario.runAll("""
            package-private, same package
            A | says 0 f
            B | super A, says 0 f
            Main | main, make B, call A.f, areturn

            package-private, another package
            A | says 0 f
            p/B | super A, says 1 f
            Main | main, make p/B, call A.f, areturn

            package-private, same name of package in another loader
            ^A | says 0 f, does 1 g, aload_0, call A.f, areturn
            B | super A, says 1 f
            Main | main, make B, call A.g, areturn

            back in the package after a class outside it
            A | says 0 f
            p/B | super A, says 0 f
            C | super p/B, says 0 f
            Main | main, make C, call A.f, areturn

            and the class outside keeps its own
            A | says 0 f
            p/B | super A, says 0 f, does 1 g, aload_0, call p/B.f, areturn
            C | super p/B, says 0 f
            Main | main, make C, call p/B.g, areturn

            through a method that widens access
            A | says 0 f
            B | super A, says 4 f
            p/C | super B, says 1 f
            Main | main, make p/C, call A.f, areturn

            one method overrides two
            A | says 0 f
            p/B | super A, says 1 f
            C | super p/B, says 1 f
            q/D | super C, says 1 f
            Main | main, make q/D, dup, call A.f, checkcast ~String, swap, call p/B.f,
              checkcast ~String, invokevirtual ~String.concat:(L~String;)L~String;, areturn

            past a method that narrows access
            A | says 1 f
            B | super A, says 0 f
            p/C | super B, says 1 f
            Main | main, make p/C, call A.f, areturn

            private method does not override
            A | says 1 f
            B | super A, says 2 f
            Main | main, make B, call A.f, areturn

            static method does not override
            A | says 1 f
            B | super A, says 9 f
            Main | main, make B, call A.f, areturn

            past a private method
            A | says 1 f
            B | super A, says 2 f
            C | super B, says 1 f
            Main | main, make C, call A.f, areturn

            private method is not overridden
            A | says 2 f, does 1 g, aload_0, call A.f, areturn
            B | super A, says 1 f
            Main | main, make B, call A.g, areturn

            final method overrides
            A | says 1 f
            B | super A, says 11 f
            Main | main, make B, call A.f, areturn

            made abstract again
            A | says 1 f
            B | access 421, super A, lacks 401 f
            C | super B
            Main | main, make C, call A.f, areturn

            super call starts at the direct superclass
            A | says 1 f
            B | super A, says 1 f
            C | super B, does 1 g, aload_0, special A.f, areturn
            Main | main, make C, call C.g, areturn

            super call passes a static method
            A | says 1 f
            B | super A, says 9 f
            C | super B, does 1 g, aload_0, special A.f, areturn
            Main | main, make C, call C.g, areturn

            super call of an abstract method
            A | access 421, lacks 401 f
            B | super A, does 1 g, aload_0, special A.f, areturn
            Main | main, make B, call B.g, areturn
            """);
    }
}
