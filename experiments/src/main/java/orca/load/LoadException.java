package orca.load;

/** A measurement cannot go on. The message is written for the user. */
public final class LoadException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public LoadException(String message) {
        super(message);
    }

    public LoadException(String message, Throwable cause) {
        super(message + ": " + cause, cause);
    }
}
