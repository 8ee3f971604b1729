// SPDX-License-Identifier: GPL-2.0
// Checks commons-lang3's reflective builders, type utilities, fractions and text helpers on a small roster.
// jars: /usr/share/java/commons-lang3.jar
// packages: libcommons-lang3-java
import java.io.Serializable;
import java.util.*;
import org.apache.commons.lang3.*;
import org.apache.commons.lang3.builder.*;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.math.*;
import org.apache.commons.lang3.reflect.*;
import org.apache.commons.lang3.time.DurationFormatUtils;

public class Lang3Report {
    public static class Runner implements Serializable {
        private final String name;
        private final int[] laps;

        public Runner(String name, int[] laps) { this.name = name; this.laps = laps; }

        public long total(long penalty) { return Arrays.stream(laps).sum() + penalty; }
    }

    static class Roster extends TreeMap<String, List<? extends Runner>> {}

    public static void main(String[] args) throws Exception {
        List<Runner> runners = new ArrayList<>();
        for (String row : StringUtils.split("  mira  holt :310,295,0x140|JON ek:288,301,299|ada quist-lindqvist:305,305", '|')) {
            String name = StringUtils.normalizeSpace(StringUtils.substringBefore(row, ":")).toLowerCase(Locale.ROOT);
            int[] laps = Arrays.stream(StringUtils.substringAfter(row, ":").split(",")).mapToInt(NumberUtils::createInteger).toArray();
            runners.add(ConstructorUtils.invokeConstructor(Runner.class, StringUtils.capitalize(name), laps));
        }
        runners.sort(CompareToBuilder::reflectionCompare);
        for (Runner runner : runners) {
            long seconds = (Long) MethodUtils.invokeMethod(runner, "total", 5);
            System.out.println(StringUtils.rightPad(StringUtils.abbreviate(runner.name, 12), 14, '.')
                + DurationFormatUtils.formatDurationWords(seconds * 1000, true, true)
                + ", mean lap " + Fraction.getReducedFraction((int) seconds, runner.laps.length).toProperString());
        }
        Runner first = runners.get(0), copy = SerializationUtils.clone(first);
        System.out.println("json style: " + ToStringBuilder.reflectionToString(first, ToStringStyle.JSON_STYLE));
        System.out.println("copy equal: " + EqualsBuilder.reflectionEquals(first, copy) + ", hash " + HashCodeBuilder.reflectionHashCode(copy));
        FieldUtils.writeField(copy, "laps", ArrayUtils.insert(1, first.laps, 7, 8), true);
        System.out.println("changed: " + ToStringBuilder.reflectionToString(copy, ToStringStyle.SHORT_PREFIX_STYLE));
        System.out.println("key type: " + TypeUtils.getTypeArguments(Roster.class, Map.class).get(Map.class.getTypeParameters()[0]));
        System.out.println("interfaces: " + ClassUtils.convertClassesToClassNames(ClassUtils.getAllInterfaces(Roster.class)));
        try {
            MethodUtils.invokeStaticMethod(Fraction.class, "getFraction", 1, 0);
        } catch (ReflectiveOperationException e) {
            System.out.println("root cause: " + ExceptionUtils.getRootCause(e).getClass().getName()
                + ", chain " + ExceptionUtils.getThrowableCount(e));
        }
    }
}
