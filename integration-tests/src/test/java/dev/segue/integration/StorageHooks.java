package dev.segue.integration;

import dev.segue.job.run.TestHooks;
import dev.segue.storage.StorageFactory;

/** Gives a run the storage of a test. */
public record StorageHooks(StorageFactory storage, boolean alwaysOverlaps) implements TestHooks {}
