package dev.segue.spi.source;

/**
 * How far one partition has been read.
 *
 * @param offset that of the next record to read
 * @param lag how many offsets were waiting at the last look
 */
public record PartitionLag(String partition, long offset, long lag) {}
