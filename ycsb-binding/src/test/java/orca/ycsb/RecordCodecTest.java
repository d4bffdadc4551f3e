package orca.ycsb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import site.ycsb.ByteArrayByteIterator;
import site.ycsb.ByteIterator;
import site.ycsb.RandomByteIterator;
import site.ycsb.Status;
import site.ycsb.StringByteIterator;

class RecordCodecTest {
    private final Map<String, ByteIterator> result = new HashMap<>();

    @Property(seed = "1", tries = 100)
    void anyRecordComesBackAsItWent(
            @ForAll @Size(max = 12) Map<@CharRange(from = 0, to = 0x2fff) String, byte[]> record) {
        var fields = new HashMap<String, ByteIterator>();
        record.forEach((name, value) -> fields.put(name, new ByteArrayByteIterator(value)));
        var decoded = new HashMap<String, ByteIterator>();

        assertThat(RecordCodec.decode(RecordCodec.encode(fields), null, decoded)).isEqualTo(Status.OK);

        assertThat(decoded.keySet()).isEqualTo(record.keySet());
        decoded.forEach((name, value) -> assertThat(value.toArray()).isEqualTo(record.get(name)));
    }

    @Test
    void onlyWantedFieldsAreReturned() {
        byte[] data = RecordCodec.encode(StringByteIterator.getByteIteratorMap(Map.of("a", "1", "b", "2")));

        RecordCodec.decode(data, Set.of("b", "absent"), result);

        assertThat(StringByteIterator.getStringMap(result)).isEqualTo(Map.of("b", "2"));
    }

    @Test
    void standardRecordCostsFourteenBytesBeyondItsValue() {
        assertThat(RecordCodec.encode(Map.of("field0", new RandomByteIterator(1000)))).hasSize(1014);
    }

    @Test
    void fieldCutShortAnywhereIsNotARecord() {
        byte[] data = RecordCodec.encode(Map.of("name", new StringByteIterator("value")));

        for (int length = 1; length < data.length; length++) {
            assertThat(RecordCodec.decode(Arrays.copyOf(data, length), null, result))
                    .as("first %d bytes", length).isEqualTo(Status.UNEXPECTED_STATE);
        }
    }

    @Test
    void foreignDataIsNotARecord() {
        assertThat(RecordCodec.decode("{\"field0\":\"x\"}".getBytes(UTF_8), null, result))
                .isEqualTo(Status.UNEXPECTED_STATE);
        assertThat(RecordCodec.decode(new byte[] {-1, -1, -1, -2, 0, 0, 0, 0}, null, result))
                .isEqualTo(Status.UNEXPECTED_STATE);
        assertThat(RecordCodec.decode(null, null, result)).isEqualTo(Status.UNEXPECTED_STATE);
    }
}
