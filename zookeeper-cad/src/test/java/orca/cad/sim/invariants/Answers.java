package orca.cad.sim.invariants;

import java.util.Optional;
import orca.cad.Mode;
import orca.cad.Policy;
import orca.cad.Settings;
import orca.cad.sim.Answer;
import orca.cad.sim.Call;
import orca.cad.sim.Entry;

/** What an answer commits its server to. This restates the modes' promises, and does not ask the core. */
final class Answers {
    private Answers() {}

    /** The entry that a client has learned of, from a server that promises to keep it. */
    static Optional<Entry> revealed(Answer answer) {
        if (answer.source().mode() == Mode.WEAK) {
            return Optional.empty();
        }
        if (answer instanceof Answer.Reply reply && !reply.call().kind.writes() && reply.entry().index() != 0) {
            return Optional.of(reply.entry());
        }
        return answer instanceof Answer.WatchEvent event ? Optional.of(event.entry()) : Optional.empty();
    }

    /** The write that was acknowledged, if that is a promise to keep it. */
    static Optional<Entry> promised(Answer answer) {
        if (answer instanceof Answer.Reply reply && reply.call().kind.writes()) {
            Policy policy = answer.source().policy();
            if (!mayLose(policy.epoch(), reply.call()) || !mayLose(policy.own(), reply.call())) {
                return Optional.of(reply.entry());
            }
        }
        return Optional.empty();
    }

    /** Whether the answer comes from an epoch whose reads never go back. */
    static boolean isOrdered(Answer answer) {
        return answer.source().mode() != Mode.WEAK && answer.source().mode() != Mode.CLASSIC;
    }

    private static boolean mayLose(Settings settings, Call write) {
        return settings.durablePaths().stream().noneMatch(write.path::startsWith)
                && (settings.mode() == Mode.WEAK
                        || (settings.mode() == Mode.ORCA && write.kind == Call.Kind.BLIND_WRITE));
    }
}
