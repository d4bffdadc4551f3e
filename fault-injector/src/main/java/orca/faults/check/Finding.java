package orca.faults.check;

import orca.faults.history.Operation;

/** A pair of operations that cannot both be right. They are one and the same if it is wrong by itself. */
public record Finding(String reason, Operation first, Operation second) {
    static Finding of(String reason, Operation alone) {
        return new Finding(reason, alone, alone);
    }
}
