package dev.segue.checkpoint.log;

import dev.segue.spi.error.SegueException;

/**
 * A newer run has taken the checkpoint. It may have adopted this run's last entry, so delete
 * nothing.
 */
public final class FencedException extends SegueException {
  FencedException(String folder) {
    super(
        "another run has taken over the checkpoint "
            + folder
            + ", so this one stops and commits nothing more.");
  }
}
