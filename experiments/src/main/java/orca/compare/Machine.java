package orca.compare;

/** What a report says of where it was measured. */
public record Machine(int cores, String system, String java) {
    public static Machine current() {
        return new Machine(Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.name") + " " + System.getProperty("os.arch"),
                System.getProperty("java.version"));
    }
}
