package orca.wide;

import static java.util.stream.Collectors.joining;
import static orca.text.Text.format;
import static orca.wide.Bench.SHARED;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import orca.wide.Case.Timing;
import orca.wide.Reading.Unit;

/** The catalogue of wide cases. */
public final class Cases {
    /** Just under {@code jute.maxbuffer}, with room for the rest of a request. */
    private static final int LARGEST_VALUE_BYTES = 1_048_000;

    private Cases() {}

    /** In the order in which they run, sized for so many standard records. */
    public static List<Case> all(int records) {
        var cases = new ArrayList<>(List.of(
                new Case("servers-3", "A on 3 servers", SHARED, Mixes::standard),
                new Case("sessions-1", "A, 1 session at a follower", SHARED, Mixes.sessions(1)),
                new Case("sessions-100", "A, 100 sessions", SHARED, Mixes.sessions(100)),
                new Case("sessions-1000", "A, 1,000 sessions", SHARED, Mixes.sessions(1_000)),
                new Case("keys-uniform", "A, uniform keys", SHARED, Mixes::uniform),
                new Case("keys-hot", "A, one key", SHARED, Mixes::hotKey),
                new Case("values-10b", "A, values of 10 B", SHARED, Mixes.values(10, records)),
                new Case("fsync-1ms", "A, each fsync 1 ms longer", SHARED, SlowDisks.delayedBy(1)),
                new Case("fsync-10ms", "A, each fsync 10 ms longer", SHARED, SlowDisks.delayedBy(10)),
                new Case("multi", "multi of " + Calls.WRITES_PER_MULTI + " writes", SHARED, Calls::multi)
                        .warmedItself(),
                new Case("children", format("getChildren of %,d", records), SHARED, Calls::children).warmedItself(),
                new Case("watches", format("%,d watches firing, over %d sessions",
                        Calls.watchedZnodes(records) * Calls.WATCHING_SESSIONS, Calls.WATCHING_SESSIONS), SHARED,
                        Calls::watches).comparing(Unit.EVENTS).warmedItself(),
                new Case("churn", "connect, create an ephemeral, close", SHARED, Churn::measure).warmedItself(),
                new Case("lock", "hand-offs of Curator's mutex", SHARED, Locks::measure).warmedItself()
                        .needing("container znodes, which Curator 5 uses"),
                new Case("kazoo", "A from kazoo, uniform keys", SHARED, Kazoo::measure)
                        .unless(contender -> Kazoo.obstacle()),
                new Case("idle", "the busiest server, with no load", SHARED, Idle::measure).comparing(Unit.IDLE_CPU)
                        .measured(Timing.AFTER_ROUNDS),
                new Case("servers-1", "A on 1 server", Bench.ONE_SERVER, Mixes::standard),
                new Case("servers-5", "A on 5 servers", Bench.FIVE_SERVERS, Mixes::standard),
                new Case("tls", "A over TLS", Bench.TLS, Tls::measure).warmedItself().needing("TLS"),
                new Case("values-100kb", "A, values of 100 KB", Bench.LARGE_VALUES,
                        Mixes.values(100_000, records / 50)).warmedItself(),
                new Case("values-1mb", format("A, values of %,d B", LARGEST_VALUE_BYTES), Bench.LARGE_VALUES,
                        Mixes.values(LARGEST_VALUE_BYTES, records / 500)).warmedItself()));
        cases.addAll(onTree("small", Bench.SMALL_TREE, records));
        cases.addAll(onTree("large", Bench.LARGE_TREE, records));
        return cases;
    }

    /**
     * The cases that are named, or whose name begins with one of these words: {@code values} or {@code large}, say.
     *
     * @throws IllegalArgumentException if a name chooses none
     */
    public static List<Case> named(List<String> names, int records) {
        List<Case> all = all(records);
        for (String name : names) {
            if (all.stream().noneMatch(each -> isNamed(each, name))) {
                throw new IllegalArgumentException("has no '" + name + "'; allowed: all, "
                        + all.stream().map(Case::name).collect(joining(", ")));
            }
        }
        return all.stream().filter(each -> names.stream().anyMatch(name -> isNamed(each, name))).toList();
    }

    private static boolean isNamed(Case candidate, String name) {
        String wanted = name.strip().toLowerCase(Locale.ROOT);
        return wanted.equals("all") || (candidate.name() + "-").startsWith(wanted + "-");
    }

    private static List<Case> onTree(String size, Bench bench, int records) {
        String tree = format("%,d znodes: ", bench.znodes(records));
        return List.of(
                new Case(size + "-snapshot", tree + "writes during a snapshot", bench,
                        (rig, duration) -> Trees.snapshot(rig, Duration.ofMinutes(5)))
                        .comparing(Unit.P99, Unit.SLOWEST, Unit.OPERATIONS).measured(Timing.BEFORE_ROUNDS),
                new Case(size + "-cost", tree + "A", bench, Mixes::standard)
                        .comparing(Unit.OPERATIONS, Unit.SERVER_CPU),
                new Case(size + "-heap", tree + "live heap", bench, (rig, duration) -> Trees.heap(rig))
                        .comparing(Unit.HEAP).measured(Timing.AFTER_ROUNDS),
                new Case(size + "-catchup", tree + format("a follower returns after %,d writes", records), bench,
                        (rig, duration) -> Restarts.catchUp(rig)).comparing(Unit.SECONDS).measured(Timing.AFTER_ROUNDS),
                new Case(size + "-startup", tree + "all servers start", bench,
                        (rig, duration) -> Restarts.startUp(rig))
                        .comparing(Unit.SECONDS).measured(Timing.AFTER_ROUNDS));
    }
}
