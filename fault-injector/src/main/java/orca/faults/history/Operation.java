package orca.faults.history;

import java.util.List;
import java.util.Objects;
import orca.client.Consistency;

/**
 * One entry of a history. {@link Kind} says what value, version and items mean for each kind.
 *
 * @param id rises in the order of invocation
 * @param connection how many times the session had connected when the answer came
 * @param invokedMicros on one monotonic clock for the whole history, which starts at the time of day
 * @param watch whether a read left a watch
 * @param level for a call of {@code orca-client}, the consistency or durability that it is held to; otherwise empty
 */
public record Operation(int id, String client, long session, int connection, int server, Kind kind, String path,
        Outcome outcome, String error, long invokedMicros, long completedMicros, String value, int version, long zxid,
        boolean watch, String level, List<String> items) {

    /** The client that reads everything from every server, once the faults have stopped and all is quiet. */
    public static final String AUDITOR = "auditor";
    /** The levels of a write. */
    public static final String DURABLE = "durable";
    public static final String AS_THE_MODE = "as-the-mode";
    /** The error that tells a client of a lost write. The zxid is then the last that survived. */
    public static final String LOST_WRITE = "LOSTWRITE";

    public Operation {
        // Older histories have none.
        level = Objects.requireNonNullElse(level, "");
    }

    public boolean succeeded() {
        return outcome == Outcome.OK;
    }

    public boolean answeredRead() {
        return succeeded() && kind.reads();
    }

    public boolean acknowledgedWrite() {
        return succeeded() && kind.writes();
    }

    /** Whether it is an answered read that asked for this level. */
    public boolean isReadAt(Consistency.Kind wanted) {
        return succeeded() && (kind.reads() || kind == Kind.EXISTS) && !level.isEmpty()
                && Consistency.parse(level).kind() == wanted;
    }

    public boolean precedes(Operation other) {
        return outcome != Outcome.UNKNOWN && completedMicros < other.invokedMicros;
    }

    /** One line for people. */
    public String summary() {
        String detail = switch (kind) {
            case READ, WRITE, CAS -> "%s = \"%s\", version %d, zxid 0x%x".formatted(path, value, version, zxid);
            case LIST -> "%s, %d children, zxid 0x%x".formatted(path, version, zxid);
            case EXISTS -> "%s %s, zxid 0x%x".formatted(path, version < 0 ? "is missing" : "exists", zxid);
            case ADD -> path + "/" + value;
            case DUMP -> items.size() + " nodes";
            default -> (path + " " + value).strip();
        };
        return "#%d %s%s: %s %s%s".formatted(id, client, server == 0 ? "" : " at server " + server,
                (level + " " + kind).strip(), detail,
                succeeded() ? "" : (" - " + outcome + " " + error).stripTrailing());
    }
}
