package orca.cad;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The leader of one epoch, or a standalone server: computes the durable-index, runs flush rounds, grants leases and
 * answers barriers.
 *
 * <p>It starts by waiting for the previous epoch's leases to run out. Once {@link #mayOpen} the host appends the
 * epoch record, if there is one, and calls {@link #opened}. Service begins when that is durable.
 */
public final class LeaderReplica extends Replica {
    private final long self;
    private final Quorums quorums;
    private final Actions.OfLeader actions;
    private final List<LearnerProgress> learners = new ArrayList<>();
    private final QuorumMark persisted;
    private final QuorumMark applied;
    private final ActiveSet activeSet;
    private final Authority authority;
    private final Rounds rounds;
    private final Window window = new Window();
    private final long startedAtNanos;
    private final long notBeforeNanos;

    /** What must be durable before service begins; unknown until the epoch is opened. */
    private long openingIndex = Long.MAX_VALUE;
    private long nextHeartbeatNanos;
    private long stuckSinceNanos = Timing.NEVER;
    private long settledIndex;
    private boolean news;
    private boolean servedLastTurn;

    /**
     * Takes over once a quorum holds the leader's history on disk.
     *
     * @param startIndex the epoch's index with counter 0, which stands for that history
     * @param notBeforeNanos when every lease of an earlier epoch has run out
     */
    public LeaderReplica(long self, Quorums quorums, Settings settings, Timing timing, long startIndex,
            long notBeforeNanos, long nowNanos, Actions.OfLeader actions) {
        super(settings, timing, startIndex);
        this.self = self;
        this.quorums = quorums;
        this.actions = actions;
        this.notBeforeNanos = notBeforeNanos;
        startedAtNanos = nowNanos;
        nextHeartbeatNanos = nowNanos;
        persisted = new QuorumMark(quorums);
        applied = new QuorumMark(quorums);
        activeSet = new ActiveSet(settings);
        authority = new Authority(self, quorums, settings.leaseNanos());
        rounds = new Rounds(settings, quorums, startIndex);
        persisted.report(self, startIndex);
        applied.report(self, Long.MAX_VALUE);
    }

    public boolean mayOpen(long nowNanos) {
        return openingIndex == Long.MAX_VALUE && nowNanos >= notBeforeNanos;
    }

    public void opened() {
        openingIndex = lastIndex;
        demand(Level.DURABLE, lastIndex);
    }

    /** Whether the epoch is open and, where the mode needs it, this leader has authority. */
    public boolean isServing(long nowNanos) {
        return durableIndex >= openingIndex
                && (!settings.mode().ordersReads() || authority.remainingNanos(nowNanos) > 0);
    }

    /** Whether the host may execute another client's write now. */
    public boolean mayWrite(long nowNanos) {
        return !window.isFull() && isServing(nowNanos);
    }

    /** Reports an entry added to the log, which may be applied before this returns. */
    public void appended(long index, int bytes, long nowNanos) {
        lastIndex = index;
        window.add(index, bytes);
        rounds.appended(nowNanos);
        if (!settings.mode().appliesEarly() || window.isFilling()) {
            demand(Level.DURABLE, index);
        }
        applyWhatIsDue(actions);
    }

    /** Reports that a client of this learner waits for the last entry to reach the level. */
    public void awaitedAt(long learnerId, Level level) {
        demand(level, lastIndex);
        LearnerProgress learner = learner(learnerId);
        if (learner != null) {
            switch (level) {
                case MEMORY -> learner.wantsEntries = true;
                case REPLICATED -> learner.wantReplicated = lastIndex;
                case DURABLE -> learner.wantDurable = lastIndex;
            }
        }
    }

    /**
     * Adds a learner, in place of any earlier link to it.
     *
     * @param syncedIndex what it has persisted and applied; at least the start index
     */
    public void learnerJoined(long id, long syncedIndex, long nowNanos) {
        learnerLeft(id);
        learners.add(new LearnerProgress(id, syncedIndex, nowNanos));
        acknowledged(id, syncedIndex, syncedIndex);
        nextHeartbeatNanos = nowNanos;
    }

    /**
     * Forgets a link. The learner stays in the active set until its time is up.
     *
     * <p>The host calls this before it chooses the history for a learner that comes back. That may cut off entries
     * which the learner had acknowledged and which are not durable yet, so its acknowledgements stop counting here.
     */
    public void learnerLeft(long id) {
        learners.removeIf(learner -> learner.id == id);
        persisted.report(id, QuorumMark.NONE);
    }

    public void receive(long from, ToLeader message, long nowNanos) {
        LearnerProgress learner = learner(from);
        if (learner == null) {
            return;
        }
        learner.heardAtNanos = nowNanos;
        switch (message) {
            case ToLeader.Ack ack -> {
                acknowledged(from, ack.persistedIndex(), ack.appliedIndex());
                learner.wantDurable = Math.max(learner.wantDurable, ack.wantDurable());
                learner.wantReplicated = Math.max(learner.wantReplicated, ack.wantReplicated());
                demand(Level.DURABLE, ack.wantDurable());
                demand(Level.REPLICATED, ack.wantReplicated());
            }
            case ToLeader.HeartbeatReply reply -> {
                authority.heartbeatAnswered(from, reply.heartbeatSentAtNanos());
                if (settings.mode().ordersReads() && isServing(nowNanos)) {
                    actions.send(from, new ToLearner.Stamp(reply.askedAtNanos(),
                            settings.mode().acknowledgesEarly() ? lastIndex : durableIndex));
                }
                if (quorums.isVoter(from) && isServing(nowNanos)
                        && activeSet.admit(from, nowNanos - reply.heartbeatSentAtNanos(), nowNanos)) {
                    actions.send(from, new ToLearner.Grant(
                            reply.askedAtNanos(), authority.remainingNanos(nowNanos), durableIndex));
                }
            }
            case ToLeader.BarrierRequest request -> learner.barrier = request.id();
        }
    }

    @Override
    public void persisted(long index) {
        super.persisted(index);
        persisted.report(self, persistedIndex);
        rounds.persisted(self, persistedIndex);
    }

    @Override
    public void demand(Level level, long index) {
        news |= level == Level.DURABLE ? index > wantDurable : level == Level.REPLICATED && index > wantReplicated;
        super.demand(level, index);
    }

    @Override
    public boolean mayRead(long nowNanos) {
        return !settings.mode().ordersReads() || isServing(nowNanos);
    }

    @Override
    long currentUntilNanos(long nowNanos) {
        return durableIndex >= openingIndex ? nowNanos + authority.remainingNanos(nowNanos) : Long.MIN_VALUE;
    }

    @Override
    public Set<Long> holders(long index) {
        Set<Long> holders = new HashSet<>(applied.reached(index));
        holders.addAll(persisted.reached(index));
        // One that has left may have restarted without it.
        holders.removeIf(id -> id != self && learner(id) == null);
        return holders;
    }

    @Override
    public boolean isInContact(long nowNanos) {
        return Math.min(authority.ageNanos(nowNanos), nowNanos - startedAtNanos) < contactNanos();
    }

    /** How many servers may answer reads by themselves, this one included. */
    public int activeSetSize() {
        return settings.mode().ordersReads() ? activeSet.size() + 1 : 0;
    }

    @Override
    public boolean hasNews() {
        return news || (servedLastTurn && barriers.isDue());
    }

    @Override
    public long endTurn(long nowNanos) {
        long nextRemovalNanos = activeSet.expire(nowNanos);
        boolean writersWaited = !mayWrite(nowNanos);
        advance();
        // No event may follow to wake the writers that this turn has let in.
        news = writersWaited && mayWrite(nowNanos);
        boolean serving = isServing(nowNanos);
        servedLastTurn = serving;
        if (serving && barriers.isDue()) {
            barriers.answer(barriers.send(), lastIndex);
        }
        watchProgress(nowNanos);
        Level round = rounds.start(this, nowNanos);
        if (round == Level.DURABLE && persistedIndex < lastIndex) {
            actions.flush();
        }
        for (LearnerProgress learner : learners) {
            inform(learner, round, serving);
        }
        if (nowNanos >= nextHeartbeatNanos) {
            heartbeat(nowNanos);
        }
        long deadlineNanos = Math.min(Math.min(nextHeartbeatNanos, nextRemovalNanos), rounds.dueAtNanos());
        return nowNanos < notBeforeNanos ? Math.min(deadlineNanos, notBeforeNanos) : deadlineNanos;
    }

    private void acknowledged(long from, long persistedThere, long appliedThere) {
        persisted.report(from, persistedThere);
        rounds.persisted(from, persistedThere);
        applied.report(from, appliedThere);
        activeSet.applied(from, appliedThere);
    }

    private void advance() {
        if (openingIndex == Long.MAX_VALUE) {
            return;
        }
        durableIndex = Math.max(durableIndex, Math.min(persisted.get(), activeSet.appliedByAll()));
        // The quorum is consulted only while someone waits for it.
        long copied = wantReplicated > replicatedIndex ? Math.min(applied.get(), lastIndex) : 0;
        replicatedIndex = Math.max(replicatedIndex, Math.max(durableIndex, copied));
        window.release(Math.min(durableIndex, persistedIndex));
        applyWhatIsDue(actions);
    }

    private void inform(LearnerProgress learner, Level round, boolean serving) {
        boolean barrier = serving && learner.barrier != 0;
        boolean waitsForCommit = !settings.mode().appliesEarly();
        boolean spared = round == Level.DURABLE && !learner.missedRound && rounds.spares(learner.id);
        Level wanted = learner.missedRound ? Level.DURABLE : round;
        if (spared) {
            // One that could not apply the entries yet gets them with their commit, and is woken only once.
            wanted = waitsForCommit ? Level.MEMORY : Level.REPLICATED;
        }
        boolean entries = wanted != Level.MEMORY
                || ((learner.wantsEntries || barrier) && learner.sentIndex < lastIndex);
        // Where entries wait for their commit, everyone needs to hear of it; a round in flight will tell them.
        boolean commit = waitsForCommit && learner.toldDurable < durableIndex
                && (spared || durableIndex >= rounds.flushTarget());
        if (entries || commit || learner.waitsFor(durableIndex, replicatedIndex)) {
            learner.sentIndex = entries ? lastIndex : Math.max(learner.sentIndex, waitsForCommit ? durableIndex : 0);
            learner.toldDurable = durableIndex;
            learner.toldReplicated = replicatedIndex;
            actions.send(learner.id, new ToLearner.Proposal(learner.sentIndex, durableIndex, replicatedIndex, wanted));
        }
        learner.wantsEntries = false;
        learner.missedRound = false;
        if (barrier) {
            actions.send(learner.id, new ToLearner.BarrierReply(learner.barrier, lastIndex));
            learner.barrier = 0;
        }
    }

    private void heartbeat(long nowNanos) {
        nextHeartbeatNanos = nowNanos + timing.heartbeatNanos(settings);
        ToLearner heartbeat = new ToLearner.Heartbeat(nowNanos, durableIndex, isInContact(nowNanos));
        for (LearnerProgress learner : List.copyOf(learners)) {
            if (nowNanos - learner.heardAtNanos > timing.silenceNanos()) {
                learnerLeft(learner.id);
                actions.drop(learner.id, "it has been silent for too long");
            } else {
                actions.send(learner.id, heartbeat);
            }
        }
        if (Math.min(authority.ageNanos(nowNanos), nowNanos - startedAtNanos) > timing.silenceNanos()) {
            actions.stepDown("no quorum answers");
        } else if (isStuck(nowNanos)) {
            actions.stepDown("writes are not becoming durable");
        }
    }

    private void watchProgress(long nowNanos) {
        long settled = window.isFull() ? Math.min(durableIndex, persistedIndex) : durableIndex;
        if (settled != settledIndex || settled >= rounds.flushTarget() || openingIndex == Long.MAX_VALUE) {
            settledIndex = settled;
            stuckSinceNanos = nowNanos;
        }
    }

    private boolean isStuck(long nowNanos) {
        // A dead member holds the durable-index back for the removal time, which is no fault of the leader's.
        long graceNanos = activeSet.size() > 0 ? Timing.removalNanos(settings.leaseNanos()) : 0;
        return nowNanos - Math.min(stuckSinceNanos, nowNanos) > timing.silenceNanos() + graceNanos;
    }

    private @Nullable LearnerProgress learner(long id) {
        for (LearnerProgress learner : learners) {
            if (learner.id == id) {
                return learner;
            }
        }
        return null;
    }
}
