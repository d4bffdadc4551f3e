package orca.reproduce.model;

import java.util.Map;

/** What one measurement found, by the names in {@link Metrics}. */
public record Reading(Slot slot, Map<String, Double> values) {}
