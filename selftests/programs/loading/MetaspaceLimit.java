// SPDX-License-Identifier: GPL-2.0
// Dead loaders give their Metaspace back unasked; live ones fill it, and the program can go on.
// flags: -XX:MaxMetaspaceSize=12m
// skip: GCALot every class would take many collections
import classfiles.Scenario;
import java.util.ArrayList;
import java.util.List;

public class MetaspaceLimit {
    public static void main(String[] args) throws Exception {
        byte[] file = Scenario.assemble("A", "main, bytes (00*60000), aconst_null, areturn");
        for (int i = 0; i < 1000; i++) {
            new Scenario.Loader("dropped", null).define("A", file);
        }
        System.out.println("five times the limit has come and gone");

        List<Class<?>> kept = new ArrayList<>();
        try {
            while (kept.size() < 1000) {
                kept.add(new Scenario.Loader("kept", null).define("A", file));
            }
        } catch (OutOfMemoryError e) {
            kept.clear();
            System.out.println(e);
        }
        System.out.println(new Scenario.Loader("after", null).define("A", file));
    }
}
