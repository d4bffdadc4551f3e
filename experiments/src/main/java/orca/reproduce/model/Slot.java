package orca.reproduce.model;

/**
 * One measurement, to be made or made.
 *
 * @param run counted from 1. For a failure sequence, its number
 */
public record Slot(Profile profile, Cell cell, int run) {}
