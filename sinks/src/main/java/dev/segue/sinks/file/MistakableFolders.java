package dev.segue.sinks.file;

import dev.segue.storage.PartitionNames;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Warns, once for each column, of partition folders whose files store the column too. */
final class MistakableFolders {
  private final String shownPath;
  private final Consumer<String> warnings;
  private final Set<String> reportedKeys = new HashSet<>();

  MistakableFolders(String shownPath, Consumer<String> warnings) {
    this.shownPath = shownPath;
    this.warnings = warnings;
  }

  /** Looks at a published file's path below the output. */
  void report(String file) {
    for (String name : file.split("/", -1)) {
      int equals = name.indexOf('=');
      if (equals > 0 && PartitionNames.isMistakable(name.substring(equals + 1))) {
        String key = PartitionNames.decode(name.substring(0, equals));
        if (reportedKeys.add(key)) {
          warnings.accept(
              "partitionBy: `"
                  + key
                  + "` has text that other readers would mistake in a folder's name: empty, `NULL` or too long."
                  + " The files of such folders in `"
                  + shownPath
                  + "`, like `"
                  + name
                  + "`, store the column too.");
        }
      }
    }
  }
}
