package orca.client;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import orca.cad.Mode;
import org.jspecify.annotations.Nullable;

/**
 * What one read may miss. "Before" always means that one call had returned when the other began. Except in
 * {@code weak} mode, every level shows only durable state.
 */
public final class Consistency {
    /** What the ensemble's mode gives a stock client, and never less than {@link #CAUSAL} where that is offered. */
    public static final Consistency ENSEMBLE = new Consistency(Kind.ENSEMBLE, Duration.ZERO);
    /** Misses no write that any client had had acknowledged before, unless a crash lost it. */
    public static final Consistency LINEARIZABLE = new Consistency(Kind.LINEARIZABLE, Duration.ZERO);
    /** Misses nothing that this client has read or written before on any node, nor any write that preceded those. */
    public static final Consistency CAUSAL = new Consistency(Kind.CAUSAL, Duration.ZERO);
    /** Shows the node no older than this client has read it before. */
    public static final Consistency MONOTONIC = new Consistency(Kind.MONOTONIC, Duration.ZERO);
    /** Misses no write that this client has made before to the node, or to its list of children. */
    public static final Consistency READ_YOUR_WRITES = new Consistency(Kind.READ_YOUR_WRITES, Duration.ZERO);
    /** Shows whatever the nearest server has. */
    public static final Consistency EVENTUAL = new Consistency(Kind.EVENTUAL, Duration.ZERO);

    private static final Duration LONGEST_BOUND = Duration.ofDays(365);
    private static final Pattern BOUNDED = Pattern.compile("bounded:([0-9]{1,11})");

    /** The levels, without the parameter of {@link #bounded}. */
    public enum Kind { ENSEMBLE, LINEARIZABLE, CAUSAL, MONOTONIC, READ_YOUR_WRITES, EVENTUAL, BOUNDED }

    private final Kind kind;
    private final Duration bound;

    private Consistency(Kind kind, Duration bound) {
        this.kind = kind;
        this.bound = bound;
    }

    /**
     * Misses no write that was acknowledged more than {@code staleness} before the read began, unless a crash lost it.
     * No clocks are compared: each server measures its own staleness.
     *
     * @throws IllegalArgumentException if it is negative, or longer than a year
     */
    public static Consistency bounded(Duration staleness) {
        if (staleness.isNegative() || staleness.compareTo(LONGEST_BOUND) > 0) {
            throw new IllegalArgumentException("A staleness bound is from zero to 365 days, not " + staleness);
        }
        return new Consistency(Kind.BOUNDED, staleness);
    }

    /**
     * Reads a name such as {@code read-your-writes}, or {@code bounded:500} with the bound in milliseconds. Case and
     * surrounding space are ignored.
     *
     * @throws IllegalArgumentException if it names no level
     */
    public static Consistency parse(String text) {
        String name = text.strip().toLowerCase(Locale.ROOT);
        Matcher bounded = BOUNDED.matcher(name);
        if (bounded.matches()) {
            return bounded(Duration.ofMillis(Long.parseLong(bounded.group(1))));
        }
        List<Consistency> named = List.of(ENSEMBLE, LINEARIZABLE, CAUSAL, MONOTONIC, READ_YOUR_WRITES, EVENTUAL);
        return named.stream().filter(level -> level.toString().equals(name)).findFirst().orElseThrow(() ->
                new IllegalArgumentException("\"" + text + "\" is none of " + named + " or bounded:MILLISECONDS"));
    }

    /** Which level it is. */
    public Kind kind() {
        return kind;
    }

    /** The staleness that {@link #bounded} was given; zero for the other levels. */
    public Duration bound() {
        return bound;
    }

    /** Why an ensemble cannot give this level, if it cannot. */
    public Optional<String> obstacleIn(Mode mode, boolean forceSync) {
        if (kind == Kind.ENSEMBLE || kind == Kind.EVENTUAL) {
            return Optional.empty();
        }
        if (mode == Mode.WEAK || !forceSync) {
            return Optional.of((mode == Mode.WEAK ? "in weak mode" : "with forceSync=no")
                    + " a crash can undo what was read");
        }
        return isTimed() && !mode.ordersReads()
                ? Optional.of("in " + mode.key() + " mode no server knows whether it is current") : Optional.empty();
    }

    /** Whether it rests on a server's knowledge of its own staleness, rather than on versions. */
    boolean isTimed() {
        return kind == Kind.LINEARIZABLE || kind == Kind.BOUNDED;
    }

    /** Whether the loss of one of this client's writes breaks it. */
    boolean coversOwnWrites() {
        return kind != Kind.MONOTONIC && kind != Kind.EVENTUAL && kind != Kind.BOUNDED;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Consistency level && kind == level.kind && bound.equals(level.bound);
    }

    @Override
    public int hashCode() {
        return Objects.hash(kind, bound);
    }

    /** The name that {@link #parse} reads. */
    @Override
    public String toString() {
        return kind == Kind.BOUNDED ? "bounded:" + bound.toMillis()
                : kind.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
