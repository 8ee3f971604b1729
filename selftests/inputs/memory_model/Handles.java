// SPDX-License-Identifier: GPL-2.0
// flags: -Xmx8m -XX:GCALotInterval=101
import java.lang.reflect.Array;
import java.lang.reflect.Field;

/** Natives that allocate many objects in one call, while collections move what they hold. */
class Handles extends Suite {
    static void test_a_natives_handles_follow_moving_objects() {
        int[][][] cube = (int[][][]) Array.newInstance(int.class, 30, 30, 2);
        for (int[][] plane : cube) {
            for (int[] row : plane) {
                expect(plane.length == 30 && row.length == 2 && row[0]++ == 0);
            }
        }
        Field[] fields = Character.UnicodeScript.class.getDeclaredFields();
        expect(fields.length > 101);
        for (Field field : fields) {
            expect(field.getDeclaringClass() == Character.UnicodeScript.class
                    && field.getName() == field.getName().intern());
        }
    }
}
