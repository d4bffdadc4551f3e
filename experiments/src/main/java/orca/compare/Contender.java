package orca.compare;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import orca.cad.Mode;
import orca.cad.Settings;
import orca.faults.ensemble.Distribution;
import orca.text.Table;

/**
 * A system under test.
 *
 * @param config the {@code zoo.cfg} keys in which it differs from the others
 * @param canLose what it may lose, by its own account, when every server loses power
 */
public record Contender(String name, Distribution distribution, Map<String, String> config, String canLose) {
    /** The {@code zoo.cfg} key that chooses ORCA's mode. */
    public static final String MODE_KEY = "orca.mode";

    private static final String NOTHING = "nothing acknowledged";
    private static final String READ_WRITES = "writes already read";

    public static final Contender BASE = stock("3.4.14", Distribution.STOCK_3_4, true);
    public static final Contender BASE_NO_SYNC = stock("3.4.14", Distribution.STOCK_3_4, false);
    public static final List<Contender> STOCK = List.of(BASE, BASE_NO_SYNC,
            stock("3.9.6", Distribution.STOCK_3_9, true), stock("3.9.6", Distribution.STOCK_3_9, false));
    /** Not a ZooKeeper but a {@link CannedServer}, which uses nothing of the distribution. */
    public static final Contender CEILING = new Contender("ceiling", Distribution.ORCA, Map.of(), "everything");

    /** ORCA in one mode, with further {@code orca.*} keys. */
    public static Contender of(Mode mode, Map<String, String> settings) {
        var config = new TreeMap<>(settings);
        config.put(MODE_KEY, mode.key());
        return new Contender(mode.key(), Distribution.ORCA, config, switch (mode) {
            case CLASSIC, STRONG, LINEARIZABLE -> NOTHING;
            case ORCA -> "writes not yet read";
            case WEAK -> READ_WRITES;
        });
    }

    private static Contender stock(String version, Distribution distribution, boolean forceSync) {
        return new Contender(forceSync ? version : version + "-nosync", distribution,
                Map.of(Settings.FORCE_SYNC, forceSync ? "yes" : "no"), forceSync ? NOTHING : READ_WRITES);
    }

    /** Lines of Markdown on what the user set, or nothing. */
    public static String describeSettings(List<Contender> contenders, List<String> jvmOptions) {
        String settings = contenders.stream().filter(contender -> contender.mode().isPresent())
                .flatMap(contender -> contender.config().entrySet().stream())
                .filter(entry -> !entry.getKey().equals(MODE_KEY))
                .map(Object::toString).distinct().collect(joining(", "));
        return (settings.isEmpty() ? "" : "ORCA ran with " + Table.escape(settings) + ".\n")
                + (jvmOptions.isEmpty() ? "" : "Every JVM had " + Table.escape(String.join(" ", jvmOptions)) + ".\n");
    }

    /** Empty for stock ZooKeeper. */
    public Optional<String> mode() {
        return Optional.ofNullable(config.get(MODE_KEY));
    }

    public String title() {
        if (isCeiling()) {
            return "Ceiling: canned replies";
        }
        if (mode().isPresent()) {
            return distribution.title() + " " + name;
        }
        return distribution.title() + (isStockWithFsync() ? "" : ", forceSync=no");
    }

    public boolean isStockWithFsync() {
        return distribution != Distribution.ORCA && "yes".equals(config.get(Settings.FORCE_SYNC));
    }

    public boolean acknowledgesFromDisk() {
        return canLose.equals(NOTHING);
    }

    boolean isStockWithoutFsync() {
        return distribution != Distribution.ORCA && !isStockWithFsync();
    }

    boolean isCeiling() {
        return equals(CEILING);
    }
}
