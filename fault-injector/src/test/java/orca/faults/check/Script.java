package orca.faults.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import orca.faults.history.Call;
import orca.faults.history.History;
import orca.faults.history.Kind;
import orca.faults.history.Operation;
import orca.faults.history.Outcome;

/** Writes a small history. Each operation follows the last, unless {@link #during} says otherwise. */
final class Script {
    private final List<Operation> operations = new ArrayList<>();
    private String client = "a";
    private String register = "/r";
    private int connection = 1;
    private Outcome outcome = Outcome.OK;
    private long invokedMicros;
    private long completedMicros = 5;

    /** The client, and with it the session, of what follows. */
    Script as(String name) {
        client = name;
        return this;
    }

    Script on(String path) {
        register = path;
        return this;
    }

    Script reconnect() {
        connection++;
        return this;
    }

    /** The span of the next operation. */
    Script during(long from, long to) {
        invokedMicros = from;
        completedMicros = to;
        return this;
    }

    /** The outcome of the next operation. */
    Script ending(Outcome next) {
        outcome = next;
        return this;
    }

    Operation read(String value, int version, long zxid) {
        return record(Kind.READ, register, call -> call.value(value).version(version).zxid(zxid));
    }

    Operation readAt(String level, String value, int version, long zxid) {
        return record(Kind.READ, register, call -> call.value(value).version(version).zxid(zxid).level(level));
    }

    Operation watch(String value, int version, long zxid) {
        return record(Kind.READ, register, call -> call.value(value).version(version).zxid(zxid).watch(true));
    }

    Operation write(String value, int version, long zxid) {
        return record(Kind.WRITE, register, call -> call.value(value).version(version).zxid(zxid));
    }

    Operation swap(String value, int version, long zxid) {
        return record(Kind.CAS, register, call -> call.value(value).version(version).zxid(zxid));
    }

    Operation event(int version) {
        return record(Kind.EVENT, register, call -> call.version(version));
    }

    Operation add(String child) {
        return record(Kind.ADD, "/l", call -> call.value(child));
    }

    Operation list(String... children) {
        return record(Kind.LIST, "/l", call -> call.items(List.of(children)).version(children.length)
                .zxid(children.length));
    }

    Operation record(Kind kind, String path, UnaryOperator<Call> details) {
        Call call = new Call(operations.size() + 1, client, kind, path, invokedMicros);
        Operation operation = details.apply(call.via(client.hashCode(), connection, 1))
                .complete(outcome, completedMicros);
        operations.add(operation);
        during(completedMicros + 5, completedMicros + 10).ending(Outcome.OK);
        return operation;
    }

    History history() {
        return new History(operations.stream()
                .sorted((one, other) -> Long.compare(one.completedMicros(), other.completedMicros())).toList());
    }

    void assertHolds(Property property) {
        Verdict verdict = property.check(history());
        assertThat(verdict.findings()).isEmpty();
        assertThat(verdict.examined()).isPositive();
    }

    void assertFlags(Property property, Operation first, Operation second) {
        assertThat(property.check(history()).findings())
                .extracting(finding -> List.of(finding.first(), finding.second()))
                .contains(List.of(first, second));
    }
}
