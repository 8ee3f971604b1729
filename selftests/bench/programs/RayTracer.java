// SPDX-License-Identifier: GPL-2.0

/** Floats in short-lived objects: mirrored spheres, with shadows. */
public final class RayTracer extends Workload {
    record Vector(float x, float y, float z) {
        Vector plus(Vector v) {
            return new Vector(x + v.x, y + v.y, z + v.z);
        }

        Vector minus(Vector v) {
            return new Vector(x - v.x, y - v.y, z - v.z);
        }

        Vector times(float factor) {
            return new Vector(x * factor, y * factor, z * factor);
        }

        float dot(Vector v) {
            return x * v.x + y * v.y + z * v.z;
        }

        Vector unit() {
            return times(1 / (float) Math.sqrt(dot(this)));
        }
    }

    record Sphere(Vector centre, float radius, float shine) {
        float distance(Vector origin, Vector direction) {
            Vector offset = centre.minus(origin);
            float along = offset.dot(direction);
            float inside = radius * radius - offset.dot(offset) + along * along;
            return inside < 0 ? -1 : along - (float) Math.sqrt(inside);
        }
    }

    private static final Vector LIGHT = new Vector(-1, 2, -1).unit();
    private static final int SIZE = 56;

    private final Sphere[] scene = new Sphere[10];

    private Sphere nearest(Vector origin, Vector direction) {
        Sphere nearest = null;
        float least = Float.MAX_VALUE;
        for (Sphere sphere : scene) {
            float distance = sphere.distance(origin, direction);
            if (distance > 0.001f && distance < least) {
                least = distance;
                nearest = sphere;
            }
        }
        return nearest;
    }

    private float trace(Vector origin, Vector direction, int bounces) {
        Sphere sphere = nearest(origin, direction);
        if (sphere == null) {
            return 0.2f + 0.1f * direction.y();
        }
        Vector point = origin.plus(direction.times(sphere.distance(origin, direction)));
        Vector normal = point.minus(sphere.centre()).unit();
        float light = nearest(point, LIGHT) == null ? Math.max(0, normal.dot(LIGHT)) : 0;
        if (bounces == 0) {
            return light;
        }
        Vector reflected = direction.minus(normal.times(2 * direction.dot(normal)));
        return light * (1 - sphere.shine()) + sphere.shine() * trace(point, reflected, bounces - 1);
    }

    @Override
    long round() {
        for (int i = 0; i < scene.length; i++) {
            Vector centre = new Vector(random(9) - 4, random(9) - 4, 8 + random(5));
            scene[i] = new Sphere(centre, 1 + random(10) / 10f, random(8) / 10f);
        }
        Vector eye = new Vector(0, 0, 0);
        long digest = 0;
        for (int row = 0; row < SIZE; row++) {
            for (int column = 0; column < SIZE; column++) {
                Vector ray = new Vector(column - SIZE / 2f, SIZE / 2f - row, SIZE).unit();
                digest = mix(digest, (int) (255 * trace(eye, ray, 3)));
            }
        }
        return digest;
    }

    public static void main(String[] arguments) {
        new RayTracer().measure(arguments, 111552261);
    }
}
