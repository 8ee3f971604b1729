// SPDX-License-Identifier: GPL-2.0
// since: 25

static final ScopedValue<String> USER = ScopedValue.newInstance();

String greeting = "hello";

void greet() {
    IO.println(greeting + " " + USER.orElse("nobody"));
}

/** An instance main() without arguments, in a file without a class, and scoped values. */
void main() throws InterruptedException {
    ScopedValue.where(USER, "outer").run(() -> {
        greet();
        ScopedValue.where(USER, "inner").run(this::greet);
        System.gc();
        greet();
    });
    greet();
    Thread.ofPlatform().start(() -> ScopedValue.where(USER, "other").run(this::greet)).join();
    IO.println(Stream.of(1, 2, 3).gather(Gatherers.windowSliding(2)).toList());
}
