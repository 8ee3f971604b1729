// SPDX-License-Identifier: GPL-2.0
// The boot loader's packages are all there, also once it has a proxy.
import java.lang.reflect.Proxy;
import java.util.Arrays;

public class BootPackages {
    public static void main(String[] args) {
        Proxy.newProxyInstance(null, new Class<?>[] { Runnable.class }, (p, m, a) -> null);

        var packages = Arrays.asList(Package.getPackages());

        System.out.println(packages.contains(null));
        System.out.println(packages.contains(Proxy.class.getPackage()));
    }
}
