// SPDX-License-Identifier: GPL-2.0
// Checks reflective fields, calls and constructors, class queries, annotations and a dynamic proxy.
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;

public class Reflective {
    @Retention(RetentionPolicy.RUNTIME) @Inherited
    @interface Info { String name(); int[] sizes() default {1, 2}; Class<?> type() default void.class; }

    @Info(name = "account", type = long[].class)
    static class Account {
        static final int LIMIT = 10;
        private long balance;
        protected List<? extends Number> history;
        private Account(long balance) { this.balance = balance; }
        @Info(name = "add", sizes = {}) long add(long amount, double bonus) { return balance += amount + (long) bonus; }
        static void refuse() throws java.io.IOException { throw new java.io.IOException("refused"); }
    }

    static class Savings extends Account { Savings() { super(1); } }
    interface Greeter { String greet(String name, int times); long count(); }

    static void show(String label, Callable<Object> action) {
        try {
            System.out.println(label + ": " + action.call());
        } catch (InvocationTargetException e) {
            System.out.println(label + ": wrapped " + e.getCause());
        } catch (Exception e) {
            System.out.println(label + ": " + e.getClass().getName());
        }
    }

    public static void main(String[] args) throws Exception {
        Class<Account> type = Account.class;
        Account account = type.getDeclaredConstructor(long.class).newInstance(5);
        Method add = type.getDeclaredMethod("add", long.class, double.class);
        Field balance = type.getDeclaredField("balance");
        show("method", () -> add);
        show("widened call", () -> add.invoke(account, 'A', 2.5f));
        show("narrowing call", () -> add.invoke(account, 1.0, 1.0));
        show("wrong count", () -> add.invoke(account));
        show("wrong receiver", () -> add.invoke("text", 1, 1));
        show("null receiver", () -> add.invoke(null, 1, 1));
        show("throwing", () -> type.getDeclaredMethod("refuse").invoke(null));
        show("forty calls", () -> { for (int i = 0; i < 40; i++) add.invoke(account, i, 0); return balance.get(account); });
        show("field widened", () -> { balance.setShort(account, (short) -3); return balance.getDouble(account); });
        show("field narrowed", () -> balance.getInt(account));
        show("final static", () -> { type.getDeclaredField("LIMIT").set(null, 1); return null; });
        show("missing", () -> type.getMethod("add", long.class, double.class));
        show("generic field", () -> type.getDeclaredField("history").toGenericString());
        show("closed module", () -> String.class.getDeclaredField("value").trySetAccessible());
        for (Class<?> c : new Class<?>[] {type, Greeter.class, int[][].class, void.class, new Object() {}.getClass()}) {
            show("class " + c.getName(), () -> "[" + c.getSimpleName() + "] " + Modifier.toString(c.getModifiers() & ~Modifier.ABSTRACT)
                    + " super " + c.getSuperclass() + " in " + c.getEnclosingClass());
        }
        Info info = Savings.class.getAnnotation(Info.class);
        show("inherited annotation", () -> info.name() + " " + Arrays.toString(info.sizes()) + " " + info.type());
        show("method annotation", () -> add.getAnnotation(Info.class).name() + " " + info.equals(add.getAnnotation(Info.class)));
        Greeter proxy = (Greeter) Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {Greeter.class},
                (self, method, values) -> method.getName() + Arrays.toString(values));
        show("proxy call", () -> proxy.greet("you", 3) + " " + proxy + " " + Proxy.isProxyClass(proxy.getClass()));
        show("proxy bad result", proxy::count);
    }
}
