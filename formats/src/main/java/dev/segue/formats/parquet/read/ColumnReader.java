package dev.segue.formats.parquet.read;

import dev.segue.formats.conversion.Conversions;
import dev.segue.formats.parquet.FileChecks;
import dev.segue.formats.parquet.SchemaNode;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Vector;
import dev.segue.storage.InputFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** Reads one top-level column of a row group, opening only the chunks that a type asks for. */
final class ColumnReader {
  private static final int ENTRY_BYTES = 16;

  private final InputFile file;
  private final RowGroup group;
  private final long footerStart;
  private final List<LeafReader> leaves = new ArrayList<>();
  private final FieldReader root;
  private long decodedBytes;

  ColumnReader(
      InputFile file, RowGroup group, long footerStart, SchemaNode stored, DataType wanted) {
    this.file = file;
    this.group = group;
    this.footerStart = footerStart;
    root = plan(stored, wanted);
  }

  /** About the size of the values that it reads. */
  long decodedBytes() {
    return decodedBytes;
  }

  /** As {@link LeafReader#mostSharedBytes}. */
  long mostSharedBytes() {
    long bytes = 0;
    for (LeafReader leaf : leaves) {
      bytes += leaf.mostSharedBytes();
    }
    return bytes;
  }

  /** Passes over rows, decoding at most {@code step} of them at a time. */
  void skip(long rows, int step) throws IOException {
    for (LeafReader leaf : leaves) {
      leaf.skip(rows, step);
    }
  }

  /** The next rows, with scalars still in the file's types. */
  Vector read(int rows) throws IOException {
    return root.read(rows);
  }

  private FieldReader plan(SchemaNode node, DataType wanted) {
    if (node instanceof SchemaNode.Leaf leaf && Conversions.exists(leaf.type(), wanted)) {
      return open(leaf.toward(wanted));
    } else if (node instanceof SchemaNode.Struct struct && wanted instanceof StructType type) {
      return planStruct(struct, type);
    } else if (node instanceof SchemaNode.Repeated list && wanted instanceof ArrayType type) {
      return new NestedReaders.ListReader(list.place(), plan(list.element(), type.element()));
    } else if (node instanceof SchemaNode.Keyed map && wanted instanceof MapType type) {
      return new NestedReaders.MapReader(
          map.place(), plan(map.key(), type.key()), plan(map.value(), type.value()));
    } else if (node instanceof SchemaNode.Unsupported unsupported) {
      throw new SegueException(
          unsupported.problem() + ". Leave the column out with `schema` or `select`.");
    }
    throw Conversions.mismatch(node.type(), wanted);
  }

  private FieldReader planStruct(SchemaNode.Struct struct, StructType wanted) {
    List<@Nullable FieldReader> readers = new ArrayList<>();
    List<Field> fields = new ArrayList<>();
    FieldReader guide = null;
    for (Field field : wanted.fields()) {
      int index = struct.type().find(field.name());
      FieldReader reader;
      try {
        reader = index < 0 ? null : plan(struct.fields().get(index), field.type());
      } catch (SegueException e) {
        throw e.within("field `" + field.name() + "`");
      }
      readers.add(reader);
      fields.add(new Field(field.name(), reader == null ? Primitive.VOID : reader.type()));
      guide = guide == null ? reader : guide;
    }
    if (guide == null) {
      SchemaNode any =
          struct.fields().stream()
              .filter(field -> field.problem() == null)
              .findFirst()
              .orElse(struct.fields().get(0));
      guide = plan(any, any.type());
    }
    return new NestedReaders.StructReader(struct.place(), new StructType(fields), readers, guide);
  }

  private LeafReader open(SchemaNode.Leaf leaf) {
    ColumnChunk chunk = group.getColumns().get(leaf.column());
    if (chunk.isSetCrypto_metadata()) {
      throw new SegueException(
          "it is encrypted, and Segue cannot decrypt Parquet. Leave the column out with `schema` or `select`.");
    }
    FileChecks.require(
        chunk.isSetMeta_data() && (!chunk.isSetFile_path() || chunk.getFile_path().isEmpty()),
        "a column's pages are not in it");
    ColumnMetaData metadata = chunk.getMeta_data();
    FileChecks.require(
        metadata.getType() == leaf.physical(), "a column's type differs from its schema's");
    FileChecks.require(
        leaf.place().repetition() > 0 || metadata.getNum_values() == group.getNum_rows(),
        "a column's length differs from its row group's");
    // Long lists of repeated values take next to no room in the file.
    long entries = leaf.place().repetition() > 0 ? metadata.getNum_values() : 0;
    decodedBytes += Math.max(metadata.getTotal_uncompressed_size(), ENTRY_BYTES * entries);
    LeafReader reader =
        new LeafReader(leaf, new PageReader(file, metadata, footerStart), metadata.getNum_values());
    leaves.add(reader);
    return reader;
  }
}
