// SPDX-License-Identifier: GPL-2.0

/** Doubles in fields: a star cluster under gravity, by leapfrog integration. */
public final class Orbits extends Workload {
    static final class Star {
        double x, y, z, vx, vy, vz, mass;
    }

    private static final double STEP = 0.002;
    private static final double SOFTENING = 0.05;

    private static void attract(Star a, Star b) {
        double dx = b.x - a.x;
        double dy = b.y - a.y;
        double dz = b.z - a.z;
        double squared = dx * dx + dy * dy + dz * dz + SOFTENING;
        double pull = STEP / (squared * Math.sqrt(squared));
        a.vx += dx * b.mass * pull;
        a.vy += dy * b.mass * pull;
        a.vz += dz * b.mass * pull;
        b.vx -= dx * a.mass * pull;
        b.vy -= dy * a.mass * pull;
        b.vz -= dz * a.mass * pull;
    }

    private static void advance(Star[] stars) {
        for (int i = 0; i < stars.length; i++) {
            for (int j = i + 1; j < stars.length; j++) {
                attract(stars[i], stars[j]);
            }
        }
        for (Star star : stars) {
            star.x += STEP * star.vx;
            star.y += STEP * star.vy;
            star.z += STEP * star.vz;
        }
    }

    @Override
    long round() {
        Star[] stars = new Star[24];
        for (int i = 0; i < stars.length; i++) {
            Star star = stars[i] = new Star();
            star.x = random(2000) / 500.0;
            star.y = random(2000) / 500.0;
            star.z = random(2000) / 500.0;
            star.mass = 0.5 + random(100) / 100.0;
        }
        for (int step = 0; step < 800; step++) {
            advance(stars);
        }
        long digest = 0;
        double momentum = 0;
        for (Star star : stars) {
            momentum += star.mass * (star.vx + star.vy + star.vz);
            digest = mix(digest, Double.doubleToLongBits(star.x + star.y + star.z) >>> 1);
        }
        require(Math.abs(momentum) < 1e-9, "momentum is conserved");
        return digest;
    }

    public static void main(String[] arguments) {
        new Orbits().measure(arguments, 811900596);
    }
}
