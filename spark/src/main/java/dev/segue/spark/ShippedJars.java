package dev.segue.spark;

import java.util.List;

/** The jars that executors are sent: Segue's, and those of its libraries that Spark may lack. */
final class ShippedJars {
  private static final List<String> PREFIXES =
      List.of(
          "segue-",
          "snakeyaml-engine-",
          "jspecify-",
          "dec-",
          "delta-kernel-",
          "iceberg-",
          "kafka-clients-",
          "postgresql-",
          "parquet-format-structures-",
          "aircompressor-",
          "caffeine-",
          "jose4j-",
          "protobuf-java-",
          "wire-",
          "okio-",
          "kotlin-stdlib-");

  private ShippedJars() {}

  static boolean includes(String fileName) {
    return PREFIXES.stream().anyMatch(fileName::startsWith);
  }
}
