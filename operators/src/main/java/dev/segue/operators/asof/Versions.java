package dev.segue.operators.asof;

import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.LongVector;
import java.util.List;

/** Versions with the columns of {@link AsOfJoin#versionColumns}, and their times. */
record Versions(Batch rows, long[] times) {
  static final Versions NONE =
      new Versions(
          Batch.of(
              StructType.of(
                  new Field("_key", Primitive.BINARY), new Field("_deleted", Primitive.BOOLEAN)),
              List.of()),
          new long[0]);

  int size() {
    return rows.size();
  }

  BytesVector keys() {
    return (BytesVector) rows.column(rows.columns().size() - 2);
  }

  boolean isDelete(int version) {
    return ((LongVector) rows.column(rows.columns().size() - 1)).values()[version] != 0;
  }
}
