// SPDX-License-Identifier: GPL-2.0
// JUnit 4 finds and runs a test class: fixtures, rules, time limits and failures.
// jars: /usr/share/java/junit4.jar /usr/share/java/hamcrest.jar
// packages: junit4
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;

import org.junit.After;
import org.junit.Before;
import org.junit.Ignore;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestName;
import org.junit.runner.JUnitCore;
import org.junit.runner.Result;

public class JUnitRun {
    public static class Cases {
        @Rule public final TestName name = new TestName();

        @Before public void before() { System.out.print(name.getMethodName()); }
        @After public void after() { System.out.println(" ran"); }

        @Test public void passes() { assertEquals(0.3, 0.1 + 0.2, 1e-9); }
        @Test public void fails() { assertArrayEquals(new int[] {1, 2}, new int[] {1, 3}); }
        @Test(expected = ArithmeticException.class) public void divides() { int x = 0; x = 1 / x; }
        @Test(timeout = 500) public void hangs() throws InterruptedException { Thread.sleep(60_000); }
        @Ignore @Test public void ignored() { }
    }

    public static void main(String[] args) {
        Result result = new JUnitCore().run(Cases.class);
        System.out.println(result.getRunCount() + " run, " + result.getIgnoreCount() + " ignored");
        result.getFailures().forEach(System.out::println);
    }
}
