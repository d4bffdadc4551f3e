package orca.server.wire;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;

/** Seeded damage for fuzz tests. {@code -Dfuzz.rounds} and {@code -Dfuzz.seed} make a longer or another run. */
public final class Mutations {
    public static final int ROUNDS = Integer.getInteger("fuzz.rounds", 20_000);
    public static final long SEED = Long.getLong("fuzz.seed", 1);
    private static final int[] TELLING = {-1, -2, 0, 1, 1 << 20, Integer.MAX_VALUE, Integer.MIN_VALUE};

    private Mutations() {}

    /** A copy with up to three bits flipped, lengths overwritten, or its end cut off. */
    public static byte[] of(byte[] original, Random random) {
        byte[] bytes = original.clone();
        for (int left = random.nextInt(4); left > 0 && bytes.length > Integer.BYTES; left--) {
            int at = random.nextInt(bytes.length - Integer.BYTES + 1);
            switch (random.nextInt(4)) {
                case 0 -> bytes = Arrays.copyOf(bytes, at);
                case 1 -> ByteBuffer.wrap(bytes).putInt(at, TELLING[random.nextInt(TELLING.length)]);
                default -> bytes[at + random.nextInt(Integer.BYTES)] ^= (byte) (1 << random.nextInt(8));
            }
        }
        return bytes;
    }
}
