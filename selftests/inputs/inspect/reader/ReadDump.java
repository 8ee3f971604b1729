// SPDX-License-Identifier: GPL-2.0
import java.io.File;
import java.util.List;

import org.graalvm.visualvm.lib.jfluid.heap.FieldValue;
import org.graalvm.visualvm.lib.jfluid.heap.GCRoot;
import org.graalvm.visualvm.lib.jfluid.heap.Heap;
import org.graalvm.visualvm.lib.jfluid.heap.HeapFactory;
import org.graalvm.visualvm.lib.jfluid.heap.Instance;
import org.graalvm.visualvm.lib.jfluid.heap.JavaClass;
import org.graalvm.visualvm.lib.jfluid.heap.JavaFrameGCRoot;
import org.graalvm.visualvm.lib.jfluid.heap.ObjectArrayInstance;
import org.graalvm.visualvm.lib.jfluid.heap.ObjectFieldValue;
import org.graalvm.visualvm.lib.jfluid.heap.PrimitiveArrayInstance;

/** Says what VisualVM's library finds in a dump of Subject. */
public class ReadDump {
    static Heap heap;

    static List<Instance> instances(String name) {
        return heap.getJavaClassByName(name).getInstances();
    }

    static void printFields(Instance instance) {
        for (FieldValue value : instance.getFieldValues()) {
            Instance target = value instanceof ObjectFieldValue field ? field.getInstance() : null;

            System.out.printf("field %s %s%n", value.getField().getName(),
                              target instanceof PrimitiveArrayInstance array ? array.getValues() :
                              value.getValue());
        }
    }

    static void printPath(Instance instance) {
        StringBuilder path = new StringBuilder("path");

        for (; !instance.isGCRoot(); instance = instance.getNearestGCRootPointer())
            path.append(' ').append(instance.getJavaClass().getName());
        System.out.printf("%s %s: %s%n", path,
                          heap.getJavaClassByID(instance.getInstanceId()).getName(),
                          heap.getGCRoots(instance).stream().map(GCRoot::getKind).distinct()
                                  .sorted().toList());
    }

    static void printFrame(Instance local) {
        for (GCRoot root : heap.getGCRoots(local)) {
            JavaFrameGCRoot frame = (JavaFrameGCRoot) root;

            System.out.printf("local in %s%n",
                              frame.getThreadGCRoot().getStackTrace()[frame.getFrameNumber()]);
        }
    }

    static void printArrays(JavaClass subject) {
        var ints = (PrimitiveArrayInstance) subject.getValueOfStaticField("ints");
        var references = (ObjectArrayInstance) subject.getValueOfStaticField("references");

        System.out.printf("ints end in %s%n", ints.getValues().get(ints.getLength() - 1));
        System.out.printf("references end in a %s%n",
                          references.getValues().get(references.getLength() - 1).getJavaClass()
                                  .getName());
    }

    /** In a dump of live objects there are none: or it lacks a root, or a reference. */
    static void printUnreachable() {
        int count = 0;

        for (JavaClass each : heap.getAllClasses()) {
            for (Instance instance : each.getInstances()) {
                if (!instance.isGCRoot() && instance.getReferences().isEmpty() &&
                    !each.getName().equals("int[]"))
                    count++;
            }
        }
        System.out.printf("%d objects that nothing refers to%n", count);
    }

    public static void main(String[] args) throws Exception {
        heap = HeapFactory.createHeap(new File(args[0]));
        List<Instance> leaked = instances("Subject$Leaked");

        System.out.printf("%d leaked%n", leaked.size());
        for (Instance instance : leaked) {
            if (instance.getValueOfField("serial").equals((1L << 32) + 7)) {
                printFields(instance);
                printPath(instance);
            }
        }
        printArrays(heap.getJavaClassByName("Subject"));
        instances("Subject$Local").forEach(ReadDump::printFrame);
        if (args.length > 1)
            printUnreachable();
    }
}
