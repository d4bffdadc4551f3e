package orca.faults.report;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Locale;

/** Turns values into markup. */
final class Html {
    /** As in the servers' logs, so that the two can be read side by side. */
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("HH:mm:ss,SSS", Locale.ROOT).withZone(ZoneId.systemDefault());

    private Html() {}

    /** Fills in a template, escaping every value that is not a number. */
    @SuppressWarnings("AnnotateFormatMethod") // The arguments are replaced before they are formatted.
    static String fill(String template, Object... values) {
        return String.format(Locale.ROOT, template, Arrays.stream(values)
                .map(value -> value instanceof Number ? value : escape(value.toString())).toArray()) + "\n";
    }

    static String timeOfDay(long micros) {
        return TIME.format(Instant.EPOCH.plus(micros, ChronoUnit.MICROS));
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("\"", "&quot;");
    }
}
