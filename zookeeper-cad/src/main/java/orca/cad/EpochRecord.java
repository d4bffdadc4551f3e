package orca.cad;

import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Replicated state by which one epoch tells the next how long its leases last, and which acknowledged writes of
 * earlier epochs were lost.
 *
 * @param leaseMs 0 if the epoch relies on no lease
 * @param ends for each recent epoch in {@code orca} mode, the last of its indexes that survived
 */
public record EpochRecord(long epoch, Mode mode, int leaseMs, SortedMap<Long, Long> ends) {
    /** Stands for a history that has only ever been classic. */
    public static final EpochRecord NONE = new EpochRecord(0, Mode.CLASSIC, 0, new TreeMap<>());

    /** Unknown lines may follow, but not a damaged end: skipping it would let a session outlive its lost write. */
    private static final Pattern TEXT = Pattern.compile(
            "epoch=([0-9]{1,10})\nmode=([a-z]+)\nleaseMs=([0-9]{1,9})\n((?:end=0x[0-9a-f]+\n)*+)(?!end=)");

    public EpochRecord {
        ends = Collections.unmodifiableSortedMap(new TreeMap<>(ends));
    }

    /**
     * The inverse of {@link #toText}.
     *
     * @throws IllegalArgumentException if the text is no epoch record
     */
    public static EpochRecord parse(String text) {
        Matcher matcher = TEXT.matcher(text);
        if (!matcher.lookingAt()) {
            throw new IllegalArgumentException("Not an epoch record");
        }
        SortedMap<Long, Long> ends = new TreeMap<>();
        matcher.group(4).lines().map(line -> Long.decode(line.substring("end=".length())))
                .forEach(end -> ends.put(Zxids.epoch(end), end));
        return new EpochRecord(Long.parseLong(matcher.group(1)), Mode.parse(matcher.group(2)),
                Integer.parseInt(matcher.group(3)), ends);
    }

    public String toText() {
        StringBuilder text = new StringBuilder("epoch=" + epoch + "\nmode=" + mode.key() + "\nleaseMs=" + leaseMs);
        ends.values().forEach(end -> text.append("\nend=").append(Zxids.hex(end)));
        return text.append('\n').toString();
    }

    /** Whether an epoch with these settings has to write a record after this one. */
    public boolean needsSuccessor(Settings settings) {
        return !equals(NONE) || settings.mode() != Mode.CLASSIC;
    }

    /** The record of a new epoch, whose leader's history ends at {@code lastIndex}. */
    public EpochRecord next(long newEpoch, Settings settings, long lastIndex) {
        SortedMap<Long, Long> newEnds = new TreeMap<>(ends);
        if (mode == Mode.ORCA && Zxids.epoch(lastIndex) == epoch) {
            newEnds.put(epoch, lastIndex);
        }
        return new EpochRecord(newEpoch, settings.mode(), settings.mode().ordersReads() ? settings.leaseMs() : 0,
                newEnds);
    }

    /** The record once every session that could have lost a write has reconnected or expired. */
    public EpochRecord pruned() {
        return new EpochRecord(epoch, mode, leaseMs, new TreeMap<>());
    }

    /** Whether a client that presents this index was acknowledged a write that no longer exists. */
    public boolean lost(long presentedIndex) {
        Long end = ends.get(Zxids.epoch(presentedIndex));
        return end != null && presentedIndex > end;
    }

    /** How long the next leader waits after a quorum has accepted its epoch. */
    public long removalNanos() {
        return Timing.removalNanos(TimeUnit.MILLISECONDS.toNanos(leaseMs));
    }
}
