package orca.compare;

/** What a comparison has found so far. */
public interface Report {
    String markdown();

    String json();

    /** Whether everything ran to its end without a failed operation. */
    boolean isClean();
}
