package orca.scenarios.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Server;
import orca.faults.measure.WireSession;
import orca.scenarios.Client;
import orca.scenarios.Clients;
import org.apache.jute.Record;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.MultiOperationRecord;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZKUtil;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.proto.AddWatchRequest;
import org.apache.zookeeper.proto.AuthPacket;
import org.apache.zookeeper.proto.CreateRequest;
import org.apache.zookeeper.proto.CreateTTLRequest;
import org.apache.zookeeper.proto.DeleteRequest;
import org.apache.zookeeper.proto.GetDataRequest;
import org.apache.zookeeper.proto.GetEphemeralsRequest;
import org.apache.zookeeper.proto.GetSASLRequest;
import org.apache.zookeeper.proto.RemoveWatchesRequest;
import org.apache.zookeeper.proto.RequestHeader;
import org.apache.zookeeper.proto.SetACLRequest;
import org.apache.zookeeper.proto.SetDataRequest;
import org.apache.zookeeper.proto.SetWatches;
import org.apache.zookeeper.proto.SetWatches2;
import org.apache.zookeeper.server.auth.DigestAuthenticationProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Sends damaged requests. The system properties {@code fuzz.seed} and {@code fuzz.frames} give another sample. */
class ClientFramesIT {
    private static final long SEED = Long.getLong("fuzz.seed", 1);
    private static final int FRAMES = Integer.getInteger("fuzz.frames", 1_500);
    private static final int[] AWKWARD = {-1, 0, 1, -2, 1 << 20, Integer.MAX_VALUE, Integer.MIN_VALUE};
    private static final byte[] DATA = "data".getBytes(UTF_8);
    private static final String SUPER = "super:test";
    private static final int LAST_XID = 0x5eed;

    @RegisterExtension
    final Clients clients = new Clients();
    private final Random random = new Random(SEED);

    @Test
    void damagedRequestCostsAtMostItsConnection() throws Exception {
        try (var ensemble = Ensemble.builder().voters(2).config("orca.mode", "orca").logLevel("ERROR")
                .config("extendedTypesEnabled", "true").config("maxSessionTimeout", "600000")
                .config("DigestAuthenticationProvider.superDigest", DigestAuthenticationProvider.generateDigest(SUPER))
                .start()) {
            Client bystander = clients.connect(ensemble.server(1).address());
            bystander.add("/f");
            int answered = 0;
            for (int sent = 0; sent < FRAMES;) {
                try (var session = new WireSession(ensemble.server(1 + random.nextInt(2)), 600_000)) {
                    boolean open = true;
                    while (open && sent++ < FRAMES) {
                        open = survives(session, damage(request()));
                        answered += open ? 1 : 0;
                    }
                }
            }
            assertThat(answered).as("frames that kept their connection").isGreaterThan(FRAMES / 2);
            assertThat(bystander.getState()).isEqualTo(ZooKeeper.States.CONNECTED);
            assertThat(ensemble.servers()).noneMatch(Server::hasFailed);
            Map<String, Stat> before = tree(ensemble.server(1));
            assertThat(before).hasSizeGreaterThan(10).isEqualTo(tree(ensemble.server(2)));

            ensemble.stopAll();
            ensemble.startAll();
            ensemble.awaitServing();
            assertThat(tree(ensemble.server(1))).isEqualTo(before);
        }
    }

    private byte[] request() throws IOException {
        String path = "/f/" + random.nextInt(20);
        List<String> paths = List.of(path);
        return switch (random.nextInt(14)) {
            case 0 -> request(OpCode.create, new CreateRequest(path, DATA, Ids.OPEN_ACL_UNSAFE, random.nextInt(4)));
            case 1 -> request(OpCode.createContainer, new CreateRequest(path, DATA, Ids.OPEN_ACL_UNSAFE, 4));
            case 2 -> request(OpCode.createTTL, new CreateTTLRequest(path, DATA, Ids.OPEN_ACL_UNSAFE, 5, 1L << 36));
            case 3 -> request(OpCode.delete, new DeleteRequest(path, -1));
            case 4 -> request(OpCode.setData, new SetDataRequest(path, DATA, -1));
            case 5 -> request(OpCode.setACL, new SetACLRequest(path, Ids.OPEN_ACL_UNSAFE, -1));
            case 6 -> request(OpCode.multi, new MultiOperationRecord(List.of(Op.check("/f", -1),
                    Op.create(path, DATA, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT_SEQUENTIAL))));
            case 7 -> request(OpCode.multiRead, new MultiOperationRecord(List.of(Op.getData(path))));
            case 8 -> request(OpCode.setWatches, new SetWatches(0, paths, paths, paths));
            case 9 -> request(OpCode.setWatches2, new SetWatches2(0, paths, paths, paths, paths, paths));
            case 10 -> random.nextBoolean() ? request(OpCode.addWatch, new AddWatchRequest(path, 1))
                    : request(OpCode.removeWatches, new RemoveWatchesRequest(path, 3));
            case 11 -> random.nextBoolean() ? request(OpCode.auth, new AuthPacket(0, "digest", DATA))
                    : request(OpCode.sasl, new GetSASLRequest(DATA));
            case 12 -> request(OpCode.getEphemerals, new GetEphemeralsRequest(path));
            default -> request(random.nextInt(24), new GetDataRequest(path, true));
        };
    }

    /** Leaves the xid alone, so that the answer to the request that follows can be told apart. */
    private byte[] damage(byte[] frame) {
        int at = Integer.BYTES + random.nextInt(frame.length - 2 * Integer.BYTES + 1);
        switch (random.nextInt(5)) {
            case 0 -> frame[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
            case 1 -> ByteBuffer.wrap(frame).putInt(at, AWKWARD[random.nextInt(AWKWARD.length)]);
            case 2 -> ByteBuffer.wrap(frame).putInt(at & -Integer.BYTES, AWKWARD[random.nextInt(AWKWARD.length)]);
            case 3 -> frame[at] = (byte) random.nextInt();
            default -> {
                return Arrays.copyOf(frame, at + random.nextInt(16));
            }
        }
        return frame;
    }

    /** Whether the connection still answers after the frame. It has to answer or close: silence fails the test. */
    private static boolean survives(WireSession session, byte[] frame) throws IOException {
        try {
            session.send(frame);
            session.send(new RequestHeader(LAST_XID, OpCode.exists), new GetDataRequest("/", false));
            int xid = 0;
            while (xid != LAST_XID) {
                xid = session.reply().getXid();
            }
            return true;
        } catch (SocketTimeoutException e) {
            throw new AssertionError("No answer with seed " + SEED + " after " + Arrays.toString(frame), e);
        } catch (IOException closed) {
            return false;
        }
    }

    private Map<String, Stat> tree(Server server) throws Exception {
        Client zk = clients.connect(server.address());
        zk.addAuthInfo("digest", SUPER.getBytes(UTF_8));
        Map<String, Stat> nodes = new TreeMap<>();
        for (String path : ZKUtil.listSubTreeBFS(zk, "/f")) {
            nodes.put(path, zk.exists(path, false));
        }
        return nodes;
    }

    private static byte[] request(int type, Record body) throws IOException {
        return WireSession.serialize(new RequestHeader(1, type), body);
    }
}
