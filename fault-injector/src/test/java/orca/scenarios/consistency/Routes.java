package orca.scenarios.consistency;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.zookeeper.AddWatchMode;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.Quotas;
import org.apache.zookeeper.Watcher.Event.EventType;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.Watcher.WatcherType;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.ZooDefs.Perms;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.proto.CheckWatchesRequest;
import org.apache.zookeeper.proto.RemoveWatchesRequest;

/** Every way to learn of a write, other than the four-letter words and JMX, which promise nothing. */
final class Routes {
    /** The servers' {@code orca.durablePaths}. */
    static final String DURABLE_PREFIX = "/ledger";
    /** A node that nobody changes. */
    static final String SETTLED = DURABLE_PREFIX + "/settled";

    private static final Duration SHORT_TIMEOUT = Duration.ofSeconds(5);
    private static final List<ACL> READ_ONLY = acl(Perms.READ);

    private static final Route.Step SET = (writer, path) -> writer.write(path, "newer");
    private static final Route.Step CREATE = (writer, path) -> writer.add(path + "/new");
    private static final Route.Step DELETE = (writer, path) -> writer.delete(path + "/child", -1);
    private static final Route.Step FORBID_WRITES = (writer, path) -> writer.setACL(path, READ_ONLY, -1);
    private static final Route.Step FORBID_READS = (writer, path) -> writer.setACL(path, acl(Perms.WRITE), -1);

    private interface StatCall {
        Stat get(Session witness, String path) throws Exception;
    }

    private interface FillingCall {
        void fill(Session witness, String path, Stat stat) throws Exception;
    }

    private Routes() {}

    /** The routes that {@code orca} holds and {@code weak} does not. Those with short sessions come last. */
    static List<Route> all() {
        return Stream.of(reads(), stats(), absences(), failedWrites(), watches(), recipeWrites(), newerOperations(),
                sessions()).flatMap(List::stream).toList();
    }

    /** Writes that would be acknowledged early under any other path. */
    static List<Route> durablePaths() {
        return List.of(
                Route.succeeding("setData under a durable path", (witness, path) -> witness.write(DURABLE_PREFIX, "x")),
                Route.succeeding("create under a durable path", (witness, path) -> witness.add(DURABLE_PREFIX + path)),
                Route.succeeding("multi that touches a durable path",
                        (witness, path) -> witness.multi(List.of(set(path), set(DURABLE_PREFIX)))));
    }

    /** The writes that {@code orca} acknowledges early. */
    static List<Route> blindWrites() {
        return List.of(Route.succeeding("unconditional setData", SET), Route.succeeding("plain create", CREATE),
                Route.succeeding("plain create2", create2(CreateMode.PERSISTENT)),
                Route.succeeding("multi of blind writes", (witness, path) ->
                        witness.multi(List.of(set(path), create(path + "/new", CreateMode.PERSISTENT)))));
    }

    private static List<Route> reads() {
        return List.of(
                Route.of("data", SET, (witness, path) -> witness.read(path).equals("newer")),
                Route.of("data set by a multi",
                        (writer, path) -> writer.multi(List.of(set(path + "/child"), set(path))),
                        (witness, path) -> witness.read(path).equals("newer")),
                Route.of("child list after a create", CREATE,
                        (witness, path) -> witness.getChildren(path, false).contains("new")),
                Route.of("child list after a delete", DELETE,
                        (witness, path) -> witness.getChildren(path, false).isEmpty()),
                Route.of("ACL", FORBID_WRITES, (witness, path) -> witness.getACL(path, null).equals(READ_ONLY)),
                new Route("child list that an ACL newly allows", FORBID_READS, FORBID_WRITES,
                        (witness, path) -> witness.getChildren(path, false).contains("child")),
                Route.failing("getData", FORBID_READS, Code.NOAUTH, Session::read),
                Route.failing("exists", FORBID_READS, Code.NOAUTH, (witness, path) -> witness.exists(path, false)),
                Route.failing("getChildren", FORBID_READS, Code.NOAUTH,
                        (witness, path) -> witness.getChildren(path, false)),
                new Route("quota node's count", Routes::setQuota, CREATE,
                        (witness, path) -> witness.read(Quotas.statPath(path)).startsWith("count=3,")),
                new Route("quota node's bytes", Routes::setQuota, SET,
                        (witness, path) -> witness.read(Quotas.statPath(path)).endsWith("bytes=8")));
    }

    /** Every field of a Stat, through each call that returns one. */
    private static List<Route> stats() {
        Map<String, StatCall> calls = new TreeMap<>(Map.of(
                "getData", filled((witness, path, stat) -> witness.getData(path, false, stat)),
                "exists", (witness, path) -> witness.exists(path, false),
                "getACL", filled(Session::getACL),
                "getChildren2", filled((witness, path, stat) -> witness.getChildren(path, false, stat))));
        List<Route> routes = new ArrayList<>();
        calls.forEach((name, call) -> routes.addAll(List.of(
                Route.of("version, mzxid, mtime and dataLength from " + name, SET, shows(call, "",
                        stat -> stat.getVersion() == 1 && stat.getMzxid() > stat.getCzxid()
                                && stat.getDataLength() == "newer".length())),
                Route.of("cversion, pzxid and numChildren after a create, from " + name, CREATE,
                        shows(call, "", stat -> stat.getCversion() == 2 && stat.getNumChildren() == 2)),
                Route.of("cversion, pzxid and numChildren after a delete, from " + name, DELETE,
                        shows(call, "", stat -> stat.getCversion() == 2 && stat.getNumChildren() == 0)),
                Route.of("aversion from " + name, FORBID_WRITES, shows(call, "", stat -> stat.getAversion() == 1)),
                Route.of("czxid, ctime and ephemeralOwner from " + name,
                        (writer, path) -> writer.add(path + "/new", CreateMode.EPHEMERAL),
                        shows(call, "/new", stat -> stat.getCzxid() > 0 && stat.getEphemeralOwner() != 0)))));
        return routes;
    }

    private static List<Route> absences() {
        Route.Probe childIsGone = (witness, path) -> witness.exists(path + "/child", false) == null;
        return List.of(
                Route.of("NONODE from exists", DELETE, childIsGone),
                Route.of("NONODE from exists, the parent gone too", (writer, path) ->
                        writer.multi(List.of(Op.delete(path + "/child", -1), Op.delete(path, -1))), childIsGone),
                Route.failing("getData", DELETE, Code.NONODE, (witness, path) -> witness.read(path + "/child")),
                Route.failing("getACL", DELETE, Code.NONODE, (witness, path) -> witness.getACL(path + "/child", null)),
                Route.failing("getChildren", DELETE, Code.NONODE,
                        (witness, path) -> witness.getChildren(path + "/child", false)));
    }

    private static List<Route> failedWrites() {
        return List.of(
                Route.failing("a plain create", CREATE, Code.NODEEXISTS, CREATE),
                Route.failing("a plain create", DELETE, Code.NONODE,
                        (witness, path) -> witness.add(path + "/child/new")),
                Route.failing("an unconditional setData", DELETE, Code.NONODE,
                        (witness, path) -> witness.write(path + "/child", "x")),
                Route.failing("an unconditional setData", FORBID_WRITES, Code.NOAUTH, SET),
                Route.failing("a versioned setData", SET, Code.BADVERSION,
                        (witness, path) -> witness.setData(path, null, 0)),
                Route.failing("a delete", (writer, path) -> writer.add(path + "/child/new"), Code.NOTEMPTY, DELETE),
                Route.failing("a multi of blind writes", CREATE, Code.NODEEXISTS, (witness, path) ->
                        witness.multi(List.of(set(path), create(path + "/new", CreateMode.PERSISTENT)))));
    }

    private static List<Route> watches() {
        Route.Step watchData = (witness, path) -> witness.getData(path, true, null);
        return List.of(
                new Route("data watch", watchData, SET, event(EventType.NodeDataChanged)),
                new Route("creation watch", (witness, path) -> witness.exists(path + "/new", true), CREATE,
                        event(EventType.NodeCreated)),
                new Route("deletion watch", (witness, path) -> witness.exists(path + "/child", true), DELETE,
                        event(EventType.NodeDeleted)),
                new Route("child watch", (witness, path) -> witness.getChildren(path, true), CREATE,
                        event(EventType.NodeChildrenChanged)),
                new Route("watch fired by a multi", watchData, (writer, path) -> writer.multi(List.of(set(path))),
                        event(EventType.NodeDataChanged)),
                Route.of("reply to setWatches", SET, (witness, path) -> witness.setWatches(path) == Code.OK),
                new Route("watch that a reconnect sets again", (witness, path) -> {
                    watchData.run(witness, path);
                    witness.disconnect();
                }, SET, (witness, path) -> witness.reconnect(witness.server) == KeeperState.SyncConnected
                        && witness.awaitWatchEvent() == EventType.NodeDataChanged));
    }

    /** The writes that locks, counters, queues and compare-and-set are built on. */
    private static List<Route> recipeWrites() {
        return List.of(
                Route.succeeding("ephemeral create", (witness, path) -> witness.add(path + "/e", CreateMode.EPHEMERAL)),
                Route.succeeding("sequential create",
                        (witness, path) -> witness.add(path + "/s", CreateMode.PERSISTENT_SEQUENTIAL)),
                Route.succeeding("delete", DELETE),
                Route.succeeding("versioned setData", (witness, path) -> witness.setData(path, null, 0)),
                Route.succeeding("setACL", FORBID_WRITES),
                Route.succeeding("multi with a check",
                        (witness, path) -> witness.multi(List.of(Op.check(path, 0), set(path)))),
                Route.succeeding("multi with a versioned setData",
                        (witness, path) -> witness.multi(List.of(set(path + "/child"), Op.setData(path, null, 0)))),
                Route.succeeding("multi with a delete",
                        (witness, path) -> witness.multi(List.of(set(path), Op.delete(path + "/child", -1)))),
                Route.succeeding("multi with an ephemeral create", (witness, path) ->
                        witness.multi(List.of(set(path), create(path + "/e", CreateMode.EPHEMERAL)))),
                Route.succeeding("sync", Session::sync));
    }

    /** What ZooKeeper has gained since 3.4. */
    private static List<Route> newerOperations() {
        Route.Step createGrandchild = (writer, path) -> writer.add(path + "/child/new");
        // Its event is withheld, so only the watch's absence tells that it fired.
        Route.Step watchUnreadable = (witness, path) -> {
            witness.getData(path, true, null);
            FORBID_READS.run(witness, path);
        };
        int dataWatch = WatcherType.Data.getIntValue();
        return List.of(
                Route.of("data in a multi-read", SET, (witness, path) -> lastOfMultiRead(witness, Op.getData(path))
                        instanceof OpResult.GetDataResult result && result.getStat().getVersion() == 1),
                Route.of("child list in a multi-read", CREATE, (witness, path) ->
                        lastOfMultiRead(witness, Op.getChildren(path)) instanceof OpResult.GetChildrenResult result
                                && result.getChildren().contains("new")),
                Route.of("NONODE in a multi-read", DELETE, (witness, path) ->
                        lastOfMultiRead(witness, Op.getData(path + "/child")) instanceof OpResult.ErrorResult),
                Route.of("getAllChildrenNumber", createGrandchild,
                        (witness, path) -> witness.getAllChildrenNumber(path) == 2),
                new Route("getEphemerals", create2(CreateMode.EPHEMERAL),
                        (writer, path) -> writer.delete(path + "/new", -1),
                        (witness, path) -> witness.getEphemerals().isEmpty()),
                new Route("persistent watch", (witness, path) -> witness.addWatch(path, AddWatchMode.PERSISTENT), SET,
                        event(EventType.NodeDataChanged)),
                new Route("recursive watch",
                        (witness, path) -> witness.addWatch(path, AddWatchMode.PERSISTENT_RECURSIVE), createGrandchild,
                        event(EventType.NodeCreated)),
                new Route("NOWATCHER from checkWatches", watchUnreadable, SET, (witness, path) -> witness.submit(
                        OpCode.checkWatches, new CheckWatchesRequest(path, dataWatch)) == Code.NOWATCHER),
                new Route("NOWATCHER from removeWatches", watchUnreadable, SET, (witness, path) -> witness.submit(
                        OpCode.removeWatches, new RemoveWatchesRequest(path, dataWatch)) == Code.NOWATCHER),
                Route.succeeding("sequential create2", create2(CreateMode.PERSISTENT_SEQUENTIAL)),
                Route.succeeding("container create", create2(CreateMode.CONTAINER)),
                Route.succeeding("TTL create", (witness, path) -> witness.create(path + "/new", null,
                        Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT_WITH_TTL, new Stat(), Integer.MAX_VALUE)),
                Route.succeeding("multi with a container create", (witness, path) ->
                        witness.multi(List.of(set(path), create(path + "/new", CreateMode.CONTAINER)))));
    }

    private static List<Route> sessions() {
        var owner = new AtomicReference<Session>();
        var doomed = new AtomicReference<Session>();
        return List.of(
                Route.succeeding("new session", (witness, path) -> Session.open(witness.server).close()),
                Route.succeeding("closed session", (witness, path) -> witness.closeSession()),
                new Route("accepted reconnect", (witness, path) -> witness.disconnect(), null,
                        (witness, path) -> witness.reconnect(witness.server) == KeeperState.SyncConnected),
                new Route("ephemeral node of an expired session", (witness, path) -> {
                    owner.set(Session.open(witness.server, SHORT_TIMEOUT));
                    owner.get().add(path + "/e", CreateMode.EPHEMERAL);
                }, (writer, path) -> owner.get().close(),
                        (witness, path) -> witness.exists(path + "/e", false) == null),
                new Route("word that a session expired",
                        (witness, path) -> doomed.set(Session.open(witness.server, SHORT_TIMEOUT)),
                        (writer, path) -> doomed.get().close(),
                        (witness, path) -> doomed.get().resumeElsewhere() == KeeperState.Expired));
    }

    private static Route.Probe shows(StatCall call, String suffix, Predicate<Stat> isNew) {
        return (witness, path) -> isNew.test(call.get(witness, path + suffix));
    }

    private static StatCall filled(FillingCall call) {
        return (witness, path) -> {
            Stat stat = new Stat();
            call.fill(witness, path, stat);
            return stat;
        };
    }

    private static Route.Probe event(EventType type) {
        return (witness, path) -> witness.awaitWatchEvent() == type;
    }

    private static Route.Step create2(CreateMode mode) {
        return (session, path) -> session.create(path + "/new", null, Ids.OPEN_ACL_UNSAFE, mode, new Stat());
    }

    /** The first part reads durable data, so the answer has to wait on account of the second. */
    private static OpResult lastOfMultiRead(Session witness, Op read) throws KeeperException, InterruptedException {
        return witness.multi(List.of(Op.getData(SETTLED), read)).get(1);
    }

    private static void setQuota(Session session, String path) throws KeeperException, InterruptedException {
        session.add(Quotas.quotaZookeeper + path);
        session.create(Quotas.limitPath(path), Session.bytes("count=100,bytes=1000"), Ids.OPEN_ACL_UNSAFE,
                CreateMode.PERSISTENT);
        session.create(Quotas.statPath(path), Session.bytes("count=0,bytes=0"), Ids.OPEN_ACL_UNSAFE,
                CreateMode.PERSISTENT);
    }

    /** Not {@code List.of}: the client asks the list whether it holds null. */
    private static List<ACL> acl(int permissions) {
        return Collections.singletonList(new ACL(permissions | Perms.ADMIN, Ids.ANYONE_ID_UNSAFE));
    }

    private static Op set(String path) {
        return Op.setData(path, Session.bytes("newer"), -1);
    }

    private static Op create(String path, CreateMode mode) {
        return Op.create(path, null, Ids.OPEN_ACL_UNSAFE, mode);
    }
}
