// SPDX-License-Identifier: GPL-2.0
// Checks Guice injecting Jackson, which binds JSON through java.beans' annotations.
// jars: /usr/share/java/guice-no-aop.jar /usr/share/java/guava.jar /usr/share/java/atinject-jsr330-api.jar /usr/share/java/aopalliance.jar /usr/share/java/jackson-core.jar /usr/share/java/jackson-databind.jar /usr/share/java/jackson-annotations.jar
// packages: libguice-java libjackson2-databind-java
// skip: asan it is slow
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.inject.*;
import java.beans.ConstructorProperties;

public class InjectedJson {
    public static class Limit {
        public final String host;
        public final int rate;

        @ConstructorProperties({"host", "rate"})
        public Limit(String host, int rate) {
            this.host = host;
            this.rate = rate;
        }
    }

    public static class Reader {
        @Inject ObjectMapper mapper;
    }

    public static void main(String[] args) throws Exception {
        Injector injector = Guice.createInjector(binder -> binder.bind(ObjectMapper.class).in(Scopes.SINGLETON));
        ObjectMapper mapper = injector.getInstance(Reader.class).mapper;
        Limit limit = mapper.readValue("{\"rate\": 40, \"host\": \"alpha\"}", Limit.class);
        System.out.println(mapper.writeValueAsString(limit) + " " + (mapper == injector.getInstance(ObjectMapper.class)));
    }
}
