package orca.reproduce.measure;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import orca.dacian.Dacian;
import orca.dacian.Figures;
import orca.dacian.Load;
import orca.reproduce.model.Cell;
import orca.reproduce.model.Metrics;
import orca.reproduce.model.Scale;
import orca.reproduce.model.Setting;
import orca.reproduce.model.Slot;
import orca.text.Text;

/** Runs every load of {@link Dacian} on one ensemble, and keeps those that are wanted. */
public final class DacianLoads implements Apparatus {
    /** One way, between any two sites. */
    public static final Duration SITE_DELAY = Duration.ofMillis(5);
    /** Each half of a load must leave a distant client time for a put and a get. */
    private static final Duration SHORTEST = Duration.ofMillis(400);

    private final Scale scale;

    public DacianLoads(Scale scale) {
        this.scale = scale;
    }

    public static String name(Load load) {
        return load.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public Duration timeFor(Slot slot) {
        return scale.duration().compareTo(SHORTEST) < 0 ? SHORTEST : scale.duration();
    }

    @Override
    public Duration timeToStart(Slot first) {
        return warmUp().plusSeconds(4);
    }

    @Override
    public void measure(List<Slot> slots, Sink sink) throws InterruptedException {
        Cell cell = slots.get(0).cell();
        var plan = new orca.dacian.Plan(List.of(cell.system().settings().mode()),
                List.of(cell.setting() == Setting.DACIAN_SITES ? SITE_DELAY : Duration.ZERO), cell.clients(),
                warmUp(), timeFor(slots.get(0)));
        for (var row : Dacian.run(plan, starting -> {}).rows()) {
            Figures figures = row.figures();
            slots.stream().filter(slot -> slot.cell().load().equals(name(row.load()))).forEach(slot -> sink.record(slot,
                    Map.of(Metrics.THROUGHPUT, figures.opsPerSecond(), Metrics.MEAN, figures.meanMillis(),
                            Metrics.READS, (double) figures.gets(), Metrics.REDIRECTED, (double) figures.redirected()),
                    Text.format("%s: %,.0f ops/s", row.load().title(), figures.opsPerSecond())));
        }
    }

    /** Three servers need less than five. */
    private Duration warmUp() {
        return Collections.min(List.of(scale.warmUp(), orca.dacian.Plan.STANDARD.warmUp()));
    }
}
