package dev.segue.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The compression libraries unpack native code into the temporary folder, and delete it only at a
 * clean exit. This lets a later process do so after a kill.
 *
 * <p>lz4, which Kafka's client may load, takes no folder, and nothing tells whose its files are. It
 * deletes its old ones itself when it is next loaded.
 */
public final class NativeLibraries {
  private static final Logger LOG = LoggerFactory.getLogger(NativeLibraries.class);
  private static final List<String> FOLDER_PROPERTIES =
      List.of("org.xerial.snappy.tempdir", "ZstdTempFolder");

  private static boolean isConfined;

  private NativeLibraries() {}

  /**
   * Has them unpack into a {@link ProcessFolder}, unless the user chose another. Call it before any
   * is loaded.
   */
  public static synchronized void confine() {
    if (isConfined) {
      return;
    }
    isConfined = true;
    try {
      ProcessFolder folder = ProcessFolder.create("native");
      Runtime.getRuntime()
          .addShutdownHook(new Thread(() -> delete(folder), "segue-native-libraries"));
      for (String property : FOLDER_PROPERTIES) {
        System.getProperties().putIfAbsent(property, folder.path().toString());
      }
    } catch (IOException | IllegalStateException e) {
      LOG.debug("Could not make a folder for native libraries", e);
    }
  }

  private static void delete(ProcessFolder folder) {
    try {
      folder.close();
    } catch (IOException | UncheckedIOException e) {
      LOG.debug("Could not delete {}", folder.path(), e);
    }
  }
}
