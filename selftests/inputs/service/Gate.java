// SPDX-License-Identifier: GPL-2.0
import kjvm.Script;
import kjvm.net.Hook;
import kjvm.net.Netfilter;
import kjvm.net.Verdict;

/** Prints its arguments, closes port 23 if the first is "filter", and exits when sent a status. */
public class Gate {
    static class Helper {
    }

    public static void main(String[] args) {
        StringBuilder line = new StringBuilder("up with");

        for (String argument : args) {
            line.append(" [").append(argument).append(']');
        }
        System.out.println(line);
        if (args.length > 0 && args[0].equals("filter")) {
            Netfilter.attach(Hook.LOCAL_IN,
                    packet -> packet.destinationPort() == 23 ? Verdict.DROP : Verdict.ACCEPT);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("leaving")));
        Script.onCommand("say", words -> {
            System.out.println(words.get(0));
            return null;
        }).setDaemon(true);
        Script.onInput(status -> System.exit(Integer.parseInt(status)));
    }
}
