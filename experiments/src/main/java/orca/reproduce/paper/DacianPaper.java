package orca.reproduce.paper;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import orca.dacian.Load;
import orca.reproduce.measure.DacianLoads;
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

/** The three experiments of the Dacian paper, on consistency that each read chooses. */
final class DacianPaper implements Experiment {
    private static final List<Load> SWEEP =
            List.of(Load.EVENTUAL_0, Load.EVENTUAL_25, Load.EVENTUAL_50, Load.EVENTUAL_75, Load.EVENTUAL_100);
    private static final double REDIRECTED_PERCENT = 100.0 * 31 / 4_231_097;

    private record Testbed(Subject system, Setting network) {
        Cell cell(Load load) {
            return new Cell(system, network, DacianLoads.name(load), orca.dacian.Plan.STANDARD.clients());
        }

        @Override
        public String toString() {
            return system + ", " + (network == Setting.DACIAN_LOOPBACK
                    ? "loopback" : DacianLoads.SITE_DELAY.toMillis() + " ms links");
        }
    }

    private static final List<Testbed> TESTBEDS = Stream.of(Subject.STRONG, Subject.LINEARIZABLE).flatMap(system ->
            Stream.of(Setting.DACIAN_LOOPBACK, Setting.DACIAN_SITES).map(network -> new Testbed(system, network)))
            .toList();

    @Override
    public String name() {
        return "dacian";
    }

    @Override
    public List<Cell> cells(Scale scale) {
        return TESTBEDS.stream().flatMap(testbed -> Stream.of(Load.values()).map(testbed::cell)).toList();
    }

    @Override
    public Section section(Scale scale, Results results) {
        var table = new Grid("Loads", "Ensemble | Load | Kops/s | Mean ms | Gets | Redirected");
        var claims = new ArrayList<Claim>();
        for (Testbed testbed : TESTBEDS) {
            for (Load load : Load.values()) {
                Cell cell = testbed.cell(load);
                table.add(testbed, load.title(), Parts.kops(results, cell).text(Parts.KOPS),
                        results.of(cell, Metrics.MEAN).text(Parts.MILLIS), results.of(cell, Metrics.READS).total(),
                        results.of(cell, Metrics.REDIRECTED).total());
            }
            claims.addAll(claims(results, testbed));
        }
        var chart = new Chart("From linearizable to eventual gets; published: over 2x at 100%",
                Axis.linear("eventual gets, %"), Axis.linear("throughput, times all-linearizable"),
                TESTBEDS.stream().map(testbed -> Series.of(testbed, Style.LINE, SWEEP, load -> 25 * SWEEP.indexOf(load),
                        load -> results.ratio(testbed.cell(load), testbed.cell(Load.EVENTUAL_0), Metrics.THROUGHPUT)))
                        .toList());
        return new Section("Dacian: consistency for each request",
                "The loads of orca dacian, on three servers. They have their own two networks, so they run under no "
                        + "other profile. In strong mode a linearizable get goes to the leader, as in Dacian.",
                List.of(chart), List.of(table), claims);
    }

    private static List<Claim> claims(Results results, Testbed testbed) {
        Cell linearizable = testbed.cell(Load.EVENTUAL_0);
        Cell eventual = testbed.cell(Load.EVENTUAL_100);
        Cell baseline = testbed.cell(Load.MIX_BASELINE);
        Cell mix = testbed.cell(Load.SOCIAL_MIX);
        Supplier<String> why = () -> (testbed.system == Subject.LINEARIZABLE
                ? "A lease makes a linearizable get as local as any other." : testbed.network == Setting.DACIAN_LOOPBACK
                ? "The leader is as near as any server, and all share the same cores."
                : "The clients at the leader's site have no trip to save, and share the cores with the others.")
                + " A linearizable get took " + results.of(linearizable, Metrics.MEAN).text(Parts.MILLIS)
                + " ms, and an eventual one " + results.of(eventual, Metrics.MEAN).text(Parts.MILLIS) + " ms.";
        return List.of(
                Claim.gain(testbed + ": eventual gets have more throughput", "over 2x", 2,
                        results.ratio(eventual, linearizable, Metrics.THROUGHPUT), why),
                Claim.gain(testbed + ": eventual gets have less latency", "2x", 2,
                        results.ratio(linearizable, eventual, Metrics.MEAN), why),
                redirects(results, testbed),
                Claim.anyGain(testbed + ": the mix beats all-linearizable on throughput and latency",
                        results.ratio(mix, baseline, Metrics.THROUGHPUT)
                                .with(results.ratio(baseline, mix, Metrics.MEAN), Math::min), why));
    }

    /** No redirect says nothing, among fewer gets than it took the paper to see one. */
    private static Claim redirects(Results results, Testbed testbed) {
        Cell cell = testbed.cell(Load.READ_YOUR_WRITES);
        Runs gets = results.of(cell, Metrics.READS);
        Claim claim = Claim.rare(testbed + ": read-your-writes gets are seldom redirected", "31 of 4,231,097",
                REDIRECTED_PERCENT, results.of(cell, Metrics.REDIRECTED).over(gets).times(100),
                () -> "A get is redirected when it comes back to a key before its server has the put. That depends "
                        + "on the number of keys, and on how long replication takes.");
        return claim.verdict() == Verdict.REPRODUCED && gets.sum() < 100 / REDIRECTED_PERCENT
                ? claim.with(Verdict.TOO_FEW_RUNS) : claim;
    }
}
