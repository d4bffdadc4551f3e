package orca.load;

import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import orca.ycsb.StandardWorkload;

/** A workload, and how many operations each session keeps in flight. Written {@code A}, or {@code Ax100}. */
public record Load(StandardWorkload workload, int inFlight) {
    private static final Pattern NAME = Pattern.compile("([A-Z])(?:X([1-9][0-9]{0,3}))?");

    public static Load parse(String text) {
        Matcher name = NAME.matcher(text.strip().toUpperCase(Locale.ROOT));
        for (StandardWorkload workload : StandardWorkload.values()) {
            if (name.matches() && workload.name().equals(name.group(1))) {
                return new Load(workload, name.group(2) == null ? 1 : Integer.parseInt(name.group(2)));
            }
        }
        throw new IllegalArgumentException("Unknown workload '" + text + "'; allowed: one of "
                + Arrays.toString(StandardWorkload.values()) + ", alone or followed by x1 to x9999, as in Ax100");
    }

    @Override
    public String toString() {
        return workload + (inFlight == 1 ? "" : "x" + inFlight);
    }
}
