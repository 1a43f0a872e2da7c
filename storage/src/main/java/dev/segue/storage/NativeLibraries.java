package dev.segue.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The compression libraries unpack native code into the temporary folder, and delete it only at a
 * clean exit. This lets a later process do so after a kill.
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
      // lz4 takes no folder. It loads its file as soon as it has written it, and needs it no more.
      Instant loaded = Instant.now().minus(Duration.ofMinutes(1));
      for (Path file : folder.ownSiblings("liblz4-java-")) {
        if (Files.getLastModifiedTime(file).toInstant().isBefore(loaded)) {
          Files.deleteIfExists(file);
        }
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
