package orca.cad;

import java.util.Collections;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Replicated state by which one epoch tells the next how long its leases last, which acknowledged writes of
 * earlier epochs were lost, and which kind of password its sessions hold.
 *
 * @param leaseMs 0 if the epoch relies on no lease
 * @param ends for each recent epoch in {@code orca} mode, the last of its indexes that survived
 */
public record EpochRecord(long epoch, Mode mode, int leaseMs, SortedMap<Long, Long> ends, Passwords passwords) {
    /** Which session passwords are handed out, and which are accepted. Secret ones always are. */
    public enum Passwords {
        /** Those that follow from the session id, as in stock ZooKeeper. */
        DERIVED,
        /** Secret ones, also to a session that still presents a derived one. */
        CHANGING,
        SECRET
    }

    /** Stands for a history that has only ever been classic. */
    public static final EpochRecord NONE = new EpochRecord(0, Mode.CLASSIC, 0, new TreeMap<>(), Passwords.DERIVED);

    /** Unknown lines may follow, but not a damaged end: skipping it would let a session outlive its lost write. */
    private static final Pattern TEXT = Pattern.compile(
            "epoch=([0-9]{1,10})\nmode=([a-z]+)\nleaseMs=([0-9]{1,9})\n((?:end=0x[0-9a-f]+\n)*+)(?!end=)"
                    + "(?:passwords=([a-z]+)\n)?");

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
                Integer.parseInt(matcher.group(3)), ends, matcher.group(5) == null ? Passwords.DERIVED
                        : Settings.choice("passwords", matcher.group(5), Passwords.values()));
    }

    public String toText() {
        StringBuilder text = new StringBuilder("epoch=" + epoch + "\nmode=" + mode.key() + "\nleaseMs=" + leaseMs);
        ends.values().forEach(end -> text.append("\nend=").append(Zxids.hex(end)));
        if (passwords != Passwords.DERIVED) {
            text.append("\npasswords=").append(passwords.name().toLowerCase(Locale.ROOT));
        }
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
                newEnds, Passwords.DERIVED);
    }

    /**
     * This record for an epoch that hands out secret passwords.
     *
     * @param derivedInUse whether a session may still hold a derived one
     */
    public EpochRecord withSecretPasswords(boolean derivedInUse) {
        return new EpochRecord(epoch, mode, leaseMs, ends, derivedInUse ? Passwords.CHANGING : Passwords.SECRET);
    }

    /** What holds for a history that ends at this index. An epoch without a record was stock ZooKeeper's. */
    public Passwords passwordsAt(long index) {
        return Zxids.epoch(index) == epoch ? passwords : Passwords.DERIVED;
    }

    /** The record once every session of earlier epochs has reconnected or expired. */
    public EpochRecord pruned() {
        return new EpochRecord(epoch, mode, leaseMs, new TreeMap<>(),
                passwords == Passwords.CHANGING ? Passwords.SECRET : passwords);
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
