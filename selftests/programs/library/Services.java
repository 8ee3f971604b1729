// SPDX-License-Identifier: GPL-2.0
// ServiceLoader and ResourceBundle find what the class path has, and name what is broken.
import java.text.MessageFormat;
import java.util.Iterator;
import java.util.Locale;
import java.util.ResourceBundle;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.function.Supplier;

public class Services {
    public static class English implements Supplier<String> {
        @Override
        public String get() {
            return "hello";
        }
    }

    public static class Broken extends English {
        public Broken() {
            throw new IllegalStateException("out of order");
        }
    }

    public static void main(String[] args) {
        Iterator<?> providers = ServiceLoader.load(Supplier.class).iterator();
        for (int i = 0; i < 3; i++) {
            try {
                System.out.println(((Supplier<?>) providers.next()).get());
            } catch (ServiceConfigurationError e) {
                System.out.println(e.getMessage() + ": " + e.getCause());
            }
        }
        System.out.println(providers.hasNext());

        ResourceBundle words = ResourceBundle.getBundle("words", Locale.GERMANY);
        System.out.println(MessageFormat.format(words.getString("hello"), "Welt"));
        System.out.println(words.getString("bye"));
    }
}
