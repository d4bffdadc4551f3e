package orca.server.peer;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import orca.cad.Level;
import orca.cad.Settings;
import orca.cad.ToLeader;
import orca.cad.ToLearner;
import orca.cad.Zxids;
import orca.server.storage.LogEntry;
import orca.server.wire.Change;
import orca.server.wire.Mutations;
import orca.server.wire.Write;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.txn.SetDataTxn;
import org.apache.zookeeper.txn.TxnHeader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Both ends of both dialects, fed their peer's real bytes: whole, in pieces, and mutated. */
class LinkTest {
    private static final long START = Zxids.of(1, 0);

    /** One end of a link, and the events that it has reported. */
    private record End(EmbeddedChannel channel, PeerLink link, List<String> events) {
        byte[] sent() {
            link.stage();
            link.flush();
            ByteBuf all = Unpooled.buffer();
            for (ByteBuf part = channel.readOutbound(); part != null; part = channel.readOutbound()) {
                all.writeBytes(part);
                part.release();
            }
            return ByteBufUtil.getBytes(all);
        }

        List<String> receive(byte[] bytes, int piece) {
            for (int at = 0; at < bytes.length && channel.isOpen(); at += piece) {
                channel.writeInbound(Unpooled.copiedBuffer(bytes, at, Math.min(piece, bytes.length - at)));
            }
            return events;
        }
    }

    @Test
    void learnerHearsWhatTheLeaderSaid() {
        assertThat(learnerEnd(false).receive(fromLeader(false), Integer.MAX_VALUE / 2)).containsExactly(
                "append", "append", "receive " + new ToLearner.Proposal(START + 2, START + 1, START + 2, Level.DURABLE),
                "receive " + new ToLearner.Heartbeat(7, START + 2, true),
                "receive " + new ToLearner.Stamp(8, START + 3),
                "receive " + new ToLearner.Grant(8, 9, START + 2),
                "receive " + new ToLearner.BarrierReply(3, START + 2));
    }

    @Test
    void leaderHearsWhatTheLearnerSaid() {
        assertThat(leaderEnd(false).receive(fromLearner(false), Integer.MAX_VALUE / 2)).containsExactly(
                "submit " + new Write(5, 6, false, List.of(new Change.Delete("/a", 1)), List.of(new Id("ip", "::1")))
                        + " REPLICATED",
                "resume 5 4000 " + (START + 1),
                "receive " + new ToLeader.Ack(START + 1, START + 2, START + 2, 0),
                "receive " + new ToLeader.HeartbeatReply(7, 8),
                "receive " + new ToLeader.BarrierRequest(3));
    }

    @ParameterizedTest
    @CsvSource({"false,false", "false,true", "true,false", "true,true"})
    void packetsMayArriveInAnyPieces(boolean stock, boolean atLeader) {
        byte[] bytes = atLeader ? fromLearner(stock) : fromLeader(stock);
        List<String> whole = end(stock, atLeader).receive(bytes, bytes.length);
        assertThat(whole).hasSizeGreaterThan(3).noneMatch(event -> event.startsWith("broken"));

        for (int piece = 1; piece < bytes.length; piece++) {
            assertThat(end(stock, atLeader).receive(bytes, piece)).isEqualTo(whole);
        }
    }

    @ParameterizedTest
    @CsvSource({"false,false", "false,true", "true,false", "true,true"})
    void mutatedPacketsAtWorstBreakTheLinkOnce(boolean stock, boolean atLeader) {
        Random random = new Random(Mutations.SEED);
        byte[] bytes = atLeader ? fromLearner(stock) : fromLeader(stock);
        int broken = 0;
        for (int i = 0; i < Mutations.ROUNDS / 10; i++) {
            End end = end(stock, atLeader);
            List<String> events = end.receive(Mutations.of(bytes, random), 1 + random.nextInt(bytes.length));

            List<String> reports = events.stream().filter(event -> event.startsWith("broken")).toList();
            assertThat(reports).hasSize(end.channel().isOpen() ? 0 : 1).noneMatch(event -> event.contains("Error"));
            assertThat(events.subList(events.size() - reports.size(), events.size())).isEqualTo(reports);
            broken += reports.size();
            end.channel().finishAndReleaseAll();
        }
        assertThat(broken).isPositive();
    }

    private static byte[] fromLeader(boolean stock) {
        End end = leaderEnd(stock);
        LearnerLink link = (LearnerLink) end.link();
        for (int counter = 1; counter <= 2; counter++) {
            link.offer(LogEntry.of(new TxnHeader(5, counter, START + counter, 0, OpCode.setData),
                    new SetDataTxn("/a", new byte[3], counter), Unpooled.buffer()));
        }
        link.send(new ToLearner.Proposal(START + 2, START + 1, START + 2, Level.DURABLE));
        link.send(new ToLearner.Heartbeat(7, START + 2, true));
        link.send(new ToLearner.Stamp(8, START + 3));
        link.send(new ToLearner.Grant(8, 9, START + 2));
        link.send(new ToLearner.BarrierReply(3, START + 2));
        // UPTODATE comes first, and is read before the link goes live.
        ByteBuffer bytes = ByteBuffer.wrap(end.sent());
        ByteBuf live = Unpooled.buffer();
        while (bytes.hasRemaining()) {
            int length = 20 + bytes.getInt(bytes.position() + 12);
            if (bytes.getInt(bytes.position()) != Packets.UPTODATE) {
                live.writeBytes(bytes.array(), bytes.position(), length);
            }
            bytes.position(bytes.position() + length);
        }
        return ByteBufUtil.getBytes(live);
    }

    private static byte[] fromLearner(boolean stock) {
        End end = learnerEnd(stock);
        LeaderLink link = (LeaderLink) end.link();
        link.submit(new Write(5, 6, false, List.of(new Change.Delete("/a", 1)), List.of(new Id("ip", "::1"))),
                Level.REPLICATED);
        link.resume(5, 4000, START + 1, valid -> { });
        link.send(new ToLeader.Ack(START + 1, START + 2, START + 2, 0));
        link.send(new ToLeader.HeartbeatReply(7, 8));
        link.send(new ToLeader.BarrierRequest(3));
        return end.sent();
    }

    private static End end(boolean stock, boolean atLeader) {
        return atLeader ? leaderEnd(stock) : learnerEnd(stock);
    }

    private static End leaderEnd(boolean stock) {
        List<String> events = new ArrayList<>();
        LearnerLink link = LearnerLink.to(2, false, stock ? null : Settings.DEFAULTS, null);
        EmbeddedChannel channel = new EmbeddedChannel(link);
        link.open(Settings.DEFAULTS, START, recorder(LearnerLink.Events.class, events));
        return new End(channel, link, events);
    }

    private static End learnerEnd(boolean stock) {
        List<String> events = new ArrayList<>();
        LeaderLink link = LeaderLink.to(stock, false, START, null, recorder(LeaderLink.Events.class, events));
        return new End(new EmbeddedChannel(link), link, events);
    }

    private static <T> T recorder(Class<T> type, List<String> events) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (self, method, given) -> {
            if (method.getName().equals("append")) {
                events.add("append");
                return ((LogEntry) given[0]).zxid();
            }
            events.add(method.getName() + Stream.of(given == null ? new Object[0] : given)
                    .filter(each -> !(each instanceof PeerLink) && !each.getClass().isSynthetic())
                    .map(each -> " " + each).collect(Collectors.joining()));
            return null;
        }));
    }
}
