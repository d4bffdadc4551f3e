package orca.reproduce.report;

import java.util.Map;
import java.util.function.DoublePredicate;
import java.util.function.Supplier;
import orca.reproduce.model.Runs;
import orca.text.Text;

/**
 * A claim, judged by a rule on the mean over runs.
 *
 * @param reason for any verdict but {@link Verdict#REPRODUCED}, what the figures say about why
 */
public record Claim(String statement, String published, String measured, String rule, Verdict verdict, String reason) {
    /** How far a figure may miss a published one that the paper calls a match, or gives as "about". */
    private static final double TOLERANCE = 0.1;
    private static final String RATIO = "%.2fx";

    /** Holds only if the whole gain is there. */
    public static Claim gain(String statement, String published, double least, Runs ratio, Supplier<String> why) {
        Claim claim = judge(statement, published, ratio, RATIO, "at least " + Text.format(RATIO, least),
                value -> value >= least, why);
        return claim.verdict == Verdict.NOT_REPRODUCED && ratio.low() > 1
                ? claim.with(Verdict.SMALLER_GAIN) : claim;
    }

    /** For a gain that the paper gives no figure for: it must exceed what would count as a match. */
    public static Claim anyGain(String statement, Runs ratio, Supplier<String> why) {
        return gain(statement, "no figure", 1 + TOLERANCE, ratio, why);
    }

    /** One system keeps up with another, as nearly as {@code expected} says. */
    public static Claim match(String statement, String published, double expected, Runs ratio, Supplier<String> why) {
        double least = expected * (1 - TOLERANCE);
        return judge(statement, published, ratio, RATIO, "at least " + Text.format(RATIO, least),
                value -> value >= least, why);
    }

    /** Something is about as rare as {@code expected} says, in percent. */
    public static Claim rare(String statement, String published, double expected, Runs percent, Supplier<String> why) {
        double most = expected * (1 + TOLERANCE);
        return judge(statement, published, percent, "%.3g%%", Text.format("at most %.3g%%", most),
                value -> value <= most, why);
    }

    /**
     * Something never happens.
     *
     * @param counts how often it did, in each run
     * @param needed in how many runs it must not have
     * @param ifItDoes the verdict then
     */
    public static Claim never(String statement, String published, Runs counts, int needed, Verdict ifItDoes) {
        return counted(statement, published, counts, "none in " + Text.count(needed, "run"),
                counts.sum() > 0 ? ifItDoes : counts.count() < needed ? Verdict.TOO_FEW_RUNS : Verdict.REPRODUCED,
                counts.sum() > 0 ? "It happened in runs " + counts.values().entrySet().stream()
                        .filter(run -> run.getValue() > 0).map(Map.Entry::getKey).toList() + "." : "");
    }

    /** Something happens now and then. Once is enough to show that, but it takes {@code needed} runs to doubt it. */
    public static Claim sometimes(String statement, String published, Runs counts, int needed, String why) {
        Verdict verdict = counts.sum() > 0 ? Verdict.REPRODUCED
                : counts.count() < needed ? Verdict.TOO_FEW_RUNS : Verdict.NOT_REPRODUCED;
        return counted(statement, published, counts, "any", verdict, verdict == Verdict.NOT_REPRODUCED ? why : "");
    }

    public Claim with(Verdict other) {
        return new Claim(statement, published, measured, rule, other, reason);
    }

    private static Claim counted(String statement, String published, Runs counts, String rule, Verdict verdict,
            String reason) {
        return counts.isEmpty() ? new Claim(statement, published, "-", rule, Verdict.NOT_MEASURED, "")
                : new Claim(statement, published, counts.total() + " in " + Text.count(counts.count(), "run"), rule,
                        verdict, reason);
    }

    private static Claim judge(String statement, String published, Runs runs, String template, String rule,
            DoublePredicate holds, Supplier<String> why) {
        if (runs.isEmpty()) {
            return new Claim(statement, published, "-", rule, Verdict.NOT_MEASURED, "");
        }
        boolean held = holds.test(runs.mean());
        String doubt = holds.test(runs.low()) == holds.test(runs.high()) ? "" : "The runs fall on both sides. ";
        return new Claim(statement, published, runs.text(template), rule,
                held ? Verdict.REPRODUCED : Verdict.NOT_REPRODUCED, (doubt + (held ? "" : why.get())).strip());
    }
}
