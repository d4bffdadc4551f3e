package orca.client;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import orca.cad.EpochRecord;
import orca.cad.Zxids;
import org.jspecify.annotations.Nullable;

/**
 * This client's writes that were acknowledged from memory and are not yet known to be durable.
 *
 * <p>Versions alone cannot protect them: after a failover every server is past a lost write's zxid. So the record of
 * each new epoch, which tells where the earlier ones ended, is checked before any server of that epoch is used. A log
 * loses only its tail, so one zxid stands for all of an epoch's writes.
 */
final class Provisional {
    private record Loss(long version, long survivedThrough, boolean certain) {}

    private final NavigableMap<Long, Long> lastByEpoch = new TreeMap<>();
    private long epoch;
    private EpochRecord record = EpochRecord.NONE;
    /** The highest index that was seen to be durable while writes of its epoch were waiting here. */
    private long durableIndex;
    private volatile @Nullable Loss loss;

    synchronized void acknowledged(long version) {
        lastByEpoch.merge(Zxids.epoch(version), version, Math::max);
        judge();
    }

    /** Notes a durable-index, which vouches only for the writes of its own epoch. */
    synchronized void durable(long index) {
        Long last = lastByEpoch.get(Zxids.epoch(index));
        if (last != null) {
            durableIndex = Math.max(durableIndex, index);
            if (last <= index) {
                lastByEpoch.remove(Zxids.epoch(index));
            }
        }
    }

    synchronized void entered(long newEpoch, EpochRecord newRecord) {
        if (newEpoch > epoch) {
            epoch = newEpoch;
            record = newRecord;
            judge();
        }
    }

    /** The last write that may yet be lost, or 0. */
    synchronized long last() {
        return lastByEpoch.isEmpty() ? 0 : lastByEpoch.lastEntry().getValue();
    }

    /** Null unless a loss has been found and not accepted. */
    @Nullable LostWriteException failure() {
        Loss found = loss;
        return found == null ? null : new LostWriteException(found.version, found.survivedThrough, found.certain);
    }

    synchronized void acceptLoss() {
        loss = null;
    }

    private void judge() {
        Map<Long, Long> over = lastByEpoch.headMap(epoch);
        for (long version : over.values()) {
            long itsEpoch = Zxids.epoch(version);
            // An end is dropped from the record after the longest session timeout.
            Long end = record.ends().get(itsEpoch);
            if (loss == null && (end == null || version > end)) {
                long knownDurable = Zxids.epoch(durableIndex) == itsEpoch ? durableIndex : Zxids.of(itsEpoch, 0);
                loss = new Loss(version, end == null ? knownDurable : end, end != null);
            }
        }
        over.clear();
    }
}
