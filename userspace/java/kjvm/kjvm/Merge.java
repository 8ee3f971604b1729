// SPDX-License-Identifier: GPL-2.0
package kjvm;

import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import kjvm.util.Counter;
import kjvm.util.ExpiringMap;
import kjvm.util.Gauge;
import kjvm.util.Histogram;

/**
 * A three-way merge of object graphs. {@code before} and {@code after} are two copies of the old
 * program's object, and {@code ours} is the new program's, which began as a copy of
 * {@code before}. What the old program did in between is done to {@code ours}, in place, since
 * handlers already refer to it and to its parts.
 *
 * <p>Counters add up. Of any other value that both programs have changed, the new one's stays.
 * Where both have made an object anew, {@code before} is null, and counts as zero or empty.
 */
@SuppressWarnings("unchecked")
final class Merge {
    /** Whether a class's instances can be compared with their copies. */
    private static final ClassValue<Boolean> HAS_EQUALS = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            try {
                return type.getMethod("equals", Object.class).getDeclaringClass() != Object.class;
            } catch (NoSuchMethodException e) {
                throw new AssertionError(e);
            }
        }
    };

    /** The instance fields that a class has from the program, and not from the JDK. */
    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();

            for (; !type.getModule().isNamed(); type = type.getSuperclass()) {
                for (Field field : type.getDeclaredFields()) {
                    if (!Modifier.isStatic(field.getModifiers())) {
                        field.setAccessible(true);
                        fields.add(field);
                    }
                }
            }
            return fields;
        }
    };

    /**
     * Maps each of our objects that has been merged to the object of the old program that it was
     * merged with.
     */
    private final Map<Object, Object> partners = new IdentityHashMap<>();
    private final Object root;

    private Merge(Object root) {
        this.root = root;
    }

    /** Returns false if {@code ours} would have to be replaced, as an immutable object would. */
    static boolean into(Object ours, Object before, Object after) {
        return new Merge(ours).merge(ours, before, after) == ours;
    }

    /** Returns {@code ours}, or what is to take its place. */
    private Object merge(Object ours, Object before, Object after) {
        if (ours == after) {
            return ours;
        }
        if (ours == null || after == null || ours.getClass() != after.getClass()
                || (before != null && before.getClass() != ours.getClass()) || isPlain(ours)) {
            return choose(ours, before, after);
        }
        Object partner = partners.putIfAbsent(ours, after);

        // An object that is reached twice is merged once. If the old program now has two different
        // objects in those places, the second place gets the old program's object.
        if (partner != null) {
            return partner == after ? ours : after;
        }
        try {
            return addUp(ours, before, after) || mergeContents(ours, before, after) ? ours
                    : mergeOther(ours, before, after);
        } catch (UnsupportedOperationException immutable) {
            return choose(ours, before, after);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot merge a " + ours.getClass().getName(), e);
        }
    }

    /** The most common values, which need no more than a comparison. */
    private static boolean isPlain(Object value) {
        return value instanceof String || value instanceof Integer || value instanceof Long
                || value instanceof Enum;
    }

    private static Object choose(Object ours, Object before, Object after) {
        return !isSame(before, after) && isSame(before, ours) ? after : ours;
    }

    private static boolean isSame(Object one, Object other) {
        if (one == null || other == null || HAS_EQUALS.get(one.getClass())) {
            return Objects.equals(one, other);
        }
        try {
            return Arrays.equals(Snapshot.serialize(one), Snapshot.serialize(other));
        } catch (IOException e) {
            // An object that cannot be serialized, such as a lock, must be in a transient field. It
            // is not part of the state.
            return true;
        }
    }

    private static long gain(Object before, Object after) {
        return ((Number) after).longValue() - (before == null ? 0 : ((Number) before).longValue());
    }

    /** If the objects are counters, adds the old program's increase to ours and returns true. */
    private static boolean addUp(Object ours, Object before, Object after)
            throws ReflectiveOperationException {
        if (ours instanceof AtomicLong number) {
            number.addAndGet(gain(before, after));
        } else if (ours instanceof AtomicInteger number) {
            number.addAndGet((int) gain(before, after));
        } else if (ours instanceof LongAdder number) {
            number.add(gain(before, after));
        } else if (ours instanceof DoubleAdder number) {
            number.add(((DoubleAdder) after).sum()
                    - (before == null ? 0 : ((DoubleAdder) before).sum()));
        } else if (ours instanceof Counter counter) {
            counter.add(((Counter) after).sum() - (before == null ? 0 : ((Counter) before).sum()));
        } else if (ours instanceof Histogram || ours instanceof Gauge) {
            return (Boolean) callOwn("mergeCounts", ours, before, after);
        } else if (!haveOneLength(ours, before, after)) {
            return false;
        } else if (ours instanceof AtomicLongArray numbers) {
            for (int i = 0; i < numbers.length(); i++) {
                numbers.addAndGet(i, ((AtomicLongArray) after).get(i)
                        - (before == null ? 0 : ((AtomicLongArray) before).get(i)));
            }
        } else if (ours instanceof AtomicIntegerArray numbers) {
            for (int i = 0; i < numbers.length(); i++) {
                numbers.addAndGet(i, ((AtomicIntegerArray) after).get(i)
                        - (before == null ? 0 : ((AtomicIntegerArray) before).get(i)));
            }
        } else {
            return false;
        }
        return true;
    }

    /** Calls a private method that a class of the API has for this purpose. */
    private static Object callOwn(String name, Object ours, Object before, Object after)
            throws ReflectiveOperationException {
        Method method = ours.getClass().getDeclaredMethod(name, ours.getClass(), ours.getClass());

        method.setAccessible(true);
        return method.invoke(ours, before, after);
    }

    /** Returns -1 if the object is neither an array nor an atomic array. */
    private static int lengthOf(Object array) {
        if (array instanceof AtomicLongArray numbers) {
            return numbers.length();
        } else if (array instanceof AtomicIntegerArray numbers) {
            return numbers.length();
        } else if (array instanceof AtomicReferenceArray<?> references) {
            return references.length();
        }
        return array.getClass().isArray() ? Array.getLength(array) : -1;
    }

    private static boolean haveOneLength(Object ours, Object before, Object after) {
        int length = lengthOf(ours);

        return length >= 0 && lengthOf(after) == length
                && (before == null || lengthOf(before) == length);
    }

    /** If the objects are containers, merges their contents and returns true. */
    private boolean mergeContents(Object ours, Object before, Object after)
            throws ReflectiveOperationException {
        if (ours instanceof Map) {
            if (ours instanceof ExpiringMap) {
                callOwn("mergeDeadlines", ours, before, after);
            }
            mergeMaps((Map<Object, Object>) ours, (Map<?, ?>) before, (Map<?, ?>) after);
        } else if (ours instanceof Set) {
            mergeSets((Set<Object>) ours, (Set<?>) before, (Set<?>) after);
        } else if (ours instanceof Collection) {
            mergeSequences((Collection<Object>) ours,
                    before == null ? new Object[0] : ((Collection<?>) before).toArray(),
                    ((Collection<?>) after).toArray());
        } else if (before == null) {
            return false;
        } else if (ours instanceof AtomicReference) {
            var reference = (AtomicReference<Object>) ours;
            Object now = reference.get();

            reference.compareAndSet(now, merge(now, ((AtomicReference<?>) before).get(),
                    ((AtomicReference<?>) after).get()));
        } else if (!haveOneLength(ours, before, after)) {
            return false;
        } else if (ours instanceof AtomicReferenceArray) {
            var references = (AtomicReferenceArray<Object>) ours;

            mergeElements(references.length(), references::get,
                    ((AtomicReferenceArray<?>) before)::get, ((AtomicReferenceArray<?>) after)::get,
                    (value, i) -> references.set(i, value));
        } else if (ours instanceof Object[] || !Objects.deepEquals(before, after)) {
            mergeElements(lengthOf(ours), i -> Array.get(ours, i), i -> Array.get(before, i),
                    i -> Array.get(after, i), (value, i) -> Array.set(ours, i, value));
        }
        return true;
    }

    private void mergeElements(int length, IntFunction<?> ours, IntFunction<?> before,
            IntFunction<?> after, ObjIntConsumer<Object> store) {
        for (int i = 0; i < length; i++) {
            Object now = ours.apply(i);
            Object merged = merge(now, before.apply(i), after.apply(i));

            if (merged != now) {
                store.accept(merged, i);
            }
        }
    }

    /**
     * Removes the keys that the old program has removed. A key without its own {@code equals}
     * cannot be matched with its copies. So all such keys are removed, and the caller adds the old
     * program's latest ones.
     */
    private static void removeGone(Set<Object> ours, Set<?> before, Set<?> after) {
        boolean anyUnmatched = false;

        for (Object key : before) {
            if (!after.contains(key) && !ours.remove(key)) {
                anyUnmatched |= key != null && !HAS_EQUALS.get(key.getClass());
            }
        }
        if (anyUnmatched) {
            ours.removeIf(key -> key != null && !HAS_EQUALS.get(key.getClass())
                    && !before.contains(key));
        }
    }

    private static void mergeSets(Set<Object> ours, Set<?> before, Set<?> after) {
        if (before != null) {
            removeGone(ours, before, after);
        }
        for (Object element : after) {
            if (before == null || !before.contains(element)) {
                ours.add(element);
            }
        }
    }

    private void mergeMaps(Map<Object, Object> ours, Map<?, ?> before, Map<?, ?> after) {
        if (before != null) {
            removeGone(ours.keySet(), before.keySet(), after.keySet());
        }
        for (Map.Entry<?, ?> entry : after.entrySet()) {
            Object key = entry.getKey();
            Object now = ours.get(key);

            if (now != null || ours.containsKey(key)) {
                Object merged =
                        merge(now, before == null ? null : before.get(key), entry.getValue());

                if (merged != now) {
                    ours.put(key, merged);
                }
            } else if (before == null || !before.containsKey(key)) {
                ours.put(key, entry.getValue());
            }
        }
    }

    /** Elements without {@code equals}, such as counters, are matched by their place. */
    private static boolean corresponds(Object one, Object other) {
        if (one == null || other == null || HAS_EQUALS.get(one.getClass())) {
            return Objects.equals(one, other);
        }
        return one.getClass() == other.getClass();
    }

    private static int commonStart(Object[] one, Object[] other) {
        int length = 0;

        while (length < one.length && length < other.length
                && corresponds(one[length], other[length])) {
            length++;
        }
        return length;
    }

    /** The result is the old program's elements, and then those that the new one has appended. */
    private void mergeSequences(Collection<Object> ours, Object[] before, Object[] after) {
        Object[] now = ours.toArray();
        int unchanged = commonStart(before, after);
        int inherited = commonStart(before, now);
        List<Object> merged = new ArrayList<>(Arrays.asList(after));
        boolean isReplaced = false;

        for (int i = 0; i < Math.min(unchanged, inherited); i++) {
            merged.set(i, merge(now[i], before[i], after[i]));
            isReplaced |= merged.get(i) != now[i];
        }
        if (!isReplaced && unchanged == before.length) {
            if (after.length > unchanged) {
                ours.addAll(merged.subList(unchanged, after.length));
            }
        } else if (inherited == before.length) {
            merged.addAll(Arrays.asList(now).subList(inherited, now.length));
            replaceElements(ours, merged);
        } else {
            // Both programs have rearranged the collection, so positions mean nothing. Apply the
            // old program's additions and removals by value.
            merged = new ArrayList<>(merged.subList(unchanged, after.length));
            for (int i = unchanged; i < before.length; i++) {
                if (!merged.remove(before[i])) {
                    ours.remove(before[i]);
                }
            }
            ours.addAll(merged);
        }
    }

    private static void replaceElements(Collection<Object> ours, List<Object> elements) {
        if (ours instanceof List<Object> list && list.size() == elements.size()) {
            var next = elements.iterator();

            list.replaceAll(old -> next.next());
        } else {
            ours.clear();
            ours.addAll(elements);
        }
    }

    private Object mergeOther(Object ours, Object before, Object after)
            throws IllegalAccessException {
        if (!ours.getClass().isArray() && !FIELDS.get(ours.getClass()).isEmpty()) {
            return mergeFields(ours, before, after);
        }
        if (choose(ours, before, after) == ours) {
            return ours;
        }
        if (ours instanceof AtomicBoolean flag) {
            flag.set(((AtomicBoolean) after).get());
        } else if (ours instanceof StringBuilder text) {
            text.replace(0, text.length(), after.toString());
        } else if (ours instanceof StringBuffer text) {
            text.replace(0, text.length(), after.toString());
        } else if (ours instanceof BitSet bits) {
            bits.and((BitSet) after);
            bits.or((BitSet) after);
        } else {
            return after;
        }
        return ours;
    }

    /**
     * Merges field by field. If a final field would have to change, the old program's object
     * replaces ours; but if each program has made its own, ours stays. The root object cannot be
     * replaced, so its final fields are set, unless it is a record.
     */
    private Object mergeFields(Object ours, Object before, Object after)
            throws IllegalAccessException {
        for (Field field : FIELDS.get(ours.getClass())) {
            Object now = field.get(ours);
            Object merged = merge(now, before == null ? null : field.get(before), field.get(after));

            if (merged == now) {
                continue;
            }
            if (Modifier.isFinal(field.getModifiers())
                    && (ours != root || ours.getClass().isRecord())) {
                return before == null ? ours : after;
            }
            field.set(ours, merged);
        }
        return ours;
    }
}
