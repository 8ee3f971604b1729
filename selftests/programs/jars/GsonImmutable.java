// SPDX-License-Identifier: GPL-2.0
// Checks Gson making objects of classes that have no constructor without parameters.
// jars: /usr/share/java/gson.jar
// packages: libgoogle-gson-java
import com.google.gson.Gson;
import java.util.List;

public class GsonImmutable {
    static final class Route {
        final String to;
        final List<Route> via;
        int metric = 100;

        Route(String to, List<Route> via) {
            throw new AssertionError("Gson runs no constructor");
        }
    }

    public static void main(String[] args) {
        Route route = new Gson().fromJson("{to: 'a', via: [{to: 'b', metric: 3}]}", Route.class);
        System.out.println(route.metric + " " + route.via.get(0).to + " " + new Gson().toJson(route));
    }
}
