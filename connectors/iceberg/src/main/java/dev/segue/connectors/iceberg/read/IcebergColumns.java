package dev.segue.connectors.iceberg.read;

import dev.segue.connectors.table.TableColumn;
import dev.segue.connectors.table.TableSchema;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.MapType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Describes the columns of an Iceberg schema for reading or for writing. */
public final class IcebergColumns {
  /** The property of a table that Segue created. */
  public static final String CREATED_BY_SEGUE = "segue.created";

  /** Segue reads these as other types, and so would write them as those. */
  private static final Set<Type.TypeID> READ_ONLY =
      EnumSet.of(
          Type.TypeID.TIMESTAMP_NANO,
          Type.TypeID.UUID,
          Type.TypeID.FIXED,
          Type.TypeID.GEOMETRY,
          Type.TypeID.GEOGRAPHY,
          Type.TypeID.UNKNOWN);

  private final @Nullable NameMapping names;
  private final boolean keepsLocalTimes;
  private final Set<Type.TypeID> refused;
  private final Function<Types.NestedField, @Nullable Object> fallback;

  private IcebergColumns(
      @Nullable NameMapping names,
      boolean keepsLocalTimes,
      Set<Type.TypeID> refused,
      Function<Types.NestedField, @Nullable Object> fallback) {
    this.names = names;
    this.keepsLocalTimes = keepsLocalTimes;
    this.refused = refused;
    this.fallback = fallback;
  }

  /**
   * As in Parquet files, a timestamp without a zone is read as UTC unless Segue chose that type.
   */
  public static IcebergColumns forReading(TableMetadata table) {
    String mapping = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    return new IcebergColumns(
        mapping == null ? null : NameMappingParser.fromJson(mapping),
        table.propertyAsBoolean(CREATED_BY_SEGUE, false),
        Set.of(),
        Types.NestedField::initialDefault);
  }

  public static IcebergColumns forWriting() {
    return new IcebergColumns(null, true, READ_ONLY, Types.NestedField::writeDefault);
  }

  /** For reading Segue's own files in order to write them again. */
  public static IcebergColumns forRewriting() {
    return new IcebergColumns(null, true, READ_ONLY, Types.NestedField::initialDefault);
  }

  public TableSchema of(Schema schema) {
    List<TableColumn> columns = new ArrayList<>();
    Map<String, String> unsupported = new LinkedHashMap<>();
    for (Types.NestedField field : schema.columns()) {
      unsupportedPart(field.type())
          .ifPresentOrElse(
              type ->
                  unsupported.put(field.name(), "the Iceberg type " + type + " is not supported"),
              () -> columns.add(columnOf(field)));
    }
    return new TableSchema(columns, unsupported);
  }

  private Optional<Type> unsupportedPart(Type type) {
    if (type.isNestedType()) {
      return type.asNestedType().fields().stream()
          .flatMap(part -> unsupportedPart(part.type()).stream())
          .findFirst();
    }
    return refused.contains(type.typeId()) || IcebergTypes.scalarOf(type, keepsLocalTimes).isEmpty()
        ? Optional.of(type)
        : Optional.empty();
  }

  private TableColumn columnOf(Types.NestedField field) {
    Type stored = field.type();
    List<TableColumn> parts =
        stored.isNestedType()
            ? stored.asNestedType().fields().stream().map(this::columnOf).toList()
            : List.of();
    DataType type =
        switch (stored.typeId()) {
          case STRUCT -> TableColumn.schemaOf(parts);
          case LIST -> new ArrayType(parts.get(0).type());
          case MAP -> new MapType(parts.get(0).type(), parts.get(1).type());
          default -> IcebergTypes.scalarOf(stored, keepsLocalTimes).orElseThrow();
        };
    return new TableColumn(
        field.name(),
        field.fieldId(),
        storedNames(field),
        type,
        parts,
        field.isRequired(),
        stored.isNestedType() ? null : IcebergTypes.valueOf(fallback.apply(field), stored, type));
  }

  private List<String> storedNames(Types.NestedField field) {
    if (names == null) {
      return List.of(field.name());
    }
    MappedField mapped = names.find(field.fieldId());
    return mapped == null ? List.of() : List.copyOf(mapped.names());
  }
}
