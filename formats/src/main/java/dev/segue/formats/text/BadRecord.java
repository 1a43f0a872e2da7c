package dev.segue.formats.text;

/** A record that cannot be read, and what is wrong with it. */
public record BadRecord(String text, String message) {
  /** Stands for a record that was left unread, since the rest of it may yet be written. */
  public static final BadRecord HELD_BACK = new BadRecord("", "the record is unfinished.");
}
