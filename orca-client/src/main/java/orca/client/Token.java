package orca.client;

import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.regex.Pattern;
import java.util.zip.CRC32;

/** A client's state as text: the highest versions that it has read and written, with a checksum. */
record Token(long read, long written) {
    private static final String PREFIX = "orca1.";
    private static final Pattern TEXT = Pattern.compile(Pattern.quote(PREFIX) + "[A-Za-z0-9_-]{27}");
    private static final int VERSION_BYTES = 2 * Long.BYTES;

    static Token parse(String text) {
        if (TEXT.matcher(text).matches()) {
            ByteBuffer bytes = ByteBuffer.wrap(Base64.getUrlDecoder().decode(text.substring(PREFIX.length())));
            Token token = new Token(bytes.getLong(), bytes.getLong());
            if (token.toText().equals(text)) {
                return token;
            }
        }
        throw new IllegalArgumentException("This is not a token of an ORCA client, or it was cut short or altered");
    }

    String toText() {
        ByteBuffer bytes = ByteBuffer.allocate(VERSION_BYTES + Integer.BYTES).putLong(read).putLong(written);
        CRC32 checksum = new CRC32();
        checksum.update(bytes.array(), 0, VERSION_BYTES);
        bytes.putInt((int) checksum.getValue());
        return PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes.array());
    }
}
