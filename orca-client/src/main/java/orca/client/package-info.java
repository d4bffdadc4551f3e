/**
 * A client for ORCA in which each read chooses its {@link orca.client.Consistency}, and each write whether it is
 * durable at once. Start at {@link orca.client.OrcaClient}.
 */
package orca.client;
