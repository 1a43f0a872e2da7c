package dev.segue.formats.parquet.read;

import dev.segue.formats.parquet.FieldLevels;
import dev.segue.formats.parquet.FileChecks;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.MapVector;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Assembles structs, lists and maps from the vectors and levels of the columns below them. */
final class NestedReaders {
  private static final String DISAGREE = "the columns of a nested field disagree on its shape";

  private NestedReaders() {}

  /**
   * Reads the wanted fields of a struct.
   *
   * @param fields null for each field that the file lacks
   * @param guide gives the levels; it is one of the fields, unless the file has none of them
   */
  record StructReader(
      FieldLevels place, StructType type, List<@Nullable FieldReader> fields, FieldReader guide)
      implements FieldReader {
    @Override
    public Vector read(int rows) throws IOException {
      Vector guiding = guide.read(rows);
      int slots = guiding.size();
      FileChecks.require(levels().slots(place) == slots, DISAGREE);
      List<Vector> vectors = new ArrayList<>(fields.size());
      for (FieldReader field : fields) {
        Vector vector =
            field == null ? new NullVector(slots) : field == guide ? guiding : field.read(rows);
        FileChecks.require(vector.size() == slots, DISAGREE);
        vectors.add(vector);
      }
      return new StructVector(type, slots, vectors, levels().nulls(place, slots));
    }

    @Override
    public Levels levels() {
      return guide.levels();
    }
  }

  record ListReader(FieldLevels place, FieldReader element) implements FieldReader {
    @Override
    public DataType type() {
      return new ArrayType(element.type());
    }

    @Override
    public Vector read(int rows) throws IOException {
      Vector elements = element.read(rows);
      int slots = levels().slots(place);
      int[] offsets = levels().offsets(place, slots);
      FileChecks.require(offsets[slots] == elements.size(), DISAGREE);
      return new ArrayVector(type(), slots, offsets, elements, levels().nulls(place, slots));
    }

    @Override
    public Levels levels() {
      return element.levels();
    }
  }

  record MapReader(FieldLevels place, FieldReader key, FieldReader value) implements FieldReader {
    @Override
    public DataType type() {
      return new MapType(key.type(), value.type());
    }

    @Override
    public Vector read(int rows) throws IOException {
      Vector keys = key.read(rows);
      Vector values = value.read(rows);
      int slots = levels().slots(place);
      int[] offsets = levels().offsets(place, slots);
      FileChecks.require(offsets[slots] == keys.size() && keys.size() == values.size(), DISAGREE);
      for (int i = 0; keys.nulls() != null && i < keys.size(); i++) {
        FileChecks.require(!keys.isNull(i), "a map's key is null");
      }
      return new MapVector(type(), slots, offsets, keys, values, levels().nulls(place, slots));
    }

    @Override
    public Levels levels() {
      return key.levels();
    }
  }
}
