// SPDX-License-Identifier: GPL-2.0
// Rhino runs JavaScript, both interpreted and compiled to classes that it defines.
// jars: /usr/share/java/js.jar
// packages: librhino-java
import org.mozilla.javascript.Context;
import org.mozilla.javascript.RhinoException;
import org.mozilla.javascript.Scriptable;

public class RhinoScript {
    static final String SCRIPT = """
        function primes(limit) {
            var sieve = [], found = [];
            for (var n = 2; n < limit; n++) {
                if (sieve[n]) continue;
                found.push(n);
                for (var m = n * n; m < limit; m += n) sieve[m] = true;
            }
            return found;
        }
        var list = new java.util.ArrayList();
        "to be, or not".split(/\\W+/).forEach(function (word) { list.add(word.toUpperCase()); });
        var caught;
        try { null.x; } catch (e) { caught = e.name; } finally { caught += "!"; }
        JSON.stringify({ last: primes(500).slice(-3), words: String(list), third: 1 / 3, caught: caught });
        """;

    public static void main(String[] args) {
        for (int optimization : new int[] {-1, 9}) {
            try (Context context = Context.enter()) {
                context.setOptimizationLevel(optimization);
                Scriptable scope = context.initStandardObjects();
                System.out.println(context.evaluateString(scope, SCRIPT, "primes.js", 1, null));
                context.evaluateString(scope, "\nthrow new RangeError('late');", "fail.js", 1, null);
            } catch (RhinoException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
