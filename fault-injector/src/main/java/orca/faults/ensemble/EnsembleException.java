package orca.faults.ensemble;

/** An ensemble could not do what was asked. The message is written for the user. */
public final class EnsembleException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public EnsembleException(String message) {
        super(message);
    }

    public EnsembleException(String message, Throwable cause) {
        super(message + ": " + cause, cause);
    }
}
