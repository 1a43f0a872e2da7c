package dev.segue.storage;

/** The files and folders that readers of a folder pass over. */
public final class HiddenNames {
  private HiddenNames() {}

  public static boolean isHidden(FileInfo entry) {
    return entry.isFolder() ? isHiddenFolder(entry.name()) : isHiddenName(entry.name());
  }

  public static boolean isHiddenFolder(String name) {
    // A partition's key may start with an underscore, and its value may end in anything.
    return name.contains("=") ? name.startsWith(".") : isHiddenName(name);
  }

  /**
   * Hadoop's shell and Kafka Connect's archiver keep unfinished files under {@code ._COPYING_} and
   * {@code +tmp}. Athena puts a binary {@code .metadata} file beside each result.
   */
  private static boolean isHiddenName(String name) {
    return name.startsWith(".")
        || name.startsWith("_")
        || name.endsWith("._COPYING_")
        || name.equals("+tmp")
        || name.endsWith(".csv.metadata")
        || name.endsWith(".txt.metadata");
  }
}
