// SPDX-License-Identifier: GPL-2.0
// Checks that identity hashes, held locks and interned strings are unaffected when objects move.
// flags: -Xmx24m
import java.util.*;

public class Identity {
    static Object sink;

    static void churn() {
        for (int i = 0; i < 600; i++) sink = new long[5000];
    }

    static int unchanged(Object[] objects, int[] hashes) {
        int count = 0;
        for (int i = 0; i < objects.length; i++) if (System.identityHashCode(objects[i]) == hashes[i]) count++;
        return count;
    }

    public static void main(String[] args) throws Exception {
        Object[] objects = new Object[900];
        int[] hashes = new int[objects.length];
        Map<Object, Integer> index = new IdentityHashMap<>();
        String[] interned = new String[objects.length];
        for (int i = 0; i < objects.length; i++) {
            sink = new byte[3000];
            objects[i] = i % 3 == 0 ? new Object() : i % 3 == 1 ? new byte[i] : new String[1];
            if (i % 2 == 0) {
                synchronized (objects[i]) { hashes[i] = objects[i].hashCode(); }
            } else {
                hashes[i] = objects[i].hashCode();
            }
            index.put(objects[i], i);
            interned[i] = ("name-" + i).intern();
        }
        churn();
        System.out.println("after allocation: " + unchanged(objects, hashes));

        Object unhashed = new Object();
        synchronized (objects[1]) {
            synchronized (unhashed) {
                objects[1].wait(1);
                churn();
                System.gc();
                System.out.println("while locked: " + unchanged(objects, hashes));
                System.out.println("locks held: " + Thread.holdsLock(objects[1]) + " " + Thread.holdsLock(unhashed));
            }
        }
        churn();
        System.gc();
        System.out.println("after unlocking: " + unchanged(objects, hashes));
        System.out.println("locks held: " + Thread.holdsLock(objects[1]) + " " + Thread.holdsLock(unhashed));

        int found = 0, same = 0;
        for (int i = 0; i < objects.length; i++) {
            if (index.get(objects[i]) == i) found++;
            if (("name-" + i).intern() == interned[i]) same++;
        }
        System.out.println("found by identity: " + found + ", interned alike: " + same);
        System.out.println("literal resolved late is the interned one: " + (interned[77] == "name-77"));
    }
}
