package orca.load;

import org.apache.zookeeper.KeeperException.Code;

/** How an operation ended. Errors are counted by name. */
public record Outcome(String name, boolean isError) {
    public static final Outcome OK = new Outcome("OK", false);
    /** A read of a record so new that a lagging server may lack it. */
    public static final Outcome STALE = new Outcome("STALE", false);
    /** The server reported success, with something other than what it was given. */
    public static final Outcome WRONG_ANSWER = new Outcome("WRONG_ANSWER", true);

    /** From the result code in one of the client's callbacks. */
    public static Outcome of(int code) {
        return code == Code.OK.intValue() ? OK : new Outcome(Code.get(code).name(), true);
    }

    /** An error if there is one, and otherwise {@link #WRONG_ANSWER} unless the answer is right. */
    public static Outcome of(int code, boolean rightAnswer) {
        return code == Code.OK.intValue() && !rightAnswer ? WRONG_ANSWER : of(code);
    }

    /** Every later call on such a session fails at once. */
    boolean endsSession() {
        return isError && name.equals(Code.SESSIONEXPIRED.name());
    }
}
