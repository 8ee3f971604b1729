// SPDX-License-Identifier: GPL-2.0
// Checks annotations in every place, their constants, generic signatures and parameter names.
// javac: -parameters
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

public class Annotations extends Outcome {
    @Retention(RetentionPolicy.RUNTIME) @interface Tag { String value(); }
    @Retention(RetentionPolicy.RUNTIME) @Target(ElementType.TYPE_USE) @interface Use { int value(); }
    @interface Invisible { }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Defaults {
        boolean z() default true;
        byte b() default -1;
        char c() default 'c';
        short s() default -2;
        int i() default Integer.MIN_VALUE;
        long j() default Long.MAX_VALUE;
        float f() default -0f;
        double d() default Double.MIN_VALUE;
        String text() default "nul \0, pair \ud83d\ude00, lone \ud800";
        Class<?> type() default int[].class;
        ElementType constant() default ElementType.FIELD;
        Tag[] nested() default {@Tag("a"), @Tag("b")};
        int none();
    }

    @Tag("class") @Invisible
    static class Sample<T> extends @Use(1) ArrayList<@Use(2) T> {
        @Tag("field") volatile Map<@Use(3) String, ? super T> field;
        @Tag("constructor") <E extends Exception> Sample(@Tag("first") final int count, T rest) throws E { }
        @Tag("method") @Use(4) T[] method(long plain, @Tag("second") @Invisible List<@Use(5) T>... lists)
                throws @Use(6) IllegalStateException, java.io.IOException { return null; }
    }

    record Pair<A>(@Tag("left") A left, @Use(7) int[] right) { }

    static void describe(Executable executable) {
        show(executable.toGenericString(), () -> executable.getAnnotations());
        show("parameters", () -> new Object[] {executable.getParameters(), executable.getParameterAnnotations(),
                                               executable.getParameters()[0].isNamePresent()});
        show("types", () -> new Object[] {executable.getAnnotatedReturnType(),
                                          executable.getAnnotatedParameterTypes(),
                                          executable.getAnnotatedExceptionTypes()});
    }

    public static void main(String[] args) throws Exception {
        show("class", () -> new Object[] {Sample.class.getAnnotations(), Sample.class.getAnnotatedSuperclass()});
        Field field = Sample.class.getDeclaredField("field");
        show(field.toGenericString(), () -> new Object[] {field.getAnnotations(), field.getAnnotatedType()});
        describe(Sample.class.getDeclaredConstructors()[0]);
        describe(Sample.class.getDeclaredMethods()[0]);
        describe(Pair.class.getDeclaredConstructors()[0]);
        describe(String.class.getMethod("charAt", int.class));

        for (RecordComponent part : Pair.class.getRecordComponents())
            show(part.toString(), () -> new Object[] {part.getAccessor(), part.getGenericSignature(),
                                                      part.getAnnotations(), part.getAnnotatedType(),
                                                      part.getDeclaringRecord()});
        for (String name : "z b c s i j f d type constant nested none".split(" "))
            show(name, () -> Defaults.class.getMethod(name).getDefaultValue());
        show("text", () -> ((String) Defaults.class.getMethod("text").getDefaultValue()).chars().toArray());
        show("none", () -> new Object[] {int.class.getAnnotations(), Sample[].class.getAnnotations(),
                                         int[].class.getTypeParameters()});
    }
}
