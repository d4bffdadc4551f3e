package orca.reproduce.paper;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import orca.faults.check.Property;
import orca.reproduce.measure.Blackout;
import orca.reproduce.model.Cell;
import orca.reproduce.model.Metrics;
import orca.reproduce.model.Results;
import orca.reproduce.model.Runs;
import orca.reproduce.model.Scale;
import orca.reproduce.model.Setting;
import orca.reproduce.model.Subject;
import orca.reproduce.report.Chart;
import orca.reproduce.report.Chart.Axis;
import orca.reproduce.report.Chart.Series;
import orca.reproduce.report.Chart.Style;
import orca.reproduce.report.Claim;
import orca.reproduce.report.Experiment;
import orca.reproduce.report.Grid;
import orca.reproduce.report.Section;
import orca.reproduce.report.Verdict;
import orca.text.Text;

/** Beyond the paper: what each system gains in speed, and what a power cut then costs. */
final class ForceSync implements Experiment {
    private static final String NONE_PUBLISHED = "-";
    private static final List<Subject> SYSTEMS = List.of(Subject.STOCK_3_9, Subject.STOCK_3_4,
            Subject.STOCK_3_9_NOSYNC, Subject.STOCK_3_4_NOSYNC, Subject.CLASSIC, Subject.STRONG, Subject.LINEARIZABLE,
            Subject.ORCA, Subject.WEAK);

    @Override
    public String name() {
        return "force-sync";
    }

    @Override
    public List<Cell> cells(Scale scale) {
        return SYSTEMS.stream().flatMap(system -> Stream.of(speed(system), cut(system))).toList();
    }

    @Override
    public Section section(Scale scale, Results results) {
        var table = new Grid("Speed, and the totals of all cuts", "System | Kops/s | Cuts | Of them real | "
                + "Writes acknowledged | Acknowledged and lost | Read and lost | Reads that went back | "
                + "Went back before the cut | Servers left down");
        var claims = new ArrayList<Claim>();
        for (Subject system : SYSTEMS) {
            Function<String, String> total = metric -> results.of(cut(system), metric).total();
            table.add(system, Parts.kops(results, speed(system)).text(Parts.KOPS), results.runs(cut(system)),
                    total.apply(Metrics.REAL_CUT), total.apply(Metrics.WRITES), total.apply(Metrics.LOST),
                    total.apply(Metrics.READ_AND_LOST), total.apply(Metrics.WENT_BACK),
                    total.apply(Metrics.WENT_BACK_BEFORE), total.apply(Metrics.LEFT_DOWN));
            if (results.canMeasure(cut(system))) {
                claims.add(claim(results, system));
            }
        }
        Cell orca = speed(Subject.ORCA);
        for (Subject stock : List.of(Subject.STOCK_3_4_NOSYNC, Subject.STOCK_3_9_NOSYNC)) {
            claims.add(Claim.gain("orca is as fast as " + stock, NONE_PUBLISHED, 1,
                    results.ratio(orca, speed(stock), Metrics.THROUGHPUT), Causes.of(results, orca, speed(stock))));
        }
        BiFunction<String, String, Series> cost = (label, metric) ->
                Series.of(label, Style.COUNT, SYSTEMS, Subject::toString, system -> results.of(cut(system), metric));
        var chart = new Chart("Speed, and what a power cut cost", Axis.names(""), Axis.logarithmic("per cut"), List.of(
                Series.of("Kops/s", Style.SECOND_AXIS, SYSTEMS, Subject::toString,
                        system -> Parts.kops(results, speed(system))),
                cost.apply("writes acknowledged and lost", Metrics.LOST),
                cost.apply("writes read and lost", Metrics.READ_AND_LOST),
                cost.apply("reads that went back", Metrics.WENT_BACK)));
        return new Section("Beyond the paper: is forceSync=no worth it?", Text.format(
                "Speed is workload A with ten clients. For a cut, ten clients read and write %d znodes on a fresh "
                        + "ensemble for %s s, and then every server loses power at once. After the restart each znode "
                        + "is read at each server; those are the reads that can go back. Nothing older than that load "
                        + "can be lost here, but without fsync a real server loses all since the kernel last wrote "
                        + "back. A cut that is not real is the fault injector's stand-in. The claims are each "
                        + "design's own.", Blackout.REGISTERS, Text.seconds(scale.duration())),
                List.of(chart), List.of(table), claims);
    }

    private static Claim claim(Results results, Subject system) {
        Cell cut = cut(system);
        int needed = Scale.FULL.runs(cut);
        if (!system.promises(Property.READS_SURVIVE)) {
            return Claim.sometimes(system + " loses writes that were read", NONE_PUBLISHED,
                    results.of(cut, Metrics.READ_AND_LOST), needed, "All that had been read was on a disk by the cut.");
        }
        // An ensemble that stayed down has no counts of losses, but it has one of servers.
        var failures = new TreeMap<>(results.of(cut, Metrics.LEFT_DOWN).values());
        Blackout.COSTS.forEach((metric, property) -> {
            if (system.promises(property)) {
                results.of(cut, metric).values().forEach((run, count) -> failures.merge(run, count, Double::sum));
            }
        });
        return Claim.never(system + " comes back, and loses nothing "
                + (system.promises(Property.WRITES_SURVIVE) ? "acknowledged" : "that was read"), NONE_PUBLISHED,
                new Runs(failures), needed, system.isStock() ? Verdict.NOT_REPRODUCED : Verdict.PROMISE_BROKEN);
    }

    private static Cell speed(Subject system) {
        return new Cell(system, Setting.BESIDE_STOCK, "A", Cell.CLIENTS);
    }

    private static Cell cut(Subject system) {
        return new Cell(system, Setting.POWER_CUT, "registers", Cell.CLIENTS);
    }
}
