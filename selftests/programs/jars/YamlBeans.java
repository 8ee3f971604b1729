// SPDX-License-Identifier: GPL-2.0
// Checks SnakeYAML binding documents to beans, which it does through java.beans.
// jars: /usr/share/java/snakeyaml.jar
// packages: libyaml-snake-java
import java.util.*;
import org.yaml.snakeyaml.Yaml;

public class YamlBeans {
    public static class Rule {
        private int port;
        private List<String> sources;

        public int getPort() { return port; }
        public void setPort(int port) { this.port = port; }
        public List<String> getSources() { return sources; }
        public void setSources(List<String> sources) { this.sources = sources; }
    }

    public static class Firewall {
        public String name;
        public List<Rule> rules;
    }

    public static void main(String[] args) {
        Firewall firewall = new Yaml().loadAs("""
            name: edge
            rules:
              - {port: 22, sources: &office [10.0.0.0/8, 192.168.1.7]}
              - port: 0x1bb
                sources: *office
            """, Firewall.class);
        firewall.rules.forEach(rule -> System.out.println(rule.getPort() + " " + rule.getSources()));
        System.out.print(new Yaml().dump(firewall));
        System.out.println(new Yaml().<Object>load("{a: [1, 2.5, yes, ~], b: \"x\\ty\"}"));
    }
}
