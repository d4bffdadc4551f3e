package orca.faults.ensemble;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Picks from a server's log the lines that say why it is not serving. */
final class LogExcerpt {
    private static final int MAX_LINES = 12;
    private static final Pattern ROUTINE = Pattern.compile("^\\s+(at |\\.\\.\\. )|^\\S+ \\S+ (INFO|DEBUG|TRACE) ");

    private LogExcerpt() {}

    static String of(String log) {
        List<String> notable = log.lines().filter(ROUTINE.asPredicate().negate()).toList();
        List<String> lines = notable.isEmpty() ? log.lines().toList() : notable;
        return lines.stream()
                .skip(Math.max(0, lines.size() - MAX_LINES))
                .map(line -> "  " + line)
                .collect(Collectors.joining("\n"));
    }
}
