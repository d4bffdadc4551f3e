package orca.reproduce.measure;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import orca.faults.ensemble.Server;
import orca.faults.history.Call;
import orca.faults.history.Kind;
import orca.faults.history.Outcome;
import orca.faults.history.Recorder;
import orca.faults.measure.WireSession;
import orca.load.LoadException;
import org.apache.jute.Record;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.proto.CreateRequest;
import org.apache.zookeeper.proto.GetChildren2Request;
import org.apache.zookeeper.proto.GetChildren2Response;
import org.apache.zookeeper.proto.GetDataRequest;
import org.apache.zookeeper.proto.GetDataResponse;
import org.apache.zookeeper.proto.RequestHeader;
import org.apache.zookeeper.proto.SetDataRequest;
import org.apache.zookeeper.proto.SetDataResponse;
import org.apache.zookeeper.proto.SyncRequest;

/** A new session on one server, whose answered calls go into a history for the fault injector's checkers. */
final class Witness implements Closeable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final long RETRY_MILLIS = 20;

    private final String name;
    private final Server server;
    private final Recorder recorder;
    private final WireSession session;
    private int xid;

    private Witness(String name, Server server, Recorder recorder) throws IOException {
        this.name = name;
        this.server = server;
        this.recorder = recorder;
        session = new WireSession(server);
    }

    /** Waits for the server to start, and to take a session. */
    static Witness at(Server server, String name, Recorder recorder) throws InterruptedException {
        long deadlineNanos = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            try {
                return new Witness(name, server, recorder);
            } catch (IOException notYet) {
                if (!server.isRunning() || System.nanoTime() - deadlineNanos > 0) {
                    throw new LoadException("No session could be opened, and " + server.diagnosis());
                }
                Thread.sleep(RETRY_MILLIS);
            }
        }
    }

    /** Not recorded. */
    void create(String path) throws IOException {
        require(tryCreate(path));
    }

    /** Not recorded. */
    void sync() throws IOException {
        require(call(OpCode.sync, new SyncRequest("/")));
    }

    /** Creates the list too if it is missing, as it may be again after a loss. */
    void add(String list, String item) throws IOException {
        Call call = begin(Kind.ADD, list).value(item);
        if (!found(tryCreate(list + "/" + item))) {
            create(list);
            create(list + "/" + item);
        }
        recorder.end(call, Outcome.OK);
    }

    void list(String list) throws IOException {
        Call call = begin(Kind.LIST, list);
        var answer = new GetChildren2Response();
        if (found(call(OpCode.getChildren2, new GetChildren2Request(list, false), answer))) {
            call.items(answer.getChildren()).version(answer.getChildren().size()).zxid(answer.getStat().getPzxid());
        }
        recorder.end(call, Outcome.OK);
    }

    /** A blind write, of a value that no other has. */
    void write(String register) throws IOException {
        String value = name + "-" + xid;
        Call call = begin(Kind.WRITE, register).value(value);
        var answer = new SetDataResponse();
        require(call(OpCode.setData, new SetDataRequest(register, value.getBytes(UTF_8), -1), answer));
        recorder.end(call.version(answer.getStat().getVersion()).zxid(answer.getStat().getMzxid()), Outcome.OK);
    }

    void read(String register) throws IOException {
        Call call = begin(Kind.READ, register).version(-1);
        var answer = new GetDataResponse();
        if (found(call(OpCode.getData, new GetDataRequest(register, false), answer))) {
            call.value(new String(answer.getData(), UTF_8)).version(answer.getStat().getVersion())
                    .zxid(answer.getStat().getMzxid());
        }
        recorder.end(call, Outcome.OK);
    }

    /** Hangs up. Closing the session would be a write, and make the others durable. */
    @Override
    public void close() throws IOException {
        session.close();
    }

    private Call begin(Kind kind, String path) {
        return recorder.begin(name, kind, path).via(session.id(), 1, server.id());
    }

    private Code tryCreate(String path) throws IOException {
        return call(OpCode.create, new CreateRequest(path, new byte[0], Ids.OPEN_ACL_UNSAFE, 0));
    }

    private Code call(int type, Record request, Record... answer) throws IOException {
        session.send(new RequestHeader(++xid, type), request);
        return Code.get(session.reply(answer).getErr());
    }

    private boolean found(Code code) throws IOException {
        if (code == Code.NONODE) {
            return false;
        }
        require(code);
        return true;
    }

    private void require(Code code) throws IOException {
        if (code != Code.OK) {
            throw new IOException(server + " answered " + code);
        }
    }
}
