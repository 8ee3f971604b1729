// SPDX-License-Identifier: GPL-2.0
import java.time.Duration;
import kjvm.Script;
import kjvm.net.*;

/**
 * By UDP port: throws for 1, blocks for 2, answers 4 and drops 9. With -Dhasty a second filter
 * overruns its time limit for 3. The script exits with the status of any line of input.
 */
public class Unreliable {
    public static void main(String[] arguments) {
        Netfilter filter = Netfilter.at(Hook.LOCAL_IN).timeLimit(Duration.ofMinutes(5));

        filter.queueLimit(Integer.getInteger("queue", 4096)).attach(Unreliable::decide);
        if (Boolean.getBoolean("hasty")) {
            filter.priority(1).timeLimit(Duration.ofSeconds(1)).attach(packet -> {
                if (packet.destinationPort() == 3) {
                    Actions.NEVER.await();
                }
                return Verdict.ACCEPT;
            });
        }
        Script.onInput(line -> System.exit(Integer.parseInt(line)));
    }

    static Verdict decide(Packet packet) throws InterruptedException {
        switch (packet.destinationPort()) {
            case 1 -> packet.payloadByte(1000);
            case 2 -> Actions.NEVER.await();
            case 4 -> {
                return packet.reply(new byte[1]);
            }
            default -> { }
        }
        return packet.destinationPort() == 9 ? Verdict.DROP : Verdict.ACCEPT;
    }
}
