// SPDX-License-Identifier: GPL-2.0
// Checks Jython compiling and running Python that uses its standard library and Java's classes.
// jars: /usr/share/java/jython.jar
// packages: jython
// skip: asan it is slow
// timeout: 600
import org.python.util.PythonInterpreter;

public class JythonScript {
    public static void main(String[] args) {
        try (PythonInterpreter python = new PythonInterpreter()) {
            python.set("limit", 30);
            python.exec("""
                import re
                from java.util import TreeMap, Comparator

                def primes():
                    for n in range(2, limit):
                        if all(n % d for d in range(2, n)):
                            yield n

                class Longest(Comparator):
                    def compare(self, a, b):
                        return cmp((len(b), a), (len(a), b))

                words = TreeMap(Longest())
                for word in re.findall(r'\\w+', 'a filter in a kernel'):
                    words[word] = words.getOrDefault(word, 0) + 1
                print list(primes()), 2 ** 100, words
                """);
        }
    }
}
