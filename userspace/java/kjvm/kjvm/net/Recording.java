// SPDX-License-Identifier: GPL-2.0
package kjvm.net;

import java.time.Instant;

/**
 * What a capture file says of a packet, besides its bytes. Only a file of {@code kjvm capture} has
 * the fields from {@code verdict} to {@code filter}. In other files they are null, or 0.
 *
 * @param number the packet's place in the file, from 1, as Wireshark counts
 * @param time when it was captured, or null if the file does not say
 * @param verdict what it got, or null if it was still held when the capture ended
 * @param failure why that was not its handler's verdict, such as {@code "queue-full"}; or null
 * @param thrown the name of the class of the handler's exception, or null
 * @param held why it had to wait for its verdict, such as {@code "parked"}; or null
 * @param filter the ID of its filter, as {@code kjvm hooks} shows it
 * @param comment all of its comments, one on each line; or empty
 * @serial exclude
 */
public record Recording(long number, Instant time, Verdict verdict, String failure, String thrown,
        String held, int filter, String comment) {
}
