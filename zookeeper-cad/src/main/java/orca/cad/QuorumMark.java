package orca.cad;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The highest value, an index or a time, that a quorum has reached. It never decreases. */
final class QuorumMark {
    static final long NONE = Long.MIN_VALUE;

    private static final class Voter {
        private final Long id;
        private long value = NONE;

        Voter(Long id) {
            this.id = id;
        }
    }

    private final Quorums quorums;
    private final List<Voter> voters = new ArrayList<>();
    private long mark = NONE;
    private boolean stale;

    QuorumMark(Quorums quorums) {
        this.quorums = quorums;
        quorums.voters().forEach(id -> voters.add(new Voter(id)));
    }

    /** Records a server's value. One that does not vote is ignored. */
    void report(long server, long value) {
        for (Voter voter : voters) {
            if (voter.id == server) {
                voter.value = value;
                stale |= value > mark;
            }
        }
    }

    /** The voters whose own value is at least this. */
    List<Long> reached(long value) {
        return voters.stream().filter(voter -> voter.value >= value).map(voter -> voter.id).toList();
    }

    long get() {
        if (stale) {
            stale = false;
            voters.sort((a, b) -> Long.compare(b.value, a.value));
            Set<Long> ahead = new HashSet<>();
            for (Voter voter : voters) {
                if (voter.value <= mark) {
                    break;
                }
                ahead.add(voter.id);
                if (quorums.test().test(ahead)) {
                    mark = voter.value;
                }
            }
        }
        return mark;
    }
}
