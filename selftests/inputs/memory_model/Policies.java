// SPDX-License-Identifier: GPL-2.0
// flags: -Xms20m -Xmx20m -Xmn10m -XX:PretenureSizeThreshold=3m
import static kjvm.memory.Space.EDEN;
import static kjvm.memory.Space.OLD;
import static kjvm.memory.Space.SURVIVOR;

import kjvm.memory.ObjectView;

/** Where objects start and when they are promoted. Eden has 8 MiB, a survivor space one. */
class Policies extends Suite {
    static void test_an_object_starts_in_eden_unless_it_is_over_the_pretenure_threshold() {
        expectEqual(spaceOf(new Object()), EDEN);
        expectEqual(spaceOf(new byte[3 * MIB - 16]), EDEN);
        expectEqual(spaceOf(new byte[3 * MIB - 15]), OLD);
    }

    /** Afterwards the young generation is empty, and the threshold at its maximum. */
    static void emptyTheYoungGeneration() {
        ObjectView.of(ObjectView.class).space();
        System.gc();
        collectYoung();
    }

    static void test_an_object_is_promoted_at_age_15() {
        emptyTheYoungGeneration();
        Object object = new Object();
        for (int age = 1; age <= 15; age++) {
            collectYoung();
            expectEqual(spaceOf(object), SURVIVOR);
            expectEqual(ObjectView.of(object).age(), age);
        }
        collectYoung();
        expectEqual(spaceOf(object), OLD);
    }

    static void test_survivors_that_fill_half_their_space_are_promoted_early() {
        emptyTheYoungGeneration();
        Object elder = new byte[300 * KIB];
        collectYoung();
        collectYoung();
        Object younger = new byte[300 * KIB];
        collectYoung();
        expectEqual(spaceOf(elder), SURVIVOR);
        collectYoung();
        expectEqual(spaceOf(elder), OLD);
        expectEqual(spaceOf(younger), SURVIVOR);
    }

    static void test_what_does_not_fit_the_survivor_space_is_promoted() {
        emptyTheYoungGeneration();
        Object small = new Object(), large = new byte[2 * MIB];
        collectYoung();
        expectEqual(spaceOf(small), SURVIVOR);
        expectEqual(spaceOf(large), OLD);
    }
}
