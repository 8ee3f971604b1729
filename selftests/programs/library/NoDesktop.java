// SPDX-License-Identifier: GPL-2.0
// Whatever needs AWT or Swing fails with an error that says so.
import java.util.List;
import java.util.function.Supplier;

public class NoDesktop {
    public static void main(String[] args) {
        for (Supplier<Object> use : List.<Supplier<Object>>of(() -> new java.awt.Color(0), () -> new java.awt.Panel(),
                () -> new javax.swing.JLabel(), () -> javax.imageio.ImageIO.getUseCache())) {
            try {
                System.out.println(use.get());
            } catch (NoClassDefFoundError e) {
                System.out.println(e.getMessage().replaceFirst("[^:]*", "a class"));
            }
        }
        System.out.println("headless: " + java.awt.GraphicsEnvironment.isHeadless());
    }
}
