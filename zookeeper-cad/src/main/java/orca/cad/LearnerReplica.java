package orca.cad;

import java.util.concurrent.TimeUnit;

/** A follower or observer in one epoch: applies, persists and acknowledges, and keeps a lease if it is given one. */
public final class LearnerReplica extends Replica {
    /** An ACK waits this long for its fsync. After that it leaves alone, so a slow disk holds up no one's reads. */
    private static final long ACK_DELAY_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    private final Actions.OfLearner actions;
    private final Lease lease = new Lease();
    private final Freshness freshness = new Freshness();

    private long heardAtNanos;
    private boolean leaderInContact = true;
    private boolean flushWanted;
    private long flushTarget;
    private long ackAtNanos = Timing.NEVER;
    private ToLeader.Ack lastAck;

    /**
     * Starts once the leader's history is on this server's disk.
     *
     * @param syncedIndex what is persisted and applied; at least the epoch's index with counter 0
     */
    public LearnerReplica(Settings settings, Timing timing, long syncedIndex, long nowNanos,
            Actions.OfLearner actions) {
        super(settings, timing, syncedIndex);
        this.actions = actions;
        heardAtNanos = nowNanos;
        flushTarget = syncedIndex;
        lastAck = new ToLeader.Ack(syncedIndex, syncedIndex, 0, 0);
    }

    public void receive(ToLearner message, long nowNanos) {
        heardAtNanos = nowNanos;
        switch (message) {
            case ToLearner.Proposal proposal -> {
                lastIndex = Math.max(lastIndex, proposal.lastIndex());
                replicatedIndex = Math.max(replicatedIndex, proposal.replicatedIndex());
                learn(proposal.durableIndex());
                flushWanted |= proposal.wanted() == Level.DURABLE;
                if (proposal.wanted() == Level.REPLICATED) {
                    ackAtNanos = nowNanos;
                }
            }
            case ToLearner.Heartbeat heartbeat -> {
                leaderInContact = heartbeat.inContact();
                learn(heartbeat.durableIndex());
                actions.send(new ToLeader.HeartbeatReply(heartbeat.sentAtNanos(), nowNanos));
            }
            case ToLearner.Grant grant -> {
                lease.accept(grant);
                learn(grant.durableIndex());
            }
            case ToLearner.Stamp stamp -> freshness.accept(stamp, appliedIndex);
            case ToLearner.BarrierReply reply -> barriers.answer(reply.id(), reply.lastIndex());
        }
    }

    public boolean holdsLease(long nowNanos) {
        return nowNanos < lease.expiresAtNanos(appliedIndex);
    }

    @Override
    public boolean mayRead(long nowNanos) {
        return !settings.mode().ordersReads() || holdsLease(nowNanos);
    }

    @Override
    long currentUntilNanos(long nowNanos) {
        long stampedNanos = freshness.asOfNanos(appliedIndex);
        // A lease keeps its holder abreast of what is durable, which is all that is acknowledged only in some modes.
        return settings.mode().acknowledgesEarly() ? stampedNanos
                : Math.max(stampedNanos, lease.expiresAtNanos(appliedIndex));
    }

    @Override
    public boolean isInContact(long nowNanos) {
        return leaderInContact && nowNanos - heardAtNanos < contactNanos();
    }

    @Override
    public boolean hasNews() {
        return barriers.isDue() || mustAsk();
    }

    @Override
    public long endTurn(long nowNanos) {
        if (flushWanted && lastIndex > flushTarget) {
            boolean diskIsBehind = persistedIndex < flushTarget;
            flushTarget = lastIndex;
            actions.flush();
            if (settings.mode().appliesEarly()) {
                boolean writersWait = settings.mode().acknowledgesEarly() && settings.replication() == Replication.SYNC;
                ackAtNanos = Math.min(ackAtNanos, diskIsBehind || writersWait ? nowNanos : nowNanos + ACK_DELAY_NANOS);
            }
        }
        flushWanted = false;
        if (nowNanos >= ackAtNanos || persistedIndex > lastAck.persistedIndex() || mustAsk()) {
            ackAtNanos = Timing.NEVER;
            lastAck = new ToLeader.Ack(persistedIndex, appliedIndex, wantDurable, wantReplicated);
            actions.send(lastAck);
        }
        if (barriers.isDue()) {
            actions.send(new ToLeader.BarrierRequest(barriers.send()));
        }
        long giveUpAtNanos = heardAtNanos + timing.silenceNanos();
        if (nowNanos >= giveUpAtNanos) {
            actions.stepDown("the leader has been silent for too long");
        }
        return Math.min(ackAtNanos, giveUpAtNanos);
    }

    private void learn(long durable) {
        durableIndex = Math.max(durableIndex, durable);
        replicatedIndex = Math.max(replicatedIndex, durableIndex);
        applyWhatIsDue(actions);
    }

    /** Whether held output needs something that the leader has not been asked for, and no coming ACK will ask. */
    private boolean mustAsk() {
        boolean ackComes = ackAtNanos != Timing.NEVER;
        return (wantDurable > Math.max(lastAck.wantDurable(), durableIndex) && !ackComes)
                || wantReplicated > Math.max(lastAck.wantReplicated(), replicatedIndex);
    }
}
