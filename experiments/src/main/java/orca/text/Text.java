package orca.text;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Pieces of reports and messages. */
public final class Text {
    public static final String INCOMPLETE = "This report is incomplete: some figures or rounds are missing.\n";

    private Text() {}

    /** The same in every locale. */
    @SuppressWarnings("AnnotateFormatMethod")
    public static String format(String template, Object... arguments) {
        return String.format(Locale.ROOT, template, arguments);
    }

    public static String count(long number, String noun) {
        return format("%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    /** Without a unit, and with no more decimals than it takes. */
    public static String seconds(Duration duration) {
        return BigDecimal.valueOf(duration.toMillis(), 3).stripTrailingZeros().toPlainString();
    }

    public static String rounds(int rounds) {
        return rounds == 1 ? "one round" : "medians of " + rounds + " interleaved rounds";
    }

    public static String ratio(Optional<Double> ratio) {
        return ratio.map(value -> format("%.2fx", value)).orElse("-");
    }

    public static String percent(Optional<Double> share) {
        return share.map(value -> format("%.0f%%", 100 * value)).orElse("-");
    }

    /** A Markdown list under a heading, or nothing if there are no items. An item's further lines are nested. */
    public static String list(String heading, List<String> items) {
        return items.isEmpty() ? "" : items.stream()
                .map(item -> item.lines().map(String::strip).map(Table::escape).collect(joining("\n  - ", "- ", "\n")))
                .collect(joining("", "\n" + heading + ":\n\n", ""));
    }
}
