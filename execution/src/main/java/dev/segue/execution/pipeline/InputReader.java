package dev.segue.execution.pipeline;

import static java.util.Objects.requireNonNull;

import dev.segue.execution.task.BatchInfo;
import dev.segue.execution.task.BlockId;
import dev.segue.execution.task.TaskContext;
import dev.segue.execution.task.TaskReport;
import dev.segue.planner.graph.NodeId;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.option.Node;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.source.StatisticsFilter;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Origin;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives an input's rows, from a split or from a block. */
record InputReader(TaskContext task, LeadingFilters filters, Map<NodeId, LaneTimes> laneTimes) {
  static InputReader of(Fragment fragment, TaskContext task) {
    Map<NodeId, LaneTimes> laneTimes = new HashMap<>();
    for (TaskInput input : fragment.inputs()) {
      if (input instanceof TaskInput.Read read) {
        for (TimeProbe probe : read.probes()) {
          laneTimes.computeIfAbsent(
              probe.watermark(), unused -> new LaneTimes(probe, fragment.steps(), task));
        }
      }
    }
    return new InputReader(task, new LeadingFilters(fragment.steps(), task), laneTimes);
  }

  /** What a step's rows must go through on their way to it. */
  BatchConsumer before(int step, BatchConsumer next) {
    BatchConsumer tapped = next;
    for (LaneTimes times : laneTimes.values()) {
      tapped = times.before(step, tapped);
    }
    return tapped;
  }

  void read(TaskInput input, BatchConsumer out) throws IOException {
    if (input instanceof TaskInput.Read read) {
      readSplit(read, out);
    } else {
      readBlock((TaskInput.Stored) input, out);
    }
  }

  private void readSplit(TaskInput.Read read, BatchConsumer out) throws IOException {
    TaskReport report = task.report();
    BatchInfo batch = task.batch();
    TaskReport.SourceReport source = report.source(read.source());
    BatchConsumer pipeline = measuring(read.probes(), out);
    StatisticsFilter statisticsFilter =
        (bounds, rows) -> {
          boolean passes = read.probes().isEmpty() && filters.dropAll(bounds);
          if (passes) {
            source.addRows(rows);
            report.step(filters.first()).countIn(rows);
          }
          return passes;
        };
    Worker worker = task.worker().forSource(read.source());
    Relay relay =
        new Relay(
            worker.spareThreads(),
            given -> {
              Batch rows = withSplit(given, read);
              source.addRows(rows.size());
              Batch fresh = batch.overlap().removeFrom(rows);
              source.addOverlap(rows.size() - fresh.size());
              pipeline.accept(batch.overlap().skipping().contains(read.source()) ? fresh : rows);
            });
    // A static table with a row missing would change every batch.
    ReadProblems problems =
        read.isTable() ? ReadProblems.REFUSED : task.rejects().of(read.source());
    Node result =
        relay.run(
            () ->
                read.split()
                    .read(worker, relay.inTurn(problems), relay.inTurn(statisticsFilter), relay));
    source.addResult(read.index(), result);
  }

  private static Batch withSplit(Batch rows, TaskInput.Read read) {
    Origin origin = rows.origin();
    return origin == null
        ? rows
        : rows.withOrigin(
            new Origin(
                origin.lane(), origin.unit(), origin.positions(), read.source(), read.index()));
  }

  private BatchConsumer measuring(List<TimeProbe> probes, BatchConsumer out) {
    BatchConsumer pipeline = out;
    for (TimeProbe probe : probes) {
      LaneTimes times = requireNonNull(laneTimes.get(probe.watermark()));
      BatchConsumer next = pipeline;
      pipeline = rows -> times.push(rows, next);
    }
    return pipeline;
  }

  private void readBlock(TaskInput.Stored stored, BatchConsumer out) throws IOException {
    BitSet dropped = new BitSet();
    for (BlockId drops : stored.drops()) {
      for (Batch list : task.blocks().read(drops)) {
        long[] rows = ((LongVector) list.column(0)).values();
        for (int i = 0; i < list.size(); i++) {
          dropped.set((int) rows[i]);
        }
      }
    }
    long first = 0;
    for (Batch rows : task.blocks().read(stored.block())) {
      if (first >= stored.to()) {
        return;
      }
      if (first >= stored.from()) {
        out.accept(dropped.isEmpty() ? rows : without(rows, dropped, (int) first));
      }
      first += rows.size();
    }
  }

  private static Batch without(Batch rows, BitSet dropped, int first) {
    int next = dropped.nextSetBit(first);
    if (next < 0 || next - first >= rows.size()) {
      return rows;
    }
    int[] kept = new int[rows.size()];
    int count = 0;
    for (int row = 0; row < rows.size(); row++) {
      if (first + row == next) {
        next = dropped.nextSetBit(next + 1);
      } else {
        kept[count++] = row;
      }
    }
    return rows.select(kept, count);
  }
}
