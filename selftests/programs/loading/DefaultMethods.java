// SPDX-License-Identifier: GPL-2.0
// An interface call selects a class's method, or else the one most specific default.
import classfiles.Scenario;

public class DefaultMethods {
    public static void main(String[] args) {
        Scenario.runAll("""
            inherited default
            I | interface, says 1 f
            A | implements I
            Main | main, make A, call A.f, areturn

            a superclass's method beats a default
            I | interface, says 1 f
            A | says 1 f
            B | super A, implements I
            Main | main, make B, icall I.f, areturn

            so does its abstract method
            I | interface, says 1 f
            A | access 421, lacks 401 f
            B | super A, implements I
            Main | main, make B, icall I.f, areturn

            the more specific default, in either order
            I | interface, says 1 f
            J | interface, implements I, says 1 f
            A | implements J I
            B | implements I J
            Main | main, make A, icall I.f, checkcast ~String, make B, icall I.f, checkcast ~String,
              invokevirtual ~String.concat:(L~String;)L~String;, areturn

            a subclass brings a more specific default
            I | interface, says 1 f
            J | interface, implements I, says 1 f
            A | implements I
            B | super A, implements J
            Main | main, make B, call A.f, areturn

            diamond with one default
            I | interface, says 1 f
            J | interface, implements I
            K | interface, implements I
            A | implements J K
            Main | main, make A, icall K.f, areturn

            a default and an unrelated abstract method
            I | interface, lacks 401 f
            J | interface, says 1 f
            A | implements I J
            Main | main, make A, icall I.f, areturn

            two defaults, by a virtual call
            I | interface, says 1 f
            J | interface, says 1 f
            A | implements I J
            Main | main, make A, call A.f, areturn

            two defaults, by a super call
            I | interface, says 1 f
            J | interface, says 1 f
            A | implements I J
            B | super A, does 1 g, aload_0, special A.f, areturn
            Main | main, make B, call B.g, areturn

            a subclass settles the conflict
            I | interface, says 1 f
            J | interface, says 1 f
            K | interface, implements I J, says 1 f
            A | implements I J
            B | super A, implements K
            Main | main, make B, icall J.f, areturn

            default made abstract again
            I | interface, says 1 f
            J | interface, implements I, lacks 401 f
            A | implements J
            Main | main, make A, icall I.f, areturn

            no implementation
            I | interface, lacks 401 f
            A | implements I
            Main | main, make A, icall I.f, areturn

            implementation that is not public
            I | interface, lacks 401 f
            A | implements I, says 0 f
            Main | main, make A, icall I.f, areturn

            Object's clone() is not public
            I | interface, lacks 401 clone
            A | implements I
            Main | main, make A, icall I.clone, areturn

            a subclass makes it public
            I | interface, lacks 401 f
            A | implements I, says 4 f
            B | super A, says 1 f
            Main | main, make B, icall I.f, areturn

            private method is passed over
            I | interface, says 1 f
            A | implements I, says 2 f
            Main | main, make A, icall I.f, areturn

            private interface method is not overridden
            I | interface, says 2 f, does 1 g, aload_0, icall I.f, areturn
            A | implements I, says 1 f
            Main | main, make A, icall I.g, areturn

            static interface method is not inherited
            I | interface, says 9 f
            A | implements I
            Main | main, scall A.f, areturn

            receiver without the interface
            I | interface, says 1 f
            A | says 1 f
            Main | main, make A, icall I.f, areturn

            public method of Object through an interface
            I | interface
            A | implements I
            Main | main, make A, invokeinterface I.getClass:()L~Class; 1 0, areturn

            protected method of Object through an interface
            I | interface
            A | implements I
            Main | main, make A, icall I.clone, areturn

            super call of a direct interface's inherited default
            I | interface, says 1 f
            J | interface, implements I
            A | implements J, does 1 f, aload_0, special imethod:J.f, areturn
            Main | main, make A, call A.f, areturn
            """);
    }
}
