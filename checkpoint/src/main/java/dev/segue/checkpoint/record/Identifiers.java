package dev.segue.checkpoint.record;

import java.util.UUID;

/** Makes the ids of queries and runs. */
public final class Identifiers {

  private Identifiers() {}

  /** A random UUID. */
  public static String random() {
    return UUID.randomUUID().toString();
  }
}
