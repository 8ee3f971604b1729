// SPDX-License-Identifier: GPL-2.0
// Checks method selection: defaults, diamonds, private and static interface methods, bridges and field hiding.
public class Dispatch {
    interface Top {
        default String who() { return "Top/" + secret(); }
        private String secret() { return "top secret"; }
        static String make() { return "Top.make"; }
    }
    interface Left extends Top { default String who() { return "Left>" + Top.super.who(); } }
    interface Right extends Top {}
    interface Other { default String who() { return "Other"; } }
    interface Again extends Left { String who(); }

    static class Diamond implements Right, Left { public String secret() { return "not an override"; } }
    static class Both implements Left, Other { public String who() { return Other.super.who() + "+" + Left.super.who(); } }
    static class Concrete { public String who() { return "Concrete"; } }
    static class ClassWins extends Concrete implements Again {}
    static class OnlyRight implements Right {}
    static class Refined extends OnlyRight implements Left {}
    static class ViaSuper extends Refined { public String who() { return "ViaSuper>" + super.who(); } }

    static class Box<T> {
        String name = "box";
        Object get() { return "object"; }
        String put(T item) { return "Box.put"; }
        static String kind() { return "Box.kind"; }
        private String hidden() { return "Box.hidden"; }
    }

    static class IntBox extends Box<Integer> {
        long name = 7;
        Integer get() { return 42; }
        String put(Integer item) { return "IntBox.put " + item + " after " + super.put(item); }
        static String kind() { return "IntBox.kind"; }
        String hidden() { return "IntBox.hidden"; }
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    public static void main(String[] args) {
        Top[] all = {new Diamond(), new Both(), new ClassWins(), new OnlyRight(), new Refined(), new ViaSuper(), new Top() {}};
        for (Top t : all) System.out.println(t.getClass().getName() + ": " + t.who());
        System.out.println("second interface: " + ((Other) all[1]).who());
        System.out.println("static: " + Top.make());
        System.out.println("Object method on interface: " + all[0].equals(all[0]) + " " + all[0].equals(all[1]));
        IntBox child = new IntBox();
        Box<Integer> parent = child;
        System.out.println("fields: " + child.name + " " + parent.name);
        System.out.println("covariant: " + parent.get());
        System.out.println("bridge: " + parent.put(5));
        System.out.println("statics: " + parent.kind() + " " + child.kind());
        System.out.println("private: " + parent.hidden() + " " + child.hidden());
        try {
            ((Box) parent).put("wrong");
        } catch (ClassCastException e) {
            System.out.println("raw bridge: " + e.getClass().getName());
        }
        parent = null;
        System.out.println("static through null: " + parent.kind());
        try {
            parent.hidden();
        } catch (NullPointerException e) {
            System.out.println("private through null: " + e.getClass().getName());
        }
    }
}
