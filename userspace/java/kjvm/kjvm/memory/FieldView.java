// SPDX-License-Identifier: GPL-2.0
package kjvm.memory;

/** Where an instance field lies in its object. It gives no access to the field's value. */
public final class FieldView {
    private final Class<?> declaringClass;
    private final String name;
    private final String descriptor;
    private final int offset;

    FieldView(Class<?> declaringClass, String name, String descriptor, int offset) {
        this.declaringClass = declaringClass;
        this.name = name;
        this.descriptor = descriptor;
        this.offset = offset;
    }

    /** {@return the class that declares the field} */
    public Class<?> declaringClass() {
        return declaringClass;
    }

    /** {@return the field's name} */
    public String name() {
        return name;
    }

    /** {@return the field's type as a class file has it, such as {@code J} or {@code [B}} */
    public String descriptor() {
        return descriptor;
    }

    /** {@return the bytes from the start of the object to the field} */
    public int offset() {
        return offset;
    }

    /** {@return the bytes that the field takes} */
    public int size() {
        return sizeOf(descriptor.charAt(0));
    }

    /** {@return the field's type and name, such as {@code byte[] java.lang.String.value}} */
    @Override
    public String toString() {
        return typeName(descriptor) + " " + declaringClass.getName() + "." + name;
    }

    static int sizeOf(char type) {
        return switch (type) {
            case 'Z', 'B' -> 1;
            case 'C', 'S' -> 2;
            case 'J', 'D' -> 8;
            default -> 4;
        };
    }

    private static String typeName(String descriptor) {
        return switch (descriptor.charAt(0)) {
            case 'Z' -> "boolean";
            case 'B' -> "byte";
            case 'C' -> "char";
            case 'S' -> "short";
            case 'I' -> "int";
            case 'F' -> "float";
            case 'J' -> "long";
            case 'D' -> "double";
            case '[' -> typeName(descriptor.substring(1)) + "[]";
            default -> descriptor.substring(1, descriptor.length() - 1).replace('/', '.');
        };
    }
}
