package orca.faults.history;

import java.util.List;

/**
 * One entry of a history. {@link Kind} says what value, version and items mean for each kind.
 *
 * @param id rises in the order of invocation
 * @param connection how many times the session had connected when the answer came
 * @param invokedMicros on one monotonic clock for the whole history, which starts at the time of day
 * @param watch whether a read left a watch
 */
public record Operation(int id, String client, long session, int connection, int server, Kind kind, String path,
        Outcome outcome, String error, long invokedMicros, long completedMicros, String value, int version, long zxid,
        boolean watch, List<String> items) {

    /** The client that reads everything from every server, once the faults have stopped and all is quiet. */
    public static final String AUDITOR = "auditor";

    public boolean succeeded() {
        return outcome == Outcome.OK;
    }

    public boolean answeredRead() {
        return succeeded() && kind.reads();
    }

    public boolean acknowledgedWrite() {
        return succeeded() && kind.writes();
    }

    public boolean precedes(Operation other) {
        return outcome != Outcome.UNKNOWN && completedMicros < other.invokedMicros;
    }

    /** One line for people. */
    public String summary() {
        String detail = switch (kind) {
            case READ, WRITE, CAS -> "%s = \"%s\", version %d, zxid 0x%x".formatted(path, value, version, zxid);
            case LIST -> "%s, %d children, zxid 0x%x".formatted(path, version, zxid);
            case ADD -> path + "/" + value;
            case DUMP -> items.size() + " nodes";
            default -> (path + " " + value).strip();
        };
        return "#%d %s%s: %s %s%s".formatted(id, client, server == 0 ? "" : " at server " + server, kind, detail,
                succeeded() ? "" : (" - " + outcome + " " + error).stripTrailing());
    }
}
