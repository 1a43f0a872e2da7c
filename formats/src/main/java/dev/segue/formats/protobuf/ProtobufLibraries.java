package dev.segue.formats.protobuf;

import dev.segue.spi.error.SegueException;
import java.util.List;

/** Tells whether this package can be used, without loading the libraries that it needs. */
public final class ProtobufLibraries {
  private static final List<String> CLASSES =
      List.of("/com/google/protobuf/Descriptors.class", "/com/squareup/wire/schema/Location.class");

  private ProtobufLibraries() {}

  /** Throws if the class path lacks them. */
  public static void require() {
    if (CLASSES.stream().anyMatch(name -> ProtobufLibraries.class.getResource(name) == null)) {
      throw new SegueException(
          "`format: protobuf` needs its libraries. Add the dependency `dev.segue:segue-protobuf`.");
    }
  }
}
