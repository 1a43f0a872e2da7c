package dev.segue.checkpoint.record;

/**
 * What the checkpoint keeps of one output.
 *
 * @param id the name that it first had, by which its sink and its steps' state know it
 * @param fingerprint of its sink's options, which shows that it has been renamed
 */
public record OutputRecord(String id, String name, String fingerprint, Destinations destinations) {
  /** The id under which a batch's rejects are pending. */
  public static final String REJECTS = "#rejects";
}
