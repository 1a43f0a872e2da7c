/**
 * The stores that hold key groups while a query runs: on the heap, on a local disk, or in RocksDB.
 */
@NullMarked
package dev.segue.checkpoint.store;

import org.jspecify.annotations.NullMarked;
