package orca.cad;

import java.util.HashSet;
import java.util.Set;

/** The voters that were first to persist the last round that asked everyone. Their disks are enough for the next. */
final class QuickQuorum {
    private final Quorums quorums;
    private final Set<Long> members = new HashSet<>();
    private long raceIndex = Long.MAX_VALUE;
    private boolean complete;

    QuickQuorum(Quorums quorums) {
        this.quorums = quorums;
    }

    /** Forgets the members, and takes as new ones the first to persist this index. */
    void startRace(long index) {
        members.clear();
        raceIndex = index;
        complete = false;
    }

    void persisted(long id, long index) {
        if (!complete && index >= raceIndex && quorums.isVoter(id) && members.add(id)) {
            complete = quorums.test().test(members);
        }
    }

    /** Whether it is known, and leaves anyone out. */
    boolean sparesAnyone() {
        return complete && members.size() < quorums.voters().size();
    }

    boolean contains(long id) {
        return members.contains(id);
    }
}
