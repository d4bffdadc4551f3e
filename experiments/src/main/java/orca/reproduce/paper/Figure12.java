package orca.reproduce.paper;

import static orca.reproduce.model.Subject.ORCA;
import static orca.reproduce.model.Subject.STRONG;
import static orca.reproduce.model.Subject.WEAK;

import java.util.ArrayList;
import java.util.List;
import orca.reproduce.measure.LocalDeployment;
import orca.reproduce.model.Cell;
import orca.reproduce.model.Metrics;
import orca.reproduce.model.Results;
import orca.reproduce.model.Scale;
import orca.reproduce.model.Setting;
import orca.reproduce.model.Subject;
import orca.reproduce.report.Chart;
import orca.reproduce.report.Claim;
import orca.reproduce.report.Experiment;
import orca.reproduce.report.Grid;
import orca.reproduce.report.Section;
import orca.text.Text;

/** Latency with servers and clients at three sites. */
final class Figure12 implements Experiment {
    private static final int CLIENTS = 24;
    private static final List<Subject> SYSTEMS = List.of(STRONG, WEAK, ORCA);
    private static final List<String> WORKLOADS = List.of("C", "B", "A", "W");

    /** One kind of call at one kind of place, and how much quicker the paper's ORCA is there; 0 if it does not say. */
    private record Calls(String group, String kind, int published) {
        String title() {
            return kind + "s " + (group.equals(Metrics.NEAR_LEADER) ? "near the leader" : "near followers");
        }

        boolean occurIn(String workload) {
            return !workload.equals(kind.equals(Metrics.READ) ? "W" : "C");
        }
    }

    private static final List<Calls> CALLS = List.of(new Calls(Metrics.NEAR_LEADER, Metrics.READ, 0),
            new Calls(Metrics.NEAR_FOLLOWERS, Metrics.READ, 14), new Calls(Metrics.NEAR_LEADER, Metrics.WRITE, 14),
            new Calls(Metrics.NEAR_FOLLOWERS, Metrics.WRITE, 2));

    @Override
    public String name() {
        return "figure12";
    }

    @Override
    public List<Cell> cells(Scale scale) {
        return Parts.cells(SYSTEMS, WORKLOADS, Figure12::cell);
    }

    @Override
    public Section section(Scale scale, Results results) {
        var charts = new ArrayList<Chart>();
        var claims = new ArrayList<Claim>();
        var medians = new Grid("Median latency, ms", "Workload | Calls | strong | weak | orca");
        for (String workload : WORKLOADS) {
            Cell strong = cell(STRONG, workload);
            Cell orca = cell(ORCA, workload);
            for (Calls calls : CALLS.stream().filter(each -> each.occurIn(workload)).toList()) {
                String median = Metrics.median(calls.group + calls.kind);
                charts.add(Parts.distribution(workload + ": " + calls.title(), results,
                        Parts.cells(SYSTEMS, List.of(workload), Figure12::cell), calls.group + calls.kind));
                medians.add(workload, calls.title(), results.of(strong, median).text(Parts.MILLIS),
                        results.of(cell(WEAK, workload), median).text(Parts.MILLIS),
                        results.of(orca, median).text(Parts.MILLIS));
                if (calls.published > 0) {
                    claims.add(Claim.gain(workload + ": ORCA's " + calls.title() + " are quicker than strong's",
                            calls.published + "x", calls.published, results.ratio(strong, orca, median),
                            Causes.of(results, orca, strong, calls.group)));
                }
            }
        }
        var trips = new Grid("Round trips achieved when idle, ms",
                "System | From a follower to the leader and back | From a follower's client to its server | Published");
        for (Subject system : SYSTEMS) {
            Cell first = cell(system, WORKLOADS.get(0));
            trips.add(system, results.of(first, Metrics.PEER_ROUND_TRIP).text(Parts.MILLIS),
                    results.of(first, Metrics.CLIENT_ROUND_TRIP).text(Parts.MILLIS), "about 35 across, under 2 within");
        }
        return new Section("Figure 12: three data centres", Text.format(
                "The leader has one site and the followers share two, with a round trip of %d ms added between any "
                        + "two. %d clients are spread over the servers' sites. Those of strong cross to the leader "
                        + "themselves; the others use the server beside them, which passes writes on. Gains are "
                        + "ratios of medians.", LocalDeployment.SITE_ROUND_TRIP.toMillis(), CLIENTS),
                charts, List.of(trips, medians), claims);
    }

    private static Cell cell(Subject system, String workload) {
        return new Cell(system, Setting.SITES, workload, CLIENTS);
    }
}
