// SPDX-License-Identifier: GPL-2.0
// What java.base looks up in other modules is found, with no option.
import java.nio.file.spi.FileSystemProvider;
import java.time.LocalDate;
import java.util.Locale;
import java.util.random.RandomGenerator;

public class Providers {
    public static void main(String[] args) {
        System.out.println(String.format(Locale.GERMANY, "%,.2f %tB", 1234567.891,
                LocalDate.of(2020, 10, 1)));
        System.out.println(RandomGenerator.getDefault().getClass().getName());
        for (FileSystemProvider provider : FileSystemProvider.installedProviders()) {
            System.out.println(provider.getScheme());
        }
    }
}
