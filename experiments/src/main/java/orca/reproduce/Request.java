package orca.reproduce;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import orca.compare.Field;
import orca.reproduce.measure.Sequences;
import orca.reproduce.model.Cell;
import orca.reproduce.model.Method;
import orca.reproduce.model.Profile;
import orca.reproduce.model.Setting;
import orca.reproduce.model.Slot;
import orca.reproduce.model.Subject;
import orca.reproduce.report.Experiment;
import org.jspecify.annotations.Nullable;

/**
 * What one invocation is to have measured by its end.
 *
 * @param remotes {@code host:port} of every server, for each system that runs elsewhere
 * @param runs in place of the scale's own number
 * @param sequences likewise, for each row of Table 3
 */
public record Request(Method method, List<Experiment> experiments, List<Profile> profiles, List<Subject> systems,
        Map<Subject, List<String>> remotes, @Nullable Integer runs, @Nullable Integer sequences) {
    /** The slots of one run on one ensemble have the same step. */
    private record Step(int round, Profile profile, Setting ensemble, Subject system) {
        /** Systems that are compared take turns, every second time backwards, so that a drift favours none. */
        private static final Comparator<Step> ORDER = Comparator.comparing(Step::profile)
                .thenComparing(Step::ensemble).thenComparingInt(Step::round)
                .thenComparingInt(step -> Field.inTurn(List.of(Subject.values()), step.round).indexOf(step.system));

        static Step of(Slot slot) {
            Setting setting = slot.cell().setting();
            return new Step((slot.run() - 1) / (setting == Setting.SEQUENCE ? Sequences.BATCH : 1), slot.profile(),
                    setting.ensemble(), slot.cell().system());
        }
    }

    /** The slots that are not done yet, in order, with a list for each turn of an ensemble. */
    public List<List<Slot>> steps(Set<Slot> done) {
        List<Cell> cells = experiments.stream().flatMap(experiment -> experiment.cells(method.scale()).stream())
                .distinct().filter(cell -> systems.contains(cell.system()))
                .sorted(Comparator.comparing(Cell::setting).thenComparingInt(Cell::clients)).toList();
        return List.copyOf(profiles.stream()
                .flatMap(profile -> cells.stream().filter(cell -> runsUnder(cell, profile)).flatMap(cell ->
                        IntStream.rangeClosed(1, runsOf(cell)).mapToObj(run -> new Slot(profile, cell, run))))
                .filter(slot -> !done.contains(slot))
                .collect(Collectors.groupingBy(Step::of, () -> new TreeMap<>(Step.ORDER), Collectors.toList()))
                .values());
    }

    private boolean runsUnder(Cell cell, Profile profile) {
        return cell.setting().runsUnder(profile) && (profile != Profile.REMOTE || remotes.containsKey(cell.system()));
    }

    private int runsOf(Cell cell) {
        return Objects.requireNonNullElse(cell.setting() == Setting.SEQUENCE ? sequences : runs,
                method.scale().runs(cell));
    }
}
