package orca.cad.sim.invariants;

/** A broken invariant. */
public final class Violation extends AssertionError {
    private static final long serialVersionUID = 1;

    private final Class<? extends Invariant> invariant;

    Violation(Invariant broken, String evidence) {
        super(broken.getClass().getSimpleName() + ": " + evidence);
        invariant = broken.getClass();
    }

    public Class<? extends Invariant> invariant() {
        return invariant;
    }
}
