package dev.segue.checkpoint;

import dev.segue.spi.error.SegueException;

/** Builds the errors for a damaged checkpoint. Each names the file. */
public final class Damage {
  private static final String ADVICE =
      "Restore the checkpoint from a copy, or start over with a new `checkpoint` and a new output.";

  private Damage() {}

  public static SegueException damaged(String path, String reason) {
    return new SegueException("the checkpoint file " + path + " is damaged: " + reason + ".")
        .withNote(ADVICE);
  }

  public static SegueException missing(String path) {
    return new SegueException("the checkpoint is damaged: " + path + " is missing.")
        .withNote(ADVICE);
  }

  public static SegueException unknownFormat(String path, String found, long known) {
    return new SegueException(
            "the checkpoint file "
                + path
                + " has format version "
                + found
                + ", and this version of Segue reads none after "
                + known
                + ".")
        .withNote("Run the version of Segue that wrote it, or a later one.");
  }
}
