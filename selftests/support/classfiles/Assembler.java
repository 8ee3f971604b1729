// SPDX-License-Identifier: GPL-2.0
package classfiles;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/**
 * Makes a class file, well-formed or not, of statements separated by commas. Unless they say
 * otherwise it is "public class T extends p.Base". Flags are in hex.
 *
 * <pre>
 * version MAJOR [MINOR], access FLAGS, name CLASS, super CLASS, implements CLASS...
 * constant CONSTANT...              see {@link Pool}
 * field FLAGS NAME DESCRIPTOR [ATTRIBUTE...]
 * method FLAGS NAME DESCRIPTOR [ATTRIBUTE...]
 * static DESCRIPTOR, virtual DESCRIPTOR, init DESCRIPTOR      short for such methods
 * class ATTRIBUTE...
 * magic HEX, append HEX, truncate N
 * </pre>
 *
 * Any other statement is {@link Code} for the last method, or for a "static ()V". "~" is short
 * for "java/lang/", "''" is the empty word, and "(TEXT*N)" repeats a text inside a word.
 */
final class Assembler {
    private record Method(Bytes head, Table attributes, Code code) { }

    private final Pool pool = new Pool();
    private final Table interfaces = new Table();
    private final Table fields = new Table();
    private final Table attributes = new Table();
    private final List<Method> methods = new ArrayList<>();
    private String name = "T";
    private String superclass = "p/Base";
    private String magic = "cafebabe";
    private String appended = "";
    private int major;
    private int minor;
    private int access = 0x21;
    private int truncated;

    static byte[] assemble(int version, String source) {
        Assembler assembler = new Assembler();
        assembler.major = version;
        for (String statement : source.split(",")) {
            assembler.statement(words(statement));
        }
        return assembler.finish();
    }

    private static List<String> words(String statement) {
        List<String> words = new ArrayList<>();
        for (String word : statement.replace("~", "java/lang/").split(" ")) {
            if (!word.isEmpty()) {
                words.add(word.equals("''") ? "" : expand(word));
            }
        }
        return words;
    }

    private static String expand(String word) {
        int star = word.indexOf('*');
        if (star < 0) {
            return word;
        }
        int open = word.lastIndexOf('(', star);
        int close = word.indexOf(')', star);
        int count = Integer.parseInt(word.substring(star + 1, close));
        return word.substring(0, open) + word.substring(open + 1, star).repeat(count)
                + expand(word.substring(close + 1));
    }

    private void statement(List<String> statement) {
        Iterator<String> words = statement.iterator();
        switch (words.next()) {
            case "version" -> {
                major = Integer.parseInt(words.next());
                minor = words.hasNext() ? Integer.parseInt(words.next()) : 0;
            }
            case "access" -> access = Integer.parseInt(words.next(), 16);
            case "name" -> name = words.next();
            case "super" -> superclass = words.next();
            case "implements" ->
                    words.forEachRemaining(word -> interfaces.row().u2(pool.index("class", word)));
            case "constant" -> words.forEachRemaining(pool::index);
            case "field" -> fields.row().add(head(words.next(), words.next(), words.next()))
                    .add(pool.attributes(words, new Table()).bytes());
            case "method" -> method(words.next(), words.next(), words.next(), words);
            case "static" -> method("9", "m", words.next(), words);
            case "virtual" -> method("1", "m", words.next(), words);
            case "init" -> method("1", "<init>", words.next(), words);
            case "class" -> pool.attributes(words, attributes);
            case "magic" -> magic = words.next();
            case "append" -> appended = words.next();
            case "truncate" -> truncated = Integer.parseInt(words.next());
            default -> {
                if (methods.isEmpty()) {
                    statement(List.of("static", "()V"));
                }
                methods.get(methods.size() - 1).code().statements.add(statement);
            }
        }
    }

    private Bytes head(String flags, String member, String descriptor) {
        return new Bytes().u2(Integer.parseInt(flags, 16)).u2(pool.index("utf8", member))
                .u2(pool.index("utf8", descriptor));
    }

    private void method(String flags, String member, String descriptor, Iterator<String> words) {
        methods.add(new Method(head(flags, member, descriptor), pool.attributes(words, new Table()),
                new Code(pool)));
    }

    private byte[] finish() {
        Bytes body = new Bytes().u2(access).u2(pool.index("class", name))
                .u2(pool.index("class", superclass)).add(interfaces.bytes()).add(fields.bytes())
                .u2(methods.size());
        for (Method method : methods) {
            if (!method.code().statements.isEmpty()) {
                method.attributes().row().add(method.code().assemble());
            }
            body.add(method.head()).add(method.attributes().bytes());
        }
        pool.addBootstrapMethods(attributes);
        byte[] file = new Bytes().hex(magic).u2(minor).u2(major).add(pool.bytes()).add(body)
                .add(attributes.bytes()).hex(appended).toByteArray();
        return Arrays.copyOf(file, file.length - truncated);
    }
}
