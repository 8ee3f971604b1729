// SPDX-License-Identifier: GPL-2.0
// Checks java.time arithmetic across daylight saving changes, and java.text number and message formats.
import java.text.*;
import java.time.*;
import java.time.format.DateTimeFormatter;
import java.time.temporal.*;
import java.util.Locale;

public class ZonedClock {
    public static void main(String[] args) throws ParseException {
        ZoneId york = ZoneId.of("America/New_York"), berlin = ZoneId.of("Europe/Berlin");
        ZonedDateTime gap = LocalDateTime.of(2021, 3, 14, 2, 30).atZone(york);
        System.out.println("in the gap: " + gap);
        ZonedDateTime overlap = LocalDateTime.of(2021, 10, 31, 2, 30).atZone(berlin);
        System.out.println("overlap: " + overlap + " or " + overlap.withLaterOffsetAtOverlap().getOffset());
        System.out.println("a day later: " + overlap.plusDays(1) + " 24 hours later " + overlap.plusHours(24).toLocalTime());
        System.out.println("same instant: " + gap.withZoneSameInstant(ZoneId.of("Asia/Kolkata")));
        System.out.println("between: " + Duration.between(gap, overlap) + " " + Period.between(gap.toLocalDate(), overlap.toLocalDate()));
        System.out.println("before the epoch: " + Instant.ofEpochSecond(-1, 5));
        LocalDate leap = LocalDate.parse("2000-02-29");
        System.out.println("leap day: " + leap.getDayOfWeek() + " " + leap.plusYears(100) + " week " + leap.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
        System.out.println("last Friday: " + leap.with(TemporalAdjusters.lastInMonth(DayOfWeek.FRIDAY)));
        DateTimeFormatter pattern = DateTimeFormatter.ofPattern("dd/MM/uuuu HH:mm xxx", Locale.ROOT);
        System.out.println("formatted: " + pattern.format(overlap));
        System.out.println("parsed: " + OffsetDateTime.parse("01/01/1999 00:15 +05:45", pattern).toInstant());
        try {
            LocalDate.of(1900, 2, 29);
        } catch (DateTimeException e) {
            System.out.println("no such day: " + e.getClass().getName());
        }
        DecimalFormat money = new DecimalFormat("#,##0.00;(#,##0.00)", DecimalFormatSymbols.getInstance(Locale.US));
        for (double v : new double[] {0, 0.125, 0.375, -1234567.891}) System.out.println("money " + v + ": " + money.format(v));
        System.out.println("money parsed: " + money.parse("(12,000.50)"));
        MessageFormat message = new MessageFormat("{0} has {1,choice,0#no parts|1#one part|1<{1,number,integer} parts}", Locale.US);
        for (int n : new int[] {0, 1, 2500}) System.out.println("message: " + message.format(new Object[] {"kit", n}));
    }
}
