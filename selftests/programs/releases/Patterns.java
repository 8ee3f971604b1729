// SPDX-License-Identifier: GPL-2.0
// since: 21

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;

/** Pattern switches, record patterns and sequenced collections. */
public class Patterns {
    sealed interface Shape { }

    record Circle(double radius) implements Shape { }

    record Pair(Shape left, Shape right) implements Shape { }

    enum Dot implements Shape { SMALL, LARGE }

    static String describe(Object value) {
        return switch (value) {
            case null -> "nothing";
            case Circle(double radius) when radius > 1 -> "a circle of " + radius;
            case Pair(Circle left, var right) -> left + " beside " + describe(right);
            case Dot.SMALL -> "a small dot";
            case Shape shape -> "the shape " + shape;
            case int[] numbers -> numbers.length + " numbers";
            default -> "something else";
        };
    }

    public static void main(String[] args) {
        for (Object value : new Object[] {null, new Circle(2), new Circle(0.5), Dot.LARGE,
                new Pair(new Circle(1), Dot.SMALL), new int[3], "text"}) {
            System.out.println(describe(value));
        }
        var list = new ArrayList<>(List.of(1, 2, 3));
        list.addFirst(0);
        System.out.println(list.reversed() + " " + list.getLast());
        var map = new LinkedHashMap<String, Integer>();
        map.put("b", 2);
        map.putFirst("a", 1);
        System.out.println(map.reversed() + " " + map.firstEntry());
        for (Class<?> type : List.of(Shape.class, Dot[][].class, int.class, long[].class,
                java.lang.invoke.TypeDescriptor.OfField.class)) {
            System.out.println(type + " " + type.accessFlags() + " " + type.isPrimitive());
        }
        System.out.println(new String("aé€b".toCharArray()).codePoints().boxed().toList());
    }
}
