// SPDX-License-Identifier: GPL-2.0
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import kjvm.net.Packet;
import kjvm.net.Verdict;

/** All that can be read of a packet. It finds the getters by reflection, so it misses no new one. */
class Fields {
    static boolean isGetter(Method method) {
        return Modifier.isPublic(method.getModifiers()) && method.getParameterCount() == 0
                && method.getReturnType() != Verdict.class;
    }

    static Map<String, String> of(Packet packet) {
        Map<String, String> fields = new TreeMap<>();

        for (Method method : Packet.class.getDeclaredMethods()) {
            if (isGetter(method)) {
                fields.put(method.getName(), read(packet, method));
            }
        }
        return fields;
    }

    private static String read(Packet packet, Method getter) {
        try {
            Object value = getter.invoke(packet);

            return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : "" + value;
        } catch (InvocationTargetException failure) {
            if (failure.getCause() instanceof IllegalStateException) {
                return "refused";
            }
            throw new AssertionError(getter.getName(), failure.getCause());
        } catch (IllegalAccessException impossible) {
            throw new AssertionError(impossible);
        }
    }
}
