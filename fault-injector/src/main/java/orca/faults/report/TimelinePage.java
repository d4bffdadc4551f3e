package orca.faults.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static orca.faults.report.Html.fill;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import orca.faults.check.Finding;
import orca.faults.check.Promise;
import orca.faults.check.Property;
import orca.faults.check.Verdict;
import orca.faults.history.History;
import orca.faults.history.Kind;
import orca.faults.history.Operation;
import org.apache.commons.io.IOUtils;

/** A self-contained page that points at the offending operations of a history. Broken promises come first. */
public final class TimelinePage {
    private static final int FINDINGS_SHOWN = 3;
    private static final int FAULTS_BEFORE = 3;

    private final History history;
    private final StringBuilder page = new StringBuilder();

    private TimelinePage(History history) {
        this.history = history;
    }

    public static String render(String caption, History history, Map<Property, Verdict> verdicts, Promise promise)
            throws IOException {
        var timeline = new TimelinePage(history);
        timeline.page.append("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n")
                .append("<meta name=\"viewport\" content=\"width=device-width\">\n<title>Fault timeline</title>\n")
                .append("<style>\n")
                .append(IOUtils.resourceToString("/orca/faults/report/timeline.css", UTF_8))
                .append("</style>\n<h1>Fault timeline</h1>\n")
                .append(fill("<p>%s</p>", caption))
                .append("<p>Red marks the offending pair, amber a fault, green a repair, blue an answered operation ")
                .append("on the same path, and grey one that failed. Hover over any of them for its details.</p>\n");
        verdicts.entrySet().stream()
                .filter(entry -> !entry.getValue().findings().isEmpty())
                .sorted(Comparator.comparing(entry -> !promise.binds(entry.getKey())))
                .forEach(entry -> timeline.section(entry.getKey(), entry.getValue(), promise.binds(entry.getKey())));
        return timeline.page.append("</html>\n").toString();
    }

    private void section(Property property, Verdict verdict, boolean promised) {
        List<Finding> earliest = verdict.findings().stream()
                .sorted(Comparator.comparingLong(finding -> finding.second().completedMicros()))
                .limit(FINDINGS_SHOWN)
                .toList();
        page.append(fill("<h2><span class=\"%s\">%s:</span> %s</h2>", promised ? "broken" : "observed",
                promised ? "Broken" : "Not promised, and did not hold", property.claim()));
        page.append(fill("<p>Findings: %d, among %d examined. The earliest follow.</p>",
                verdict.findings().size(), verdict.examined()));
        earliest.forEach(this::finding);
    }

    private void finding(Finding finding) {
        var lanes = new Lanes(history, finding);
        page.append(fill("<h3>%s</h3>\n<table>", finding.reason()));
        row("1", finding.first());
        if (!finding.second().equals(finding.first())) {
            row("2", finding.second());
        }
        page.append("</table>\n").append(lanes.draw());
        List<Operation> faults = history.select(op -> op.kind() == Kind.FAULT && op.invokedMicros() < lanes.toMicros());
        long earlier = faults.stream().filter(fault -> fault.invokedMicros() < lanes.fromMicros()).count();
        page.append("<details open><summary>Faults up to then</summary><table>\n");
        faults.stream().skip(Math.max(0, earlier - FAULTS_BEFORE)).forEach(fault -> row("", fault));
        page.append("</table></details>\n");
    }

    private void row(String label, Operation operation) {
        page.append(fill("<tr><th class=\"broken\">%s<td class=\"time\">%s to %s<td class=\"operation\">%s", label,
                Html.timeOfDay(operation.invokedMicros()), Html.timeOfDay(operation.completedMicros()),
                operation.summary()));
    }
}
