package dev.segue.spark;

import dev.segue.execution.task.BlockId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import scala.Product2;
import scala.Tuple2;
import scala.collection.Iterator;

/** The sending side of a shuffle: a stage's blocks, each keyed by a task that reads it. */
final class PageRdd extends RDD<Product2<Integer, Block>> {
  private final RDD<TaskOutput> senders;
  private final int stage;
  private final Map<BlockId, List<Integer>> readers;

  PageRdd(RDD<TaskOutput> senders, int stage, Map<BlockId, List<Integer>> readers) {
    super(senders, Jobs.tag());
    this.senders = senders;
    this.stage = stage;
    this.readers = readers;
  }

  @Override
  public Partition[] getPartitions() {
    return senders.partitions();
  }

  @Override
  public Iterator<Product2<Integer, Block>> compute(Partition partition, TaskContext context) {
    List<Product2<Integer, Block>> pages = new ArrayList<>();
    for (Block block : Jobs.only(senders.iterator(partition, context)).blocks()) {
      for (Integer reader : readers.getOrDefault(block.idIn(stage), List.of())) {
        pages.add(new Tuple2<>(reader, block));
      }
    }
    return Jobs.iterator(pages);
  }
}
