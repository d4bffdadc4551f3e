package orca.clients.kafka;

import static orca.clients.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import orca.clients.Patience;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Server;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The broker's server is the leader, and dies while the broker adds a partition. That is a blind write, but the broker
 * watches the node, so in {@code orca} mode the reply waits behind the event and the session loses nothing.
 */
class KafkaIT {
    private static final int BATCH = 100;

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    private Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"classic", "orca"})
    void brokerCarriesOnAcrossALeaderCrash(String mode) throws Exception {
        // The long lease lets the broker read from the leader after the cut, which it does before it writes.
        try (var ensemble = Ensemble.builder().proxiedLinks().config("orca.mode", mode).config("orca.leaseMs", "8000")
                        .config("syncLimit", "30").start();
                var broker = new Broker(directory, ensemble.connectString())) {
            Map<String, Object> client = Map.of("bootstrap.servers", broker.awaitAddress());
            try (var admin = Admin.create(client)) {
                createTopic(admin, "before");
                produce(client, "before", 0);
                assertConsumed(client, "before", BATCH);
                Server leader = moveSessionToLeader(ensemble);

                ensemble.links().isolate(leader);
                long applied = appliedIndex(leader);
                Future<Void> change = admin.createPartitions(Map.of("before", NewPartitions.increaseTo(2))).all();
                produce(client, "before", BATCH);
                if (mode.equals("orca")) {
                    eventually().until(() -> appliedIndex(leader) > applied);
                }
                assertThat(change).isNotDone();
                leader.kill();
                ensemble.links().reset(leader);
                ensemble.links().heal();
                ensemble.awaitLeader();

                eventually().untilAsserted(() -> assertThat(admin.describeTopics(List.of("before")).allTopicNames()
                        .get().get("before").partitions()).hasSize(2).allMatch(part -> part.leader() != null));
                createTopic(admin, "after");
                produce(client, "after", 0);
                produce(client, "before", 2 * BATCH);
                assertConsumed(client, "after", BATCH);
                assertConsumed(client, "before", 3 * BATCH);
                assertThat(broker.registrations()).as("one for each session").hasSize(1);
            }
        }
    }

    /** The broker picks its server at random, so this restarts whichever follower has it. */
    private static Server moveSessionToLeader(Ensemble ensemble) {
        Server leader = ensemble.awaitLeader();
        eventually().until(() -> {
            ensemble.followers().stream().filter(KafkaIT::hasSession).findFirst().ifPresent(Server::restart);
            ensemble.awaitServing();
            return hasSession(leader);
        });
        return leader;
    }

    private static boolean hasSession(Server server) {
        return server.fourLetterWord("cons").contains("sid=");
    }

    private static long appliedIndex(Server server) {
        return server.mntr().number("zk_orca_applied_index").orElseThrow();
    }

    private static void createTopic(Admin admin, String topic) throws Exception {
        admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all().get();
    }

    private static void produce(Map<String, Object> client, String topic, int first) throws Exception {
        try (var producer = new KafkaProducer<>(client, new StringSerializer(), new StringSerializer())) {
            for (int number = first; number < first + BATCH; number++) {
                producer.send(new ProducerRecord<>(topic, 0, "key", "" + number)).get();
            }
        }
    }

    private static void assertConsumed(Map<String, Object> client, String topic, int count) {
        try (var consumer = new KafkaConsumer<>(client, new StringDeserializer(), new StringDeserializer())) {
            var partition = new TopicPartition(topic, 0);
            consumer.assign(List.of(partition));
            consumer.seekToBeginning(List.of(partition));
            long end = consumer.endOffsets(List.of(partition), Patience.LIMIT).get(partition);
            List<String> values = new ArrayList<>();
            eventually().pollInSameThread().until(() -> {
                consumer.poll(Duration.ofMillis(100)).forEach(message -> values.add(message.value()));
                return consumer.position(partition) >= end;
            });
            assertThat(values).isEqualTo(IntStream.range(0, count).mapToObj(String::valueOf).toList());
        }
    }
}
