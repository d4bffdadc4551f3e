package orca.server.wire;

/** The operations and errors that ZooKeeper has gained since 3.4, and ORCA's own. */
public final class Opcodes {
    public static final int CREATE2 = 15;
    public static final int RECONFIG = 16;
    public static final int CHECK_WATCHES = 17;
    public static final int REMOVE_WATCHES = 18;
    public static final int CREATE_CONTAINER = 19;
    public static final int DELETE_CONTAINER = 20;
    public static final int CREATE_TTL = 21;
    public static final int MULTI_READ = 22;
    public static final int GET_EPHEMERALS = 103;
    public static final int GET_ALL_CHILDREN_NUMBER = 104;
    public static final int SET_WATCHES2 = 105;
    public static final int ADD_WATCH = 106;
    public static final int WHO_AM_I = 107;
    /** Wraps a request of {@code orca-client}. Far from ZooKeeper's numbers, it spells "OR". */
    public static final int ENVELOPE = 0x4f52;

    public static final int ERROR_NO_WATCHER = -121;
    public static final int ERROR_RECONFIG_DISABLED = -123;
    /** The server is too far behind for the terms in an envelope. */
    public static final int ERROR_BEHIND = -0x4f01;
    /** The server is not in the epoch that an envelope names. */
    public static final int ERROR_OTHER_EPOCH = -0x4f02;

    private Opcodes() {}
}
