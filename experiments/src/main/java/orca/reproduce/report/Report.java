package orca.reproduce.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import orca.faults.Json;
import orca.reproduce.model.Cell;
import orca.reproduce.model.Method;
import orca.reproduce.model.Origin;
import orca.reproduce.model.Profile;
import orca.reproduce.model.Reading;
import orca.reproduce.model.Results;
import orca.reproduce.model.Scale;
import orca.reproduce.model.Slot;
import orca.reproduce.model.State;
import orca.text.Table;
import orca.text.Text;
import org.apache.commons.io.IOUtils;

/** Everything that the page shows: the content of {@code report.json}. */
public record Report(Method method, Map<Profile, String> profiles, List<Origin> origins, List<String> problems,
        List<Part> parts) {
    private static final String LIBRARY = "/META-INF/resources/webjars/chart.js/4.5.1/";

    /** A section, and how many of the measurements that the scale asks for are in it. */
    public record Part(String experiment, Profile profile, int measured, int wanted, Section section) {}

    /** Has a part for each experiment that was asked for, under each profile in which it has a reading. */
    public static Report of(State state, List<Experiment> all) {
        Method method = state.method();
        var parts = new ArrayList<Part>();
        var profiles = new EnumMap<Profile, String>(Profile.class);
        for (Experiment experiment : all.stream().filter(each -> state.experiments().contains(each.name())).toList()) {
            for (Profile profile : Profile.values()) {
                var results = new Results(state.readings(), profile);
                List<Cell> cells = experiment.cells(method.scale()).stream().distinct().filter(results::canMeasure)
                        .toList();
                int measured = cells.stream()
                        .mapToInt(cell -> Math.min(results.runs(cell), method.scale().runs(cell))).sum();
                if (measured > 0) {
                    profiles.put(profile, describe(profile, method));
                    parts.add(new Part(experiment.name(), profile, measured,
                            cells.stream().mapToInt(method.scale()::runs).sum(),
                            experiment.section(method.scale(), results)));
                }
            }
        }
        return new Report(method, profiles, state.origins(), state.problems(), parts);
    }

    private static String describe(Profile profile, Method method) {
        return switch (profile) {
            case MACHINE -> "This machine as it is. The servers and the clients share its cores and its disk.";
            case LATENCY -> Text.format("This machine, with %d ms added to every fsync and %d us each way to every "
                    + "link, from outside and alike for every system.", method.fsyncDelayMillis(),
                    method.linkDelayMicros());
            case REMOTE -> "Ensembles that were given by their connect strings. The clients ran on this machine.";
        };
    }

    public boolean showsBrokenPromise() {
        return parts.stream().flatMap(part -> part.section.claims().stream())
                .anyMatch(claim -> claim.verdict() == Verdict.PROMISE_BROKEN);
    }

    public String json() throws IOException {
        return Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(this) + "\n";
    }

    /** One file that needs no other. Its script builds the page from the JSON, and sets all text as text. */
    public String html() throws IOException {
        return resource("page.html").formatted(resource("page.css"),
                // Inside a script element, only a "<" could end the data.
                json().replace("<", "\\u003c"), resource(LIBRARY + "LICENSE.md"),
                resource(LIBRARY + "dist/chart.umd.js").replaceAll("(?m)^//# sourceMappingURL=.*$", ""),
                resource("page.js"));
    }

    /** The verdicts, for a terminal. */
    public String markdown() {
        var table = new Table(Stream.of("Experiment", "Profile", "Claim", "Published", "Measured", "Verdict")
                .map(Table.Column::text).toList());
        parts.forEach(part -> part.section.claims().forEach(claim -> table.add(List.of(part.experiment,
                part.profile.toString(), claim.statement(), claim.published(), claim.measured(),
                claim.verdict().toString()))));
        return table + (method.scale() == Scale.FULL ? ""
                : "\nThis was a " + method.scale() + " run. Its figures are not the full method's.\n");
    }

    /** A line for each value of each reading. No field holds a comma, a quote or a user's text. */
    public static String csv(List<Reading> readings) {
        var csv = new StringBuilder("profile,system,setting,load,clients,run,metric,value\n");
        for (Reading reading : readings) {
            Slot slot = reading.slot();
            Cell cell = slot.cell();
            reading.values().forEach((metric, value) -> csv.append(Text.format("%s,%s,%s,%s,%d,%d,%s,%s\n",
                    slot.profile(), cell.system(), cell.setting(), cell.load(), cell.clients(), slot.run(), metric,
                    BigDecimal.valueOf(value).stripTrailingZeros().toPlainString())));
        }
        return csv.toString();
    }

    private static String resource(String name) throws IOException {
        return IOUtils.toString(Objects.requireNonNull(Report.class.getResource(name), name), UTF_8);
    }
}
