// SPDX-License-Identifier: GPL-2.0
// Checks the database H2 in memory, through JDBC: joins, constraints and transactions.
// jars: /usr/share/java/h2.jar
// packages: libh2-java
// skip: asan it is slow
import java.sql.*;

public class H2Queries {
    public static void main(String[] args) throws SQLException {
        try (Connection db = DriverManager.getConnection("jdbc:h2:mem:flows"); Statement sql = db.createStatement()) {
            sql.execute("create table host(id int primary key, name varchar(20) unique)");
            sql.execute("create table flow(host int references host, bytes bigint)");
            sql.execute("insert into host values (0, 'alpha'), (1, 'beta'), (2, 'gamma')");
            PreparedStatement insert = db.prepareStatement("insert into flow values (?, ?)");
            for (int i = 0; i < 200; i++) {
                insert.setInt(1, i * i % 3);
                insert.setLong(2, 1500L * i);
                insert.addBatch();
            }
            insert.executeBatch();
            db.setAutoCommit(false);
            System.out.println(sql.executeUpdate("delete from flow where bytes > 9000"));
            db.rollback();
            try {
                sql.execute("insert into flow values (7, 0)");
            } catch (SQLIntegrityConstraintViolationException e) {
                System.out.println(e.getSQLState());
            }
            ResultSet rows = sql.executeQuery("select name, count(bytes), sum(bytes) from host"
                    + " left join flow on id = host group by name order by name");
            while (rows.next()) {
                System.out.println(rows.getString(1) + " " + rows.getInt(2) + " " + rows.getObject(3));
            }
        }
    }
}
