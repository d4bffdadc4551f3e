package orca.faults.history;

public enum Outcome {
    OK,
    /** It certainly had no effect: for a compare-and-set, because the version differed. */
    FAILED,
    /** No answer came. A write may have taken effect, or may yet. */
    UNKNOWN
}
