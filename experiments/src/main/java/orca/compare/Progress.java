package orca.compare;

/** Follows a comparison. It is called between measurements, never during one. */
public interface Progress {
    /** Told of each step before it starts any server, and of each measurement. */
    void say(String line);

    /** Told whenever there is a new figure or problem. */
    void save(Report soFar);
}
