package dev.segue.operators.asof;

import static java.util.Objects.requireNonNull;

import dev.segue.operators.ordering.EventTimeBuffer;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sweeps through a key group's rows and versions in time order, as the watermark releases them. */
final class AsOfOperator extends Operator {
  private final AsOfJoin join;
  private final StructType rowColumns;
  private final StructType versionColumns;
  private @Nullable Group group;

  private record Group(EventTimeBuffer rows, EventTimeBuffer versions, CurrentVersions current) {}

  AsOfOperator(AsOfJoin join) {
    this.join = join;
    rowColumns = join.rowColumns();
    versionColumns = join.versionColumns();
  }

  @Override
  public void beginGroup(OperatorContext context) {
    group =
        new Group(
            new EventTimeBuffer(join.rows().table(), rowColumns, join.rows().storedTime(), context),
            new EventTimeBuffer(
                join.versions().table(), versionColumns, join.versions().storedTime(), context),
            new CurrentVersions(
                context.state(AsOfJoin.CURRENT), join.versions().stored().schema()));
  }

  @Override
  public void process(int input, Batch rows, OperatorContext context) throws IOException {
    Vector keys = rows.column(rows.columns().size() - 1);
    if (input == 0) {
      addRows(join.rows().stored().narrow(rows, keys), context);
    } else {
      long[] deleted = new long[rows.size()];
      Arrays.setAll(deleted, row -> rows.isDelete(row) ? 1 : 0);
      addVersions(
          join.versions()
              .stored()
              .narrow(rows, keys, new LongVector(Primitive.BOOLEAN, rows.size(), deleted, null)),
          context.watermarks().late());
    }
  }

  @Override
  public void onWatermark(OperatorContext context) throws IOException {
    Group current = requireNonNull(group);
    for (Batch due = current.versions().next(); due != null; due = current.versions().next()) {
      Versions versions = new Versions(due, current.versions().timesOf(due));
      joinThrough(versions.times()[due.size() - 1], versions, context);
      current.current().advance(versions);
    }
    joinThrough(Long.MAX_VALUE, Versions.NONE, context);
    current.rows().store();
    current.versions().store();
  }

  private void addRows(Batch rows, OperatorContext context) throws IOException {
    Vector times = rows.column(join.rows().storedTime());
    Batch timed = rows;
    if (times.nulls() != null) {
      Batch timeless = rows.where(times::isNull);
      StructBuilder noVersion = new StructBuilder(join.versions().stored().schema(), 1);
      noVersion.appendNull();
      emit(timeless, noVersion.buildBatch(), new int[timeless.size()], context);
      timed = rows.where(row -> !times.isNull(row));
    }
    if (timed.size() > 0) {
      requireNonNull(group).rows().add(timed);
    }
  }

  private void addVersions(Batch versions, long lateThrough) {
    Group current = requireNonNull(group);
    long[] times = current.versions().timesOf(versions);
    Batch timely = versions.where(row -> times[row] > lateThrough);
    if (timely.size() < versions.size()) {
      Batch late = versions.where(row -> times[row] <= lateThrough);
      current.current().takeLate(new Versions(late, current.versions().timesOf(late)));
    }
    if (timely.size() > 0) {
      current.versions().add(timely);
    }
  }

  /**
   * Joins the rows up to a time, given the versions that follow the stored ones up to that time.
   */
  private void joinThrough(long time, Versions versions, OperatorContext context)
      throws IOException {
    Group current = requireNonNull(group);
    for (Batch due = current.rows().next(time); due != null; due = current.rows().next(time)) {
      CurrentVersions.Matches matches =
          current
              .current()
              .match(
                  (BytesVector) due.column(rowColumns.size() - 1),
                  current.rows().timesOf(due),
                  versions);
      int[] rows = new int[due.size()];
      int count = 0;
      for (int row = 0; row < due.size(); row++) {
        if (join.keepsUnmatched() || matches.ofRow()[row] != CurrentVersions.NO_MATCH) {
          rows[count++] = row;
        }
      }
      for (int from = 0; from < count; from += Batch.ROWS) {
        int[] part = Arrays.copyOfRange(rows, from, Math.min(count, from + Batch.ROWS));
        int[] partners = new int[part.length];
        Arrays.setAll(partners, index -> matches.ofRow()[part[index]]);
        emit(
            part.length == due.size() ? due : due.select(part, part.length),
            matches.versions(),
            partners,
            context);
      }
    }
  }

  private void emit(Batch rows, Batch versions, int[] partners, OperatorContext context)
      throws IOException {
    List<Vector> columns = new ArrayList<>(join.rows().outputOf(rows));
    columns.addAll(join.versions().outputOf(versions.select(partners, partners.length)));
    context.emit(new Batch(columns, rows.size()));
  }
}
