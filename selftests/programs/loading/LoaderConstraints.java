// SPDX-License-Identifier: GPL-2.0
// Two loaders that pass a type between them must mean the same class by its name.
import classfiles.Scenario;

public class LoaderConstraints {
    public static void main(String[] args) {
        Scenario.runAll("""
            both mean the parent's class
            ^T |
            ^A | method 9 f ()LT;, make T, areturn
            Main | main, invokestatic A.f:()LT;, invokevirtual ~Object.getClass:()L~Class;, areturn

            method, after both have loaded
            ^T |
            T |
            ^A | does 9 load, make T, areturn, method 9 f (LT;)V, return
            Main | main, scall A.load, make T, invokestatic A.f:(LT;)V, areturn

            field, after both have loaded
            ^T |
            T |
            ^A | does 9 load, make T, areturn, field 9 x [[LT;
            Main | main, scall A.load, make T, getstatic A.x:[[LT;, areturn

            the caller loads its own afterwards
            ^T |
            T |
            ^A | method 9 f ()LT;, make T, areturn
            Main | main, invokestatic A.f:()LT;, ldc class:T, areturn

            the callee loads its own afterwards
            ^T | field 1 x L~Object;
            T | field 1 x J
            ^A | method 9 f (LT;)L~Object;, aload_0, getfield T.x:L~Object;, areturn
            Main | main, make T, invokestatic A.f:(LT;)L~Object;, areturn

            neither has loaded, and nothing breaks
            ^T |
            T |
            ^A | method 9 f (LT;)L~Object;, ldc string:fine, areturn
            Main | main, aconst_null, invokestatic A.f:(LT;)L~Object;, areturn

            overriding, after both have loaded
            ^T |
            T |
            ^A | does 9 load, make T, areturn, method 1 f (LT;)V, return
            B | super A, method 1 f (LT;)V, return
            Main | main, scall A.load, ldc class:T, make B, areturn

            overriding, before either has loaded
            ^T |
            T |
            ^A | does 9 load, make T, areturn, method 1 f (LT;)V, return
            B | super A, method 1 f (LT;)V, return
            Main | main, make B, scall A.load, ldc class:T, areturn

            implementing an interface
            ^T |
            T |
            ^I | interface, does 9 load, make T, areturn, method 401 f (LT;)V
            B | implements I, method 1 f (LT;)V, return
            Main | main, scall imethod:I.load, ldc class:T, make B, areturn

            implementing it by an inherited method
            ^T |
            T |
            ^A | does 9 load, make T, areturn, method 1 f (LT;)V, return
            I | interface, method 401 f (LT;)V
            B | super A, implements I
            Main | main, scall A.load, ldc class:T, make B, areturn

            the same names without a shared signature
            ^T |
            T |
            ^A | does 9 load, ldc class:T, areturn
            Main | main, scall A.load, ldc class:T, invokestatic java/util/Objects.equals:(L~Object;L~Object;)Z,
              invokestatic ~String.valueOf:(Z)L~String;, areturn
            """);
    }
}
