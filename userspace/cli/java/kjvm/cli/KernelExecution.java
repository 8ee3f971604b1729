// SPDX-License-Identifier: GPL-2.0
package kjvm.cli;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import jdk.jshell.spi.ExecutionControl;
import jdk.jshell.spi.ExecutionEnv;
import jdk.jshell.spi.SPIResolutionException;
import kjvm.internal.shell.Message;
import kjvm.internal.shell.Message.Kind;

/** Runs JShell's snippets in a VM in the kernel. JShell makes a new one at each reset. */
final class KernelExecution implements ExecutionControl {
    /** How long after Ctrl-C a VM that does not answer is killed. It may be paused. */
    private static final int STOP_SECONDS = 20;

    private final ExecutionEnv environment;
    private final ShellVm vm;

    /** The request that awaits its reply, or null. The thread that sees Ctrl-C reads it. */
    private volatile Message pending;

    KernelExecution(ExecutionEnv environment, List<String> command)
            throws IOException, EngineTerminationException {
        Class<?> unresolved = SPIResolutionException.class;

        this.environment = environment;
        vm = new ShellVm(command, environment.userOut(), environment.userErr());
        awaitReply();
        vm.onEnd(this::reportEnd);
        // Snippets use this one class of JShell's, whose module the VM does not have.
        try (InputStream file = unresolved.getResourceAsStream("SPIResolutionException.class")) {
            load(unresolved.getName(), file.readAllBytes());
        }
    }

    /**
     * JShell learns of the end only with the next snippet. If it were told while it waits at its
     * prompt, it would silently drop the next line, even if that is {@code /exit}.
     */
    private void reportEnd() {
        if (pending == null) {
            environment.userErr().println(
                    "kjvm: the VM has ended; /reload runs your snippets again in a new one");
        }
    }

    private void load(String name, byte[] bytes) {
        vm.send(Message.of(Kind.LOAD, name, new String(bytes, StandardCharsets.ISO_8859_1)));
    }

    @Override
    public void load(ClassBytecodes[] classes) {
        for (ClassBytecodes file : classes) {
            load(file.name(), file.bytecodes());
        }
    }

    /** JShell then compiles the snippet, and all that use it, into classes with new names. */
    @Override
    public void redefine(ClassBytecodes[] classes) throws NotImplementedException {
        throw new NotImplementedException("kjvm does not redefine classes");
    }

    @Override
    public String invoke(String className, String method)
            throws RunException, EngineTerminationException {
        return evaluate(Message.of(Kind.CALL, className, method));
    }

    @Override
    public String varValue(String className, String field) throws RunException, InternalException {
        try {
            return evaluate(Message.of(Kind.GET, className, field));
        } catch (EngineTerminationException ended) {
            // /vars shows this kind of exception, but the other kind would end the whole shell.
            throw new InternalException(ended.getMessage());
        }
    }

    /** The tool never asks for this: {@code /env} starts a new VM. */
    @Override
    public void addToClasspath(String path) throws NotImplementedException {
        throw new NotImplementedException("a VM's class path is fixed at its start");
    }

    @Override
    public Object extensionCommand(String command, Object argument)
            throws NotImplementedException {
        throw new NotImplementedException("unknown command " + command);
    }

    @Override
    public void stop() {
        Message stopped = pending;

        if (stopped == null) {
            return;
        }
        CompletableFuture.delayedExecutor(STOP_SECONDS, TimeUnit.SECONDS).execute(() -> {
            if (pending == stopped) {
                environment.userErr().println("kjvm: the VM does not answer, so it is killed");
                vm.kill();
            }
        });
        vm.send(Message.of(Kind.STOP));
    }

    @Override
    public void close() {
        vm.close();
    }

    private String evaluate(Message request) throws RunException, EngineTerminationException {
        Message reply;

        pending = request;
        try {
            vm.send(request);
            reply = awaitReply();
        } finally {
            pending = null;
        }
        return switch (reply.kind()) {
            case VALUE -> reply.words().get(0);
            case THROWN -> throw exception(reply.words().iterator());
            default -> throw new StoppedException();
        };
    }

    private Message awaitReply() throws EngineTerminationException {
        for (Message message; (message = vm.receive()) != null;) {
            if (message.kind() != Kind.READ) {
                return message;
            }
            passInput();
        }
        throw new EngineTerminationException("the VM has ended");
    }

    private void passInput() {
        ByteArrayOutputStream line = new ByteArrayOutputStream();

        try {
            for (int next = 0; next != '\n' && (next = environment.userIn().read()) >= 0;) {
                line.write(next);
            }
            vm.send(Message.of(Kind.INPUT, line.toString(StandardCharsets.ISO_8859_1)));
        } catch (IOException interrupted) {
            stop();
        } catch (RuntimeException noMoreInput) {
            // JShell throws after Ctrl-D, and for a file that is run before there is a prompt.
            vm.send(Message.of(Kind.INPUT, ""));
        }
    }

    private static RunException exception(Iterator<String> words) {
        String type = words.next();
        String message = words.next();
        String unresolved = words.next();
        StackTraceElement[] frames = new StackTraceElement[Integer.parseInt(words.next())];

        for (int i = 0; i < frames.length; i++) {
            frames[i] = new StackTraceElement(words.next(), words.next(), words.next(),
                    Integer.parseInt(words.next()));
        }
        if (unresolved != null) {
            return new ResolutionException(Integer.parseInt(unresolved), frames);
        }
        RunException exception = new UserException(message, type, frames);

        exception.initCause(words.hasNext() ? exception(words) : null);
        return exception;
    }
}
