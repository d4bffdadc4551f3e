package orca.server.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Reads the small text files that configure a server. They are UTF-8, with or without a byte-order mark. */
final class ConfigFiles {
    private ConfigFiles() {}

    /** The keys and values of a properties file, without surrounding space. Of two lines for a key, the last holds. */
    static Map<String, String> properties(Path file, Consumer<String> warnings) {
        Map<String, String> values = new TreeMap<>();
        @SuppressWarnings("serial") // It only watches the lines go by.
        Properties lines = new Properties() {
            @Override
            public synchronized Object put(Object name, Object text) {
                String key = strip(name.toString());
                String value = strip(text.toString());
                if ((key + value).contains("\uFFFD")) {
                    throw new IllegalArgumentException("the line for " + key + " is not UTF-8");
                }
                String earlier = values.put(key, value);
                if (earlier != null && !earlier.equals(value)) {
                    warnings.accept(key + " is set more than once in " + file + "; its last line holds");
                }
                return value;
            }
        };
        String text = text(file);
        try {
            lines.load(new StringReader(text));
        } catch (IOException | IllegalArgumentException e) {
            throw new IllegalArgumentException("Cannot read " + file + ": " + e.getMessage(), e);
        }
        return values;
    }

    static String text(Path file) {
        try {
            String text = new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", "");
            if (text.contains("\0")) {
                throw new IllegalArgumentException(file + " is not UTF-8 text; save it as UTF-8");
            }
            return text;
        } catch (NoSuchFileException e) {
            throw new IllegalArgumentException(file + " is missing", e);
        } catch (IOException e) {
            throw new IllegalArgumentException("Cannot read " + file + ": "
                    + (e instanceof AccessDeniedException ? "permission denied" : e.getMessage()), e);
        }
    }

    /** Also strips the no-break and zero-width spaces that come along when text is copied from a web page. */
    static String strip(String text) {
        return text.replaceAll("^[\\s\\h\\u200B]+|[\\s\\h\\u200B]+$", "");
    }
}
