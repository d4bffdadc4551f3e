package orca.faults.report;

import static orca.faults.report.Html.fill;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import orca.faults.check.Finding;
import orca.faults.history.History;
import orca.faults.history.Kind;
import orca.faults.history.Operation;
import orca.faults.inject.Nemesis;

/** A picture of one finding: a lane for each client, its operations on the paths concerned, and the faults. */
final class Lanes {
    private static final int WIDTH = 1_100;
    private static final int LEFT = 80;
    private static final int RIGHT = 50;
    private static final int LANE_HEIGHT = 24;
    private static final int TICKS = 5;
    private static final int MAX_NEIGHBOURS = 1_500;
    private static final long MIN_MARGIN_MICROS = 300_000;

    private final Finding finding;
    private final long fromMicros;
    private final long toMicros;
    private final List<Operation> shown;
    private final List<String> clients;
    private final StringBuilder svg = new StringBuilder();

    Lanes(History history, Finding finding) {
        this.finding = finding;
        long start = Math.min(finding.first().invokedMicros(), finding.second().invokedMicros());
        long end = Math.max(finding.first().completedMicros(), finding.second().completedMicros());
        long margin = Math.max(MIN_MARGIN_MICROS, (end - start) / 8);
        fromMicros = start - margin;
        toMicros = end + margin;
        shown = history.select(this::isRelevant).stream()
                .sorted(Comparator.comparingLong(this::remoteness))
                .limit(MAX_NEIGHBOURS)
                .toList();
        clients = Stream.concat(shown.stream(), Stream.of(finding.first(), finding.second()))
                .map(Operation::client).distinct().sorted().toList();
    }

    long toMicros() {
        return toMicros;
    }

    long fromMicros() {
        return fromMicros;
    }

    String draw() {
        int bottom = clients.size() * LANE_HEIGHT;
        svg.append(fill("<svg role=\"img\" aria-label=\"Operations over time\" viewBox=\"0 0 %d %d\">",
                WIDTH, bottom + LANE_HEIGHT));
        for (String client : clients) {
            svg.append(fill("<text y=\"%d\">%s</text>", y(client) + 4, client));
            line("", LEFT, y(client), WIDTH - RIGHT, y(client));
        }
        for (int tick = 0; tick <= TICKS; tick++) {
            long micros = fromMicros + (toMicros - fromMicros) * tick / TICKS;
            svg.append(fill("<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%s</text>",
                    x(micros), bottom + 16, Html.timeOfDay(micros)));
        }
        for (Operation operation : shown) {
            if (operation.kind() == Kind.FAULT) {
                String style = operation.path().equals(Nemesis.REPAIR) ? "repair" : "fault";
                line(style, x(operation.invokedMicros()), 0, x(operation.invokedMicros()), bottom);
                bar(operation, style);
            } else {
                bar(operation, operation.succeeded() ? "ok" : "other");
            }
        }
        line("offender", x(finding.first().completedMicros()), y(finding.first().client()),
                x(finding.second().completedMicros()), y(finding.second().client()));
        mark(finding.second(), 2);
        mark(finding.first(), 1);
        return svg.append("</svg>\n").toString();
    }

    private boolean isRelevant(Operation operation) {
        return operation.completedMicros() >= fromMicros && operation.invokedMicros() <= toMicros
                && (operation.kind() == Kind.FAULT || operation.path().equals(finding.first().path())
                        || operation.path().equals(finding.second().path()));
    }

    private long remoteness(Operation operation) {
        return operation.kind() == Kind.FAULT ? 0
                : Math.min(Math.abs(operation.completedMicros() - finding.first().completedMicros()),
                        Math.abs(operation.completedMicros() - finding.second().completedMicros()));
    }

    private void mark(Operation operation, int number) {
        bar(operation, "offender");
        double x = x(operation.completedMicros());
        int y = y(operation.client());
        svg.append(fill("<circle class=\"offender\" cx=\"%.1f\" cy=\"%d\" r=\"9\"><title>%s</title></circle>",
                x, y, operation.summary()));
        svg.append(fill("<text class=\"mark\" x=\"%.1f\" y=\"%d\">%d</text>", x, y + 4, number));
    }

    private void bar(Operation operation, String style) {
        double left = x(operation.invokedMicros());
        svg.append(fill("<rect class=\"%s\" x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"12\"><title>%s</title></rect>",
                style, left, y(operation.client()) - 6, Math.max(2, x(operation.completedMicros()) - left),
                operation.summary()));
    }

    private void line(String style, double x1, int y1, double x2, int y2) {
        svg.append(fill("<line class=\"%s\" x1=\"%.1f\" y1=\"%d\" x2=\"%.1f\" y2=\"%d\"/>", style, x1, y1, x2, y2));
    }

    private double x(long micros) {
        double share = (double) (micros - fromMicros) / (toMicros - fromMicros);
        return LEFT + Math.max(0, Math.min(1, share)) * (WIDTH - LEFT - RIGHT);
    }

    private int y(String client) {
        return clients.indexOf(client) * LANE_HEIGHT + LANE_HEIGHT / 2;
    }
}
