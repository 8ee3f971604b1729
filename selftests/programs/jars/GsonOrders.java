// SPDX-License-Identifier: GPL-2.0
// Checks Gson binding JSON to generic classes by reflection, a custom adapter, its tree model and its errors.
// jars: /usr/share/java/gson.jar
// packages: libgoogle-gson-java
import com.google.gson.*;
import com.google.gson.annotations.SerializedName;
import com.google.gson.reflect.TypeToken;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.*;

public class GsonOrders {
    enum Status { @SerializedName("open") OPEN, @SerializedName("sent") SENT }

    static class Line { String item; int count = 1; BigDecimal price; }

    static class Order {
        @SerializedName("order_id") long id;
        Status status;
        LocalDate placed;
        List<Line> lines;
        transient String note = "not written";
    }

    static final String INPUT = """
        [{"order_id": 9007199254740993, "status": "open", "placed": "2024-02-28",
          "lines": [{"item": "bolt <M4>", "count": 12, "price": 0.15}, {"item": "saw", "price": 21.50}]},
         {"order_id": 2, "status": "sent", "placed": "2023-12-30", "unknown": [1, {}],
          "lines": [{"item": "glue\\t\\"fast\\"", "count": 3, "price": 4.05}]}]""";

    public static void main(String[] args) {
        Gson gson = new GsonBuilder().disableJdkUnsafe()
            .registerTypeAdapter(LocalDate.class, (JsonDeserializer<LocalDate>) (e, t, c) -> LocalDate.parse(e.getAsString()))
            .registerTypeAdapter(LocalDate.class, (JsonSerializer<LocalDate>) (d, t, c) -> new JsonPrimitive(d.toString()))
            .create();
        List<Order> orders = gson.fromJson(INPUT, new TypeToken<List<Order>>() {}.getType());
        for (Order order : orders) {
            BigDecimal total = BigDecimal.ZERO;
            for (Line line : order.lines) total = total.add(line.price.multiply(BigDecimal.valueOf(line.count)));
            System.out.println("order " + order.id + ": " + order.status + ", total " + total + ", due " + order.placed.plusDays(2));
            System.out.println("written: " + gson.toJson(order));
        }
        JsonObject tree = gson.toJsonTree(orders.get(1)).getAsJsonObject();
        tree.remove("placed");
        tree.addProperty("weight", 1.25e-3);
        System.out.println("edited: " + gson.newBuilder().setPrettyPrinting().create().toJson(tree));
        System.out.println("reparsed equal: " + JsonParser.parseString(tree.toString()).equals(tree));
        for (String bad : List.of("{\"order_id\": \"x\"}", "{\"lines\": [", "[]")) {
            try {
                gson.fromJson(bad, Order.class);
            } catch (JsonParseException e) {
                System.out.println("bad input " + bad + ": " + e.getCause().getClass().getName());
            }
        }
    }
}
