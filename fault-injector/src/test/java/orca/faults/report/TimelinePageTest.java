package orca.faults.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import orca.faults.check.Promise;
import orca.faults.check.Property;
import orca.faults.history.Call;
import orca.faults.history.History;
import orca.faults.history.Kind;
import orca.faults.history.Outcome;
import org.junit.jupiter.api.Test;

class TimelinePageTest {
    private final History history = new History(List.of(
            new Call(1, "one", Kind.READ, "/r", 0).value("<script>").version(2).zxid(2).complete(Outcome.OK, 10),
            new Call(2, "nemesis", Kind.FAULT, "partition", 15).value("server 3").complete(Outcome.OK, 16),
            new Call(3, "two", Kind.READ, "/r", 20).value("100%s").version(1).zxid(1).complete(Outcome.OK, 30)));

    @Test
    void namesThePairAndTheFaultAndKeepsTextAsText() throws IOException {
        assertThat(render(Promise.ORCA))
                .contains("Broken:", "#1 one: READ", "#3 two: READ", "partition server 3", "&lt;script&gt;", "100%s")
                .doesNotContain("<script>", "<b>");
    }

    @Test
    void whatTheModeDoesNotPromiseIsNotCalledBroken() throws IOException {
        assertThat(render(Promise.WEAK)).contains("Not promised").doesNotContain("Broken:");
    }

    private String render(Promise promise) throws IOException {
        return TimelinePage.render("<b>", history,
                Map.of(Property.MONOTONIC_READS, Property.MONOTONIC_READS.check(history)), promise);
    }
}
