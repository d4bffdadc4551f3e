package orca.wide;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import orca.faults.ensemble.Server;
import orca.faults.measure.WireSession;
import orca.load.ClosedLoop;
import orca.load.Outcome;
import orca.load.Records;
import orca.load.Sessions;
import org.apache.jute.Record;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.proto.CreateRequest;
import org.apache.zookeeper.proto.RequestHeader;

/**
 * Sessions that connect, create an ephemeral znode and close. They use bare sockets, because the stock client starts
 * two threads for each session and sleeps for 100 ms in each close, which is all that would be measured.
 */
final class Churn {
    private Churn() {}

    static List<Reading> measure(Rig rig, Duration duration) throws InterruptedException {
        Records parent = rig.records("/churn", 1, 0);
        List<Server> servers = rig.trial().servers();
        List<Callable<Outcome>> lanes = IntStream.range(0, WidePlan.SESSIONS).<Callable<Outcome>>mapToObj(lane ->
                () -> visit(servers.get(lane % servers.size()), parent.path(0) + "/" + lane + "-")).toList();
        List<Reading> readings = Reading.of(rig.trial().measure(() -> ClosedLoop.runBlocking(lanes, duration)));
        requireNoChildren(rig, parent.path(0));
        return readings;
    }

    /** Asks every server, once they have caught up. */
    static void requireNoChildren(Rig rig, String path) throws InterruptedException {
        Sessions sessions = rig.sessions();
        sessions.repeat("Checking that " + path + " is empty", sessions.size(), sessions.size(),
                number -> (session, done) -> session.exists(path, false, (code, asked, context, stat) ->
                        done.accept(Outcome.of(code, stat != null && stat.getNumChildren() == 0)), null));
    }

    private static Outcome visit(Server server, String prefix) throws IOException {
        try (var session = new WireSession(server)) {
            Outcome created = call(session, new RequestHeader(1, OpCode.create), new CreateRequest(
                    prefix + session.id(), new byte[0], Ids.OPEN_ACL_UNSAFE, CreateMode.EPHEMERAL.toFlag()));
            return created.isError() ? created : call(session, new RequestHeader(2, OpCode.closeSession));
        }
    }

    private static Outcome call(WireSession session, Record... request) throws IOException {
        session.send(request);
        return Outcome.of(session.reply().getErr());
    }
}
