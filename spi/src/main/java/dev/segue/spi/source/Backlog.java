package dev.segue.spi.source;

/**
 * How much data waits in a source, in a unit that the source chooses.
 *
 * @param waiting more than zero if and only if something is left to read
 * @param done how much has been read, for a progress bar
 * @param unit {@code bytes} or {@code records}
 * @param userLimited whether the user's rate limit, not the engine's, ended the last batch
 */
public record Backlog(long waiting, long done, String unit, boolean userLimited) {
  public boolean isEmpty() {
    return waiting == 0;
  }
}
