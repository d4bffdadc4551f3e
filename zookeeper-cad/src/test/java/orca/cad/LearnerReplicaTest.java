package orca.cad;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LearnerReplicaTest {
    private static final long LEASE_NANOS = ScriptedLearner.millis(400);

    private final ScriptedLearner learner = new ScriptedLearner(Mode.ORCA);
    private final LearnerReplica replica = learner.replica;

    @Test
    void leaseRunsFromWhenItWasAskedFor() {
        replica.receive(new ToLearner.Grant(100, LEASE_NANOS, ScriptedLearner.SYNCED), LEASE_NANOS);

        assertThat(replica.mayRead(LEASE_NANOS + 99)).isTrue();
        assertThat(replica.mayRead(LEASE_NANOS + 100)).isFalse();
    }

    @Test
    void leaseIsUsableOnlyOnceItsDurableIndexIsApplied() {
        replica.receive(new ToLearner.Grant(0, LEASE_NANOS, 12), 0);
        learner.propose(11, 12, Level.MEMORY);
        assertThat(replica.mayRead(0)).isFalse();

        learner.propose(12, 12, Level.MEMORY);
        assertThat(replica.mayRead(0)).isTrue();
    }

    @Test
    void oneFlushAndOneAcknowledgementCoverABurst() {
        learner.propose(11, 10, Level.DURABLE);
        learner.propose(15, 10, Level.DURABLE);
        replica.endTurn(0);
        replica.persisted(15);
        replica.endTurn(1);

        assertThat(learner.flushes).isOne();
        assertThat(learner.sent).containsExactly(new ToLeader.Ack(15, 15, 0, 0));
    }

    @Test
    void acknowledgementThatLeavesBeforeTheFsyncClaimsOnlyWhatIsApplied() {
        learner.propose(15, 10, Level.DURABLE);
        replica.endTurn(replica.endTurn(0));

        assertThat(learner.sent).containsExactly(new ToLeader.Ack(10, 15, 0, 0));
    }

    @Test
    void barrierPassesOnceTheLeadersLastIndexIsApplied() {
        long ticket = replica.requestBarrier();
        replica.endTurn(0);
        replica.receive(new ToLearner.BarrierReply(ticket, 12), 0);
        assertThat(replica.passedBarrier()).isLessThan(ticket);

        learner.propose(12, 10, Level.MEMORY);
        assertThat(replica.passedBarrier()).isEqualTo(ticket);
    }
}
