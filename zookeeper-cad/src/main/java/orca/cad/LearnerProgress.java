package orca.cad;

/** What a leader knows of one connected learner, and has told it. */
final class LearnerProgress {
    final long id;
    long heardAtNanos;
    long sentIndex;
    long toldDurable;
    long toldReplicated;
    long wantDurable;
    long wantReplicated;
    /** One of its clients waits for an entry that it has not been sent. */
    boolean wantsEntries;
    /** It joined after the last flush round, and so has to be asked by itself. */
    boolean missedRound = true;
    /** The newest barrier that it waits for, or 0. */
    long barrier;

    LearnerProgress(long id, long syncedIndex, long nowNanos) {
        this.id = id;
        sentIndex = syncedIndex;
        wantDurable = syncedIndex;
        heardAtNanos = nowNanos;
    }

    /** Whether it has output held that these indexes may release. */
    boolean waitsFor(long durableIndex, long replicatedIndex) {
        return toldDurable < Math.min(wantDurable, durableIndex)
                || toldReplicated < Math.min(wantReplicated, replicatedIndex);
    }
}
