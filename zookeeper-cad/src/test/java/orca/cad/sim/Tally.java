package orca.cad.sim;

import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/** Counts what schedules have exercised, so that a pass is known to mean something. Threads may share it. */
final class Tally implements Monitor {
    final LongAdder elections = new LongAdder();
    final LongAdder reads = new LongAdder();
    final LongAdder writes = new LongAdder();
    final LongAdder watchEvents = new LongAdder();
    final LongAdder reconnects = new LongAdder();
    final LongAdder expiries = new LongAdder();

    @Override
    public void elected(Server leader, long epoch, List<Entry> history) {
        elections.increment();
    }

    @Override
    public void answered(Client client, Answer answer) {
        if (answer instanceof Answer.Reply reply) {
            (reply.call().kind.writes() ? writes : reads).increment();
        } else if (answer instanceof Answer.Welcome welcome) {
            (welcome.expired() ? expiries : reconnects).increment();
        } else {
            watchEvents.increment();
        }
    }

    @Override
    public String toString() {
        return elections + " elections, " + reads + " reads, " + writes + " writes, " + watchEvents + " watch events, "
                + reconnects + " reconnects, " + expiries + " sessions expired for a lost write";
    }
}
