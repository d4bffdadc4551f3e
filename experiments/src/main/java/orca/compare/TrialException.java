package orca.compare;

/** A trial cannot go on. The message is written for the user. */
final class TrialException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    TrialException(String message) {
        super(message);
    }
}
