package dev.segue.formats.avro;

/** Reads one value into the builders that it was planned for. */
@FunctionalInterface
interface AvroValueReader {
  void read(AvroInput in);
}
